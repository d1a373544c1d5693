"""A PDF with a slip (個票) for each student, each beginning on its own page."""

import html
import re
import unicodedata
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QFontDatabase,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from marutsuke.errors import MarutsukeError
from marutsuke.exam import Exam, Result
from marutsuke.exam.report import Averages, Paper, Report, averages
from marutsuke.language import tr
from marutsuke.sheets.columns import Role, heading
from marutsuke.sheets.values import word
from marutsuke.sheets.writing import check_extension, replacing
from marutsuke_app.display import drawing_application

_FAMILIES = ["Yu Gothic", "Meiryo", "Hiragino Sans", "Noto Sans CJK JP", "IPAexGothic"]
_PIXELS_PER_INCH = 96
_FOOTER_HEIGHT = 24
_COLUMN_PERCENTS = (12, 37, 11, 9, 31)
# Control characters, and those that Qt's documents use for their own structure.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffc]")
_CHARACTER_MAP = re.compile(rb"beginbfrange.*?endbfrange", re.S)
_RADICAL = re.compile(rb"<(2[EF][0-9A-F]{2}|2027)>")
_LOOK_ALIKES = dict(zip("⻑⻄⻘⻤⺠⻝⻩⻨⻭⻯⻲⻫‧", "長西青鬼民食黄麦歯竜亀斉・", strict=True))
_STYLE = """
table { border-collapse: collapse; margin-top: 10px; }
td, th { border: 1px solid #777777; padding: 5px; vertical-align: middle; }
th { background-color: #ececec; font-weight: normal; }
.typed { white-space: pre-wrap; }
.large { font-size: 20px; font-weight: bold; }
.small { font-size: 10px; color: #333333; }
"""


def write_slips(exam: Exam, path: str | Path) -> None:
    path = Path(path)
    check_extension(path, (".pdf",))
    drawing_application()
    if not QFontDatabase.families(QFontDatabase.WritingSystem.Japanese):
        raise MarutsukeError(tr("This computer has no Japanese font. Install one, such as Noto Sans CJK JP."))
    with replacing(path, exam.reading.paths) as file:
        file.write(_pdf(Report.of(exam), [Path(table.path).stem for table in exam.reading.tables]))


