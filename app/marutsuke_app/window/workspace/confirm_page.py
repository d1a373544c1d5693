"""Step 3: the unconfirmed answers a page at a time, the ○ together and then the ×."""

from collections.abc import Callable
from itertools import accumulate

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent

from marutsuke.exam import AnswerGroup, Question
from marutsuke.exam.review import pages
from marutsuke.exam.values import HELD, verdict_symbol
from marutsuke.exam.verdicts import Basis
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import Stack, column, label, row
from marutsuke_app.window.workspace.answer_table import AnswerTable, Column
from marutsuke_app.window.workspace.mark_bar import MarkBar
from marutsuke_app.window.workspace.onward import Onward
from marutsuke_app.window.workspace.view import MarkingPage
from marutsuke_app.window.workspace.why import WhyStrip

_LONGEST_PAGE = 20


class ConfirmPage(MarkingPage):
    def __init__(self, desk: Desk, next_step: Callable[[], object]) -> None:
        super().__init__(desk)
        # As dealt: a flip teaches the model, which must not change the rows that the teacher has read.
        self._dealt: list[AnswerGroup] = []
        self._page: list[AnswerGroup] = []  # as many of them as can be seen
        self._dealt_from: Basis | None = None
        self.title, self.left = label(role="heading"), label(role="muted", wrap=False)
        self.table = AnswerTable(desk, (Column.MARK, Column.ANSWER, Column.COUNT, Column.STATUS))
        self.table.clicked.connect(self._click)
        self.table.setSelectionMode(AnswerTable.SelectionMode.SingleSelection)
        self.onward = Onward(desk, _unconfirmed, next_step)
        self.stack = Stack(self.table, self.onward)
        self.why = WhyStrip(desk, most_lines=2)  # were it to grow, it would push rows off the page
        self.marks = MarkBar(desk, self.table.selected, self._confirm_page)
        self.marks.confirm.setText(tr("Confirm this page"))
        self.marks.add_command(tr("Flip ○ and ×"), "Space", self._flip)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        above = row(self.title, self.left)
        above.setStretch(0, 1)
        self.setLayout(layout := column(self.header, above, self.stack, self.why, self.marks))
        layout.setStretchFactor(self.stack, 1)
        self.setFocusProxy(self.stack)
        self.table.resized.connect(self._fit_page, Qt.ConnectionType.QueuedConnection)
        desk.revisited.connect(self._revisit)

    def refresh(self) -> None:
        question = self.desk.question
        self.header.show_question(question)
        if question.basis is not self._dealt_from or not self._page:
            self._deal()
        self.table.redraw()
        self.left.setText(tr("Unconfirmed in this question: {count}", count=_unconfirmed(question)))
        advice = tr(
            "These are all marked {mark}. Click any that is wrong (or press Space), then confirm.",
            mark=verdict_symbol(self._page[0].verdict if self._page else "correct"),
        )
        self.title.setText(advice if self._page else "")
        if not self._page:
            self.onward.say(
                tr("Nothing is left to confirm in this question"),
                tr("Nothing is left to confirm"),
                tr("See the results"),
            )
        self.stack.turn_to(self.table if self._page else self.onward)
        self._follow_selection()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.why.setVisible(self.has_room_to_spare())

    def hideEvent(self, event: QHideEvent) -> None:
        self._dealt, self._page = [], []
        self.table.clear()

    def _deal(self) -> None:
        question = self.desk.question
        first = next(iter(pages(question, _LONGEST_PAGE)), [])
        self._dealt_from, self._page = question.basis, []
        self._dealt = [question.group(position) for position in first]
        self.table.clear()
        self._fit_page()

    def _fit_page(self) -> None:
        """No row is confirmed that was out of sight: those wait for the next page."""

        def read(row: int) -> AnswerGroup:
            return question.group(page[row].position) if page[row].position in question.marks else page[row]

        bottoms = accumulate(self.table.height_of(group.answer) for group in self._dealt)
        page = self._dealt[: max(sum(bottom <= self.table.viewport().height() for bottom in bottoms), 1)]
        if len(page) != len(self._page) and self.can_refresh():
            question, self._page = self.desk.question, page
            self.table.show_rows(len(page), read, max(self.table.currentIndex().row(), 0))

    def _follow_selection(self) -> None:
        self.why.text.clear()
        for group in self.table.selected():
            self.why.explain(group)
        self.marks.refresh()
        self.marks.confirm.setEnabled(bool(self._page))

    def _click(self, index: QModelIndex) -> None:
        self.table.go_to(index.row())
        self._flip()

    def _flip(self) -> None:
        for group in self.table.selected():
            self.marks.mark("incorrect" if group.verdict == "correct" else "correct")

    def _confirm_page(self) -> None:
        if self.desk.change(lambda exam: exam.confirm_as_seen(self._page)):
            self._deal_again()

    def _revisit(self, answer: str) -> None:
        if all(group.answer != answer for group in self._page):
            self._deal_again()

    def _deal_again(self) -> None:
        self._dealt_from = None
        self.catch_up()


def _unconfirmed(question: Question) -> int:
    return int(question.basis.counts @ (question.waiting & (question.outcome.verdicts != HELD)))
