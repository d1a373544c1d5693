"""Training has a window of its own, so that grading can go on beside it."""

from PySide6.QtWidgets import QDialog, QWidget

from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.training import TrainingPage
from marutsuke_app.window.widgets import column


class TrainingWindow(QDialog):
    """Closing it only hides it: the training goes on until the main window closes."""

    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent)
        self._desk = desk
        self.setWindowTitle(tr("Train or choose the model"))
        self.page = TrainingPage(self)
        self.page.model_chosen.connect(desk.use_model)
        self.setLayout(column(self.page))
        self.resize(parent.size() * 0.85)
        desk.opened.connect(self.offer_exam)
        desk.activity_changed.connect(self._wait_for_task)

    def offer_exam(self) -> None:
        self.page.set_exam(self._desk.exam if self._desk.is_open else None)

    def _wait_for_task(self) -> None:
        self.page.setEnabled(not self._desk.task)
