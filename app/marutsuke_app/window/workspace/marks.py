"""How a mark looks and reads. Its shape and its words carry the meaning; colour only helps."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from marutsuke.exam import AnswerGroup, Question, Tally
from marutsuke.exam.values import verdict_symbol
from marutsuke.language import tr
from marutsuke_app.window.theme import colours
from marutsuke_app.window.widgets import class_title

_NAMES_SHOWN = 6


def draw_mark(painter: QPainter, box: QRectF, verdict: str, firm: bool) -> None:
    """Bold once it is settled. A guess is thin and dotted, so that it never passes for a decision."""
    pen = QPen(QColor(colours().of_verdict(verdict)), box.width() / 6.5 if firm else 1.8)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if not firm:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setDashPattern([1.5, 0.7])
    box = box.adjusted(*(box.width() * share for share in (0.1, 0.1, -0.1, -0.1)))
    inner = box.adjusted(*(box.width() * share for share in (0.08, 0.08, -0.08, -0.08)))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if verdict == "correct":
        painter.drawEllipse(box)
    elif verdict == "partial":
        top = QPointF(box.center().x(), box.top())
        painter.drawPolygon([top, QPointF(box.right(), inner.bottom()), QPointF(box.left(), inner.bottom())])
    elif verdict == "held":
        for x in (inner.left() + inner.width() / 4, inner.right() - inner.width() / 4):
            painter.drawLine(QLineF(x, inner.top(), x, inner.bottom()))
    else:
        painter.drawLine(inner.topRight(), inner.bottomLeft())  # a blank is struck through, as on paper
        if verdict == "incorrect":
            painter.drawLine(inner.topLeft(), inner.bottomRight())
    painter.restore()


def mark_picture(verdict: str, size: int, firm: bool = True) -> QPixmap:
    picture = QPixmap(size * 2, size * 2)
    picture.setDevicePixelRatio(2)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_mark(painter, QRectF(0, 0, size, size), verdict, firm)
    return picture


def mark_icon(verdict: str) -> QIcon:
    return QIcon(mark_picture(verdict, 16))


def is_firm(group: AnswerGroup) -> bool:
    return group.confirmed or group.decided_by == "teacher"


def points_text(points: float) -> str:
    return tr("{points:g} pt", points=round(points, 2))


def mark_text(group: AnswerGroup) -> str:
    symbol = verdict_symbol(group.verdict)
    return f"{symbol} {points_text(group.points)}" if group.verdict == "partial" else symbol


def status_text(group: AnswerGroup) -> str:
    if group.decided_by == "teacher":
        return tr("On hold") if group.verdict == "held" else tr("✓ You")
    if group.confirmed:
        return tr("✓ Rule")
    if group.needs_review:
        return tr("! Check")
    return tr("AI's guess") if group.decided_by == "model" else tr("Unconfirmed")


def chance_text(probability: float) -> str:
    """Rounded down, so that one that misses the threshold never reads as reaching it. Only a rule says 0%."""
    return f"{max(int(probability * 100), 1) if probability else 0}%"


def counts_text(tally: Tally) -> str:
    verdicts = ("correct", "partial", "incorrect", "blank", "held")
    counts = {verdict: getattr(tally, verdict) for verdict in verdicts}
    shown = [verdict for verdict in verdicts if counts[verdict] or verdict in ("correct", "incorrect")]
    return "    ".join(f"{verdict_symbol(verdict)} {counts[verdict]:,}" for verdict in shown)


def students_text(question: Question, position: int, hide_names: bool) -> str:
    answers = question.groups[position].answers
    count = tr("{count:,} students", count=len(answers)) if len(answers) > 1 else tr("1 student")
    if hide_names:
        return count
    names = [
        f"{class_title(each.class_name)} {each.name or each.student}".strip()
        for each in answers[:_NAMES_SHOWN]
    ]
    listed = ", ".join(names) + ("…" if answers[_NAMES_SHOWN:] else "")
    return f"{listed} ({count})" if len(answers) > 1 else listed


def verdict_text(group: AnswerGroup) -> str:
    names = {"correct": tr("Correct"), "incorrect": tr("Incorrect"), "partial": tr("Partial")}
    if group.verdict not in names:
        return verdict_symbol(group.verdict)
    return f"{names[group.verdict]}  {points_text(group.points)}"
