"""The training page: choose, start, watch, and switch to the new model if it is better."""

import time
from collections.abc import Iterator
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from marutsuke.errors import MarutsukeError
from marutsuke.exam import Exam
from marutsuke.folders import user_folder
from marutsuke.language import tr
from marutsuke.learning import library
from marutsuke.learning.child import ChildTraining
from marutsuke.learning.examples import Example
from marutsuke.learning.extra import can_train, how_to_get_training
from marutsuke.learning.marked import marked_examples
from marutsuke.learning.schedule import Status
from marutsuke.learning.training_report import TrainingReport
from marutsuke.learning.workspace import UNFINISHED, read_json, write_json
from marutsuke_app.window import dialogs
from marutsuke_app.window.background import Job
from marutsuke_app.window.training.errors import explain
from marutsuke_app.window.training.form import Choices, TrainingForm
from marutsuke_app.window.training.model_list import ModelList, model_in_use
from marutsuke_app.window.training.progress import ProgressCard
from marutsuke_app.window.widgets import Card, button, column, holder, label, row, scrolling, show_text


class TrainingPage(QWidget):
    model_chosen = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._exam: Exam | None = None
        self._child: ChildTraining | None = None
        self._output = user_folder("training") / "model"
        self._choices_file = user_folder("training") / "choices.json"
        # What the unfinished training was started with. Marks made since would make it start over.
        self._started_with: Choices | None = None
        self._open_marks: list[Example] | None = None
        self._new_model: library.Model | None = None
        self.form = TrainingForm()
        self.progress = ProgressCard()
        self.models = ModelList()
        self.models.chosen.connect(self.model_chosen)
        self.start_button = button("", self._start, "primary")
        self.stop_button = button(tr("Stop training"), self._stop)
        self.switch_button = button(tr("Switch to the new model"), self._switch, "primary")
        self.headline, self.details = label(role="heading"), label()
        self._outcome = Card(column(self.headline, self.details, row(self.switch_button, None)), "notice")
        self._lay_out()
        self._recall_choices()
        self.form.changed.connect(self._show_state)
        self.set_exam(None)
        self._tell("" if can_train() else how_to_get_training())

    def set_exam(self, exam: Exam | None) -> None:
        self._exam = exam
        self.form.use_open_test.setVisible(exam is not None)
        self._show_state()

    @property
    def is_training(self) -> bool:
        return self._child is not None

    def may_close(self) -> bool:
        question = tr("Training is still running. Stop it? You can resume it another time.")
        if self.is_training and dialogs.ask(self, question, [tr("Stop training")]) != 0:
            return False
        self._stop()
        return True

    def _lay_out(self) -> None:
        introduction = column(
            label(tr("Teach the model your way of marking"), "title"),
            label(tr("Training runs on this computer, and you can go on grading meanwhile."), "muted"),
        )
        choosing = column(
            scrolling(holder(column(self.form, None))), row(self.start_button, self.stop_button, None)
        )
        halves = row(choosing, column(self.progress, self._outcome, self.models), gap=16)
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        page = column(introduction, halves, gap=12)
        page.setContentsMargins(16, 12, 16, 12)
        self.setLayout(page)

    def _recall_choices(self) -> None:
        if (self._output / UNFINISHED).exists():
            with suppress(OSError, ValueError, TypeError, KeyError):
                self.form.restore(Choices(*read_json(self._choices_file)))
                self._started_with = self.form.choices()

    def _can_resume(self) -> bool:
        return self.form.choices() == self._started_with and (self._output / UNFINISHED).exists()

    def _show_state(self) -> None:
        self.form.setEnabled(can_train() and not self.is_training)
        self.start_button.setText(tr("Resume training") if self._can_resume() else tr("Start training"))
        self.start_button.setEnabled(can_train())
        self.start_button.setVisible(not self.is_training)
        self.stop_button.setVisible(self.is_training)
        self.progress.setVisible(self.is_training)

    def _tell(self, headline: str, details: str = "", offer_switch: bool = False) -> None:
        self.headline.setText(headline)
        show_text(self.details, details)
        self.switch_button.setVisible(offer_switch)
        self.progress.setVisible(self.is_training and not headline)  # both at once would stretch the window
        self._outcome.setVisible(bool(headline))

    def _start(self) -> None:
        if not self._can_resume():
            self._open_marks = None
        choices = self._started_with = self.form.choices()
        child = self._child = ChildTraining()
        exam, old = self._exam if choices.use_open_test else None, model_in_use()

        def steps() -> Iterator[Status | TrainingReport]:
            write_json(self._choices_file, choices)
            if self._open_marks is None:
                self._open_marks = marked_examples(exam) if exam else []
            sources = [*self._open_marks, *choices.files]
            yield from child.run(sources=sources, output=self._output, compare_with=old, **choices.settings)

        self._tell("")
        self.progress.reset()
        self._show_state()
        Job(self, steps, self._show_step, self._end)

    def _show_step(self, step: Status | TrainingReport) -> None:
        if isinstance(step, Status):
            self.progress.show_status(step)
            return
        try:
            self._new_model = library.keep_model(self._output, time.strftime("%Y-%m-%d %H.%M"))
        except MarutsukeError as error:
            self._tell(str(error))
            return
        self._choices_file.unlink(missing_ok=True)
        self._tell(step.verdict(), "\n".join(step.details()), offer_switch=step.is_better)
        self.models.refresh()

    def _stop(self) -> None:
        if self._child:
            self._child.stop()
            self._tell(tr("Training has been stopped."))

    def _end(self, error: Exception | None) -> None:
        self._child = None
        self._show_state()
        if error:
            self._tell(explain(error))

    def _switch(self) -> None:
        assert self._new_model is not None
        self.switch_button.hide()
        self.models.choose(self._new_model)
