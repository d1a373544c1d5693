"""What every part of the workspace shares: it redraws from the Desk, and only while it can be seen."""

from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from marutsuke_app.window.desk import Desk
from marutsuke_app.window.workspace.mark_bar import MarkBar
from marutsuke_app.window.workspace.question_header import QuestionHeader

_ROOMY_HEIGHT = 640


class View(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        desk.changed.connect(self.catch_up)

    def refresh(self) -> None:
        raise NotImplementedError

    def can_refresh(self) -> bool:
        return self.isVisible() and self.desk.is_ready

    def catch_up(self) -> None:
        if self.can_refresh():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()


class MarkingPage(View):
    """A page about the question in view, on which the marking keys work."""

    marks: MarkBar

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.header = QuestionHeader(desk)

    def can_refresh(self) -> bool:
        return super().can_refresh() and self.desk.question.is_graded

    def has_room_to_spare(self) -> bool:
        return self.window().height() >= _ROOMY_HEIGHT

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.marks.press(event))
