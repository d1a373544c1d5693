"""The questions, each with how much of it is confirmed."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from marutsuke.exam import Question, Tally
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.theme import colours
from marutsuke_app.window.widgets import shorten
from marutsuke_app.window.workspace.answer_table import Index
from marutsuke_app.window.workspace.mark_bar import key_name


def _standing_text(tally: Tally | None) -> str:
    if tally is None:
        return "…"
    if tally.confirmed == tally.total:
        return tr("✓ Done")
    if tally.needs_review:
        return tr("! Check {count}", count=tally.needs_review)
    return tr("{count} left", count=tally.total - tally.confirmed)


class _Rows(QStyledItemDelegate):
    def __init__(self, parent: "QuestionList") -> None:
        super().__init__(parent)
        self._list = parent

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 20)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        question, tones, metrics = self._list.questions[index.row()], colours(), option.fontMetrics
        tally = question.tally() if question.is_graded else None
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        is_chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        if is_chosen:
            painter.setBrush(QColor(tones.selection))
            painter.drawRoundedRect(option.rect.adjusted(3, 2, -3, 0), 6, 6)
        line = option.rect.adjusted(11, 5, -11, -12)
        track = QRect(line.left(), line.bottom() + 4, line.width(), 3)
        painter.fillRect(track, QColor(tones.border))
        track.setWidth(track.width() * tally.confirmed // max(tally.total, 1) if tally else 0)
        painter.fillRect(track, QColor(tones.accent))
        standing, font = _standing_text(tally), painter.font()
        room = line.width() - metrics.horizontalAdvance(standing) - 6
        painter.setPen(QColor(tones.partial if tally and tally.needs_review else tones.muted))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, standing)
        font.setBold(is_chosen)
        painter.setFont(font)
        painter.setPen(QColor(tones.text))
        title = painter.fontMetrics().elidedText(shorten(question.id, 40), Qt.TextElideMode.ElideRight, room)
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, title)
        painter.restore()


class QuestionList(QListWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.questions: list[Question] = []
        self.setProperty("role", "card")
        self.setAccessibleName(tr("Questions"))
        self.setItemDelegate(_Rows(self))
        self.setUniformItemSizes(True)
        self.setMinimumHeight(90)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        self.currentRowChanged.connect(self._choose)

    def refresh(self) -> None:
        before, self.questions = [question.id for question in self.questions], self._desk.exam.questions
        ids = [question.id for question in self.questions]
        self.blockSignals(True)
        if ids != before:
            self.clear()
            self.addItems(ids)
        self.setCurrentRow(ids.index(self._desk.question_id))
        self.blockSignals(False)
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if key_name(event) == "Enter":
            self.clicked.emit(self.currentIndex())
        elif len(key_name(event)) != 1:
            super().keyPressEvent(event)

    def _choose(self, row: int) -> None:
        self._desk.choose_question(self.questions[row].id)
