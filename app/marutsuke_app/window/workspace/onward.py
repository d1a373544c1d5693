"""What a step shows once it has nothing left to ask about this question."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from marutsuke.exam import Question
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import Card, column, label, row, shorten
from marutsuke_app.window.workspace.mark_bar import KeyButton, key_name


class Onward(Card):
    """Leads to the next question that `has_work`, and after the last to the next step."""

    def __init__(
        self, desk: Desk, has_work: Callable[[Question], object], next_step: Callable[[], object]
    ) -> None:
        super().__init__()
        self._desk, self._has_work, self._next_step = desk, has_work, next_step
        self.title, self.detail = label(role="title"), label(role="muted")
        self.go = KeyButton("", "Enter", self._go_on, "primary")
        for each in (self.title, self.detail):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fill(column(None, self.title, self.detail, row(None, self.go, None), None, gap=12))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def say(self, question_done: str, all_done: str, next_step: str) -> None:
        following = self._desk.next_question_with(self._has_work)
        is_last = following is None and self._desk.is_graded
        held = sum(q.tally().held for q in self._desk.exam.questions if q.is_graded)
        self.title.setText("✓ " + (all_done if is_last else question_done))
        self.detail.setText(tr("On hold: {count}. Find them in the overview.", count=held) if held else "")
        self.go.setText(
            tr("Go on to {question}", question=shorten(following.id, 16).replace("&", "&&"))
            if following
            else next_step
        )
        self.go.setEnabled(is_last or following is not None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if key_name(event) != "Enter":
            event.ignore()
        elif not event.isAutoRepeat():
            self.go.click()

    def _go_on(self) -> None:
        if following := self._desk.next_question_with(self._has_work):
            self._desk.choose_question(following.id)
        else:
            self._next_step()
