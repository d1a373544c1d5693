"""Why an answer stands as it does: its words against the model answer's, and the nearest marked answer."""

from html import escape

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtWidgets import QFrame, QTextBrowser

from marutsuke.exam import AnswerGroup
from marutsuke.exam.explanation import Explanation
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.theme import colours
from marutsuke_app.window.widgets import Card, column, shorten
from marutsuke_app.window.workspace.marks import mark_text, points_text, students_text

_MOST_WORDS = 12
_WORD_JOINER = "\u2060"


class RichText(QTextBrowser):
    """Whatever is put in here must have been escaped."""

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(0)
        # Not a hint: were it lower than its first line before it is laid out, Qt would scroll past that line.
        self.setMinimumSize(self.sizeHint())

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() * 3)


class WhyStrip(Card):
    """The reasons for the row chosen in a table. It grows from two lines to `most_lines`."""

    def __init__(self, desk: Desk, most_lines: int) -> None:
        super().__init__()
        self._desk, self._most_lines = desk, most_lines
        self.text = RichText()
        self.text.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.fill(column(self.text))

    def explain(self, group: AnswerGroup) -> None:
        desk = self._desk
        found = reasons(group, desk.exam.explain(group))
        if not desk.hide_names:
            found.append((tr("Written by"), students_text(desk.question, group.position, False)))
        spans = (
            f'<span style="color: {colours().muted}">{_unbroken(name)}:&nbsp;</span>{escape(text)}'
            for name, text in found
        )
        self.text.setHtml("&nbsp;&nbsp;&nbsp;&nbsp; ".join(spans))

    def _fit(self, size: QSizeF) -> None:
        line = self.fontMetrics().lineSpacing()
        self.text.setFixedHeight(min(max(int(size.height()), 2 * line), self._most_lines * line) + 4)


def _unbroken(heading: str) -> str:
    return _WORD_JOINER.join(heading.replace(" ", "\N{NO-BREAK SPACE}"))


def answer_html(answer: str, spans: list[tuple[int, int]], point_size: int) -> str:
    """The answer with the words that it shares with the model answer underlined."""
    pieces, done = [], 0
    for start, end in spans:
        shared = f'<u style="background: {colours().selection}">{escape(answer[start:end])}</u>'
        pieces += [escape(answer[done:start]), shared]
        done = end
    style = f"white-space: pre-wrap; font-size: {point_size}pt"
    return f'<p style="{style}">{"".join(pieces)}{escape(answer[done:])}</p>'


def reasons(group: AnswerGroup, why: Explanation) -> list[tuple[str, str]]:
    """Headings and their plain text."""
    elements = [
        f"{'○' if element.met else '×'} {element.text} ({points_text(element.points)})"
        for element in why.elements
    ]
    nearest = why.nearest_marked
    found = [
        (tr("Note"), " ".join(why.notes)),
        (tr("Has"), _listed(why.shared)),
        (tr("Lacks"), _listed(why.lacking)),
        (tr("Elements (AI)"), "\n".join(elements)),
        (tr("Nearest you marked"), f"{mark_text(nearest)}  {shorten(nearest.answer, 80)}" if nearest else ""),
        (tr("Comment"), group.comment),
    ]
    return [(heading, text) for heading, text in found if text]


def reasons_html(found: list[tuple[str, str]]) -> str:
    muted = f"color: {colours().muted}"
    rows = (
        f'<tr><td style="{muted}; white-space: pre; padding: 3px 16px 3px 0">{escape(name)}</td>'
        f'<td style="white-space: pre-wrap; padding: 3px 0">{escape(text)}</td></tr>'
        for name, text in found
    )
    return f'<table style="margin-top: 18px">{"".join(rows)}</table>'


def _listed(words: list[str]) -> str:
    return "・".join(words[:_MOST_WORDS]) + ("…" if words[_MOST_WORDS:] else "")
