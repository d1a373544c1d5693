"""Step 2: the queue, which offers the answer most worth checking."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from marutsuke.exam import AnswerGroup, Question
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import Stack, button, column, label, row, shorten
from marutsuke_app.window.workspace.answer_card import AnswerCard
from marutsuke_app.window.workspace.mark_bar import MarkBar
from marutsuke_app.window.workspace.marks import mark_text
from marutsuke_app.window.workspace.onward import Onward
from marutsuke_app.window.workspace.view import MarkingPage


class ReviewPage(MarkingPage):
    def __init__(self, desk: Desk, next_step: Callable[[], object]) -> None:
        super().__init__(desk)
        self.current: AnswerGroup | None = None
        self._revisited: tuple[str, str] | None = None  # shown again after an undo, whatever the queue says
        self._last: AnswerGroup | None = None
        self.left, self.last = label(role="heading"), label(role="muted")
        self.everything = QCheckBox(tr("Also answers that the AI is sure of"))
        self.everything.toggled.connect(self._start_over)
        self.card, self.onward = AnswerCard(desk), Onward(desk, self._open_count, next_step)
        self.stack = Stack()
        self.marks = MarkBar(desk, lambda: [self.current] if self.current else [])
        self.marks.confirm.setText(tr("Agree"))
        self.marks.marked.connect(self._move_on)
        self.undo = button(tr("Undo (Backspace)"), desk.undo, "link")
        above, below = row(self.left, self.everything), row(self.last, self.undo)
        above.setStretch(0, 1)
        below.setStretch(0, 1)
        self.setLayout(layout := column(self.header, above, self.stack, self.marks, below))
        layout.setStretchFactor(self.stack, 1)
        self.setFocusProxy(self.stack)
        desk.revisited.connect(self._revisit)

    def refresh(self) -> None:
        question, before = self.desk.question, self.current
        if before and before.question == question.id and question.positions_of(before.answer):
            own = min(question.positions_of(before.answer), key=lambda position: position != before.position)
            self._last = question.group(own) if own in question.marks else self._last
        self.current = self._answer_to_show(question)
        self.header.show_question(question)
        self.left.setText(tr("Left to check in this question: {count}", count=self._open_count(question)))
        if self.current:
            self.card.show_answer(self.current)
        else:
            self.onward.say(
                tr("Nothing is left to check in this question"),
                tr("Every doubtful answer is checked"),
                tr("Confirm the rest"),
            )
        self.stack.turn_to(self.card if self.current else self.onward)
        self.marks.refresh()
        last = self._last if self._last and self._last.question == question.id else None
        self.last.setText(
            tr("Just marked: {mark}  {answer}", mark=mark_text(last), answer=shorten(last.answer, 40))
            if last
            else tr("A number key gives that many points.")
        )
        self.undo.setEnabled(self.desk.exam.can_undo)

    def _answer_to_show(self, question: Question) -> AnswerGroup | None:
        if self._revisited and self._revisited[0] == question.id:
            for position in question.positions_of(self._revisited[1]):
                return question.group(position)
        self._revisited = None
        return self.desk.exam.next_to_review(question.id, doubtful_only=not self.everything.isChecked())

    def _open_count(self, question: Question) -> int:
        open_ = question.waiting & (question.outcome.needs_review | self.everything.isChecked())
        return int(question.basis.counts @ open_)

    def _revisit(self, answer: str) -> None:
        if self.isVisible():
            self._revisited, self._last, self.current = (self.desk.question_id, answer), None, None
            self.catch_up()

    def _move_on(self) -> None:
        if self._revisited:
            self._start_over()

    def _start_over(self) -> None:
        self._revisited = None
        self.catch_up()
        self.setFocus()
