"""The threshold, for all questions or for one, above what it does to the agreement."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QRadioButton, QSizePolicy, QSlider

from marutsuke.exam.agreement import Agreement
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import (
    Card,
    beside_answers,
    button,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
)
from marutsuke_app.window.workspace.plots import Histogram
from marutsuke_app.window.workspace.roc_card import RocCard
from marutsuke_app.window.workspace.view import View

_WIDTH_IN_EMS = 28


class TuningPanel(View):
    def __init__(self, desk: Desk, roc: RocCard) -> None:
        super().__init__(desk)
        self._question_id = ""
        self._reading: object = None
        self._chances = np.zeros(0)  # of the answers that the threshold decides
        self.value, self.counts = label(role="heading", wrap=False), label(role="muted", wrap=False)
        self.for_all, self.for_one = QRadioButton(tr("All questions")), QRadioButton(tr("This question"))
        self.for_all.setChecked(True)
        self.for_all.toggled.connect(self.catch_up)
        self.histogram = Histogram()
        self.histogram.dragged.connect(self._preview)
        self.histogram.dropped.connect(self._commit)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), tr("Threshold"))
        self.slider.setMaximum(100)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)
        self.reset = button("", self._use_common_threshold, "link")
        self.roc = roc
        self.roc.picked.connect(self._commit)
        self.compare_only = QCheckBox(tr("Only compare with the file's marks"))
        self.compare_only.setToolTip(
            tr("On: the AI grades every answer. Off: the file's 正誤 count as your marks.")
        )
        self.compare_only.clicked.connect(self._set_compare_only)
        for control in (self.for_all, self.for_one, self.slider, self.compare_only):
            beside_answers(control)

        scope = row(self.for_all, self.for_one, None)
        threshold = Card(
            column(self.value, scope, self.histogram, self.slider, self.counts, self.reset, gap=2)
        )
        cards = column(threshold, self.roc, self.compare_only, gap=6)
        cards.setStretchFactor(self.roc, 1)
        area = scrolling(holder(cards))
        area.setSizePolicy(
            QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored
        )  # or the page would scroll
        self.setLayout(column(area))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("あ") * _WIDTH_IN_EMS)
        desk.previewed.connect(self._show_threshold)

    def refresh(self) -> None:
        exam, question = self.desk.exam, self.desk.question
        if question.id != self._question_id:
            self._question_id = question.id
            if question.has_own_threshold:
                self.for_one.setChecked(True)
        questions = [q for q in exam.questions if q.is_graded and self._scope() in (None, q.id)]
        moved = {
            q: q.basis.by_threshold & q.waiting for q in questions if self._scope() or not q.has_own_threshold
        }
        self._chances = np.concatenate(
            [[], *(np.repeat(q.probabilities[m], q.basis.counts[m]) for q, m in moved.items())]
        )
        self.histogram.show_chances(self._chances)
        self.roc.show_agreement(Agreement(questions, common_threshold=self._scope() is None))
        self.reset.setText(tr("This question has its own ({value:.0%}): remove", value=question.threshold))
        self.reset.setVisible(question.has_own_threshold)
        if exam.reading is not self._reading:
            self._reading = exam.reading
            self.compare_only.setVisible(any(answer.mark for answer in exam.reading.answers))
        self.compare_only.setChecked(exam.ignore_marks)
        self._show_threshold()

    def _scope(self) -> str | None:
        return self.desk.question_id if self.for_one.isChecked() else None

    def _show_threshold(self) -> None:
        threshold = self.desk.question.threshold if self._scope() else self.desk.exam.threshold
        self.value.setText(tr("Threshold: ○ from a chance of {value:.0%}", value=threshold))
        passing = np.count_nonzero(self._chances >= threshold)
        self.counts.setText(
            tr("{passing:,} of the {count:,} left to the AI pass", passing=passing, count=len(self._chances))
        )
        self.histogram.show_threshold(threshold)
        self.roc.show_threshold(threshold)
        self.slider.blockSignals(True)
        self.slider.setValue(round(threshold * 100))
        self.slider.blockSignals(False)

    def _slide(self) -> None:
        move = self._preview if self.slider.isSliderDown() else self._commit
        move(self.slider.value() / 100)

    def _preview(self, threshold: float) -> None:
        self.desk.preview_threshold(threshold, self._scope())

    def _commit(self, threshold: float) -> None:
        self.desk.change(lambda exam: exam.set_threshold(threshold, self._scope()))

    def _use_common_threshold(self) -> None:
        self.desk.change(lambda exam: exam.set_threshold(None, self.desk.question_id))
        self.for_all.setChecked(True)

    def _set_compare_only(self, only: bool) -> None:
        self.desk.run(tr("Grading…"), lambda: self.desk.exam.set_ignore_marks(only))
