"""Step 2: the queue, which offers the answer most worth checking."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox

from marutsuke.exam import AnswerGroup, Question
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import Stack, button, column, holder, label, row
from marutsuke_app.window.workspace.answer_card import AnswerCard
from marutsuke_app.window.workspace.answer_table import AnswerTable, Column
from marutsuke_app.window.workspace.mark_bar import MarkBar
from marutsuke_app.window.workspace.onward import Onward
from marutsuke_app.window.workspace.view import MarkingPage


class ReviewPage(MarkingPage):
    def __init__(self, desk: Desk, next_step: Callable[[], object]) -> None:
        super().__init__(desk)
        self.current: AnswerGroup | None = None
        self._revisited: tuple[str, str] | None = None  # shown again, whatever the queue says
        self.left = label(role="heading", wrap=False)
        self.everything = QCheckBox(tr("Also answers that the AI is sure of"))
        self.everything.toggled.connect(self._return_to_queue)
        self.card, self.onward = AnswerCard(desk), Onward(desk, self._left_in, next_step)
        self.stack = Stack(self.card, self.onward)
        self.marks = MarkBar(desk, lambda: [self.current] if self.current else [])
        self.marks.confirm.setText(tr("Agree"))
        self.marks.marked.connect(self._move_on)
        self.history = AnswerTable(desk, (Column.MARK, Column.ANSWER))
        self.history.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.history.setSelectionMode(AnswerTable.SelectionMode.NoSelection)
        self.history.horizontalHeader().hide()
        self.history.clicked.connect(self._pick_from_history)
        self.undo = button(tr("Undo (Backspace)"), desk.undo, "link")
        title = label(tr("Marked so far. Click one to change it."), "muted", wrap=False)
        self._below = holder(column(row(title, None, self.undo), self.history, gap=2))
        above = row(self.left, None, self.everything)
        self.setLayout(layout := column(self.header, above, self.stack, self.marks, self._below))
        layout.setStretchFactor(self.stack, 5)
        layout.setStretchFactor(self._below, 3)
        self.setFocusProxy(self.stack)
        desk.revisited.connect(self._revisit)

    def refresh(self) -> None:
        question = self.desk.question
        self.current = self._answer_to_show(question)
        self.header.show_question(question)
        left = self._left_in(question)
        self.left.setText(
            tr("Left to check: {count} (students: {students})", count=len(left), students=sum(left))
        )
        self.stack.turn_to(self.card if self.current else self.onward)
        if self.current:
            self.card.show_answer(self.current)
        else:
            self.onward.say(
                tr("Nothing is left to check in this question"),
                tr("Every doubtful answer is checked"),
                tr("Confirm the rest"),
            )
        self.marks.refresh()
        marked = list(reversed(question.marks))
        self.history.show_rows(len(marked), lambda row: question.group(marked[row]), current=-1)
        self.undo.setEnabled(self.desk.exam.can_undo)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._below.setVisible(self.has_room_to_spare())

    def hideEvent(self, event: QHideEvent) -> None:
        self.history.clear()

    def _answer_to_show(self, question: Question) -> AnswerGroup | None:
        if self._revisited and self._revisited[0] == question.id:
            for position in question.positions_of(self._revisited[1]):
                return question.group(position)
        self._revisited = None
        return self.desk.exam.next_to_review(question.id, doubtful_only=not self.everything.isChecked())

    def _left_in(self, question: Question) -> list[int]:
        """For each answer still to be shown, how many students wrote it."""
        open_ = question.waiting & (question.outcome.needs_review | self.everything.isChecked())
        return question.basis.counts[open_].tolist()

    def _pick_from_history(self, index: QModelIndex) -> None:
        self._revisit(self.history.answers.group(index.row()).answer)

    def _revisit(self, answer: str) -> None:
        if self.isVisible():
            self._revisited = self.desk.question_id, answer
            self.catch_up()
            self.setFocus()

    def _move_on(self) -> None:
        if self._revisited:
            self._return_to_queue()

    def _return_to_queue(self) -> None:
        self._revisited = None
        self.catch_up()
        self.setFocus()