def _pdf(report: Report, titles: list[str]) -> bytes:
    """A slip bears the title of the table that its answers came from."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(_PIXELS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(15, 15, 15, 10), QPageLayout.Unit.Millimeter)
    writer.setTitle(tr("Result slip"))
    writer.setCreator("Marutsuke")
    page = QSizeF(writer.width(), writer.height() - _FOOTER_HEIGHT)
    font = QFont(_FAMILIES)
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    for feature in ("liga", "locl"):  # the glyphs that these swap in cannot be searched for
        font.setFeature(QFont.Tag(feature), 0)
    means = {name: averages(papers) for name, papers in report.classes.items()}
    with QPainter(writer) as painter:
        painter.setFont(font)
        for count, paper in enumerate(report.papers):
            document = QTextDocument()
            document.setUseDesignMetrics(True)
            document.setDefaultFont(font)
            document.setDefaultStyleSheet(_STYLE)
            title = titles[next(iter(paper.results.values())).source[0]]
            document.setHtml(_slip(title, report, paper, means[paper.class_name]))
            document.setPageSize(page)
            for number in range(document.pageCount()):
                if count or number:
                    writer.newPage()
                _draw_page(painter, document, number, paper)
    return _searchable(bytes(buffer.data().data()))


def _searchable(pdf: bytes) -> bytes:
    """Qt labels a glyph with the first character that uses it, so 山田 would be found only as radicals."""

    def relabel(code: re.Match[bytes]) -> bytes:
        character = chr(int(code[1], 16))
        usual = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
        return b"<%04X>" % ord(usual) if len(usual) == 1 else code[0]

    return _CHARACTER_MAP.sub(lambda found: _RADICAL.sub(relabel, found[0]), pdf)


def _draw_page(painter: QPainter, document: QTextDocument, number: int, paper: Paper) -> None:
    page = document.pageSize()
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = QRectF(0, number * page.height(), page.width(), page.height())
    context.palette.setColor(QPalette.ColorRole.Text, Qt.GlobalColor.black)  # whatever the window's theme
    painter.save()
    painter.translate(0, -context.clip.top())
    painter.setClipRect(context.clip)
    document.documentLayout().draw(painter, context)
    painter.restore()
    if document.pageCount() > 1:
        footer = QRectF(0, page.height(), page.width(), _FOOTER_HEIGHT)
        text = f"{_printable(_whose(paper))}   {number + 1} / {document.pageCount()}"
        painter.drawText(footer, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, text)


def _slip(title: str, report: Report, paper: Paper, means: Averages) -> str:
    top = f'<p>{tr("Result slip")}　{_text(title)}</p><p class="large">{_text(_whose(paper))}</p>'
    if paper.absent:  # and no model answers, since they may yet sit the test
        return f"{top}<p>{word('absent')}</p>"
    if paper.unconfirmed:
        caution = tr("Provisional: marks not yet confirmed by the teacher: {count}.", count=paper.unconfirmed)
        top += f"<p>{caution}</p>"
    names = (tr("Question"), *map(heading, (Role.ANSWER, Role.VERDICT, Role.SCORE, Role.KEY)))
    header = "".join(map('<th width="{}%">{}</th>'.format, _COLUMN_PERCENTS, names))
    rows = "".join(_row(report, result) for result in paper.results.values())
    answers = f'<table width="100%"><thead><tr>{header}</tr></thead>{rows}</table>'
    return top + _totals(report, paper, means) + answers


def _totals(report: Report, paper: Paper, means: Averages) -> str:
    figures = {tr("Total"): (paper.total, paper.full_marks, means.total)} | {
        name: (paper.subtotals[name], paper.full_subtotals[name], means.subtotals.get(name))
        for name in report.viewpoints
        if name in paper.subtotals
    }
    rows = [
        ("", *(f"<th>{_text(name)}</th>" for name in figures)),
        (
            heading(Role.SCORE),
            *(
                _centred(f'<span class="large">{own:g}</span> / {most:g}')
                for own, most, _ in figures.values()
            ),
        ),
        (
            tr("Class average"),
            *(_centred("" if mean is None else f"{mean:.1f}") for *_, mean in figures.values()),
        ),
    ]
    cells = "".join(f'<tr><th width="110">{title}</th>{"".join(row)}</tr>' for title, *row in rows)
    return f'<table width="{min(100, 20 + 20 * len(figures))}%">{cells}</table>'


def _row(report: Report, result: Result) -> str:
    question = f"<td>{_text(result.question)}</td>"
    if result.absent:
        return f"<tr>{question}<td></td>{_centred(word('absent'))}<td></td><td></td></tr>"
    verdict = word(result.verdict)
    verdict = f'<span class="large">{verdict}</span>' if len(verdict) == 1 else verdict
    if not result.confirmed:
        verdict += f'<br><span class="small">{tr("Unconfirmed")}</span>'
    answer = _text(result.answer)
    # A rule's doubts are for the teacher; only what it took points for concerns the student.
    certain = result.decided_by == "rule" and result.confirmed and result.verdict == "incorrect"
    if result.reason and (certain or (result.verdict == "partial" and result.decided_by != "teacher")):
        answer += f'<br><span class="small">※ {_text(str(result.reason))}</span>'
    if result.comment:
        answer += f"<br><b>{heading(Role.COMMENT)}:</b> {_text(result.comment)}"
    key = _text(report.questions[result.question].key)
    points = _centred(f"{result.points:g} / {result.max_points:g}")
    return f"<tr>{question}<td>{answer}</td>{_centred(verdict)}{points}<td>{key}</td></tr>"


def _whose(paper: Paper) -> str:
    return "　".join(dict.fromkeys(filter(None, (paper.class_name, paper.student, paper.name))))


def _centred(markup: str) -> str:
    return f'<td align="center">{markup}</td>'


def _text(text: str) -> str:
    return '<span class="typed">' + html.escape(_printable(text)).replace("\n", "<br>") + "</span>"


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))
