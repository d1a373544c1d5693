"""How well the AI agrees with the teacher, in words first and as a ROC curve second."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout

from marutsuke.errors import MarutsukeError
from marutsuke.exam.agreement import Agreement
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import (
    Card,
    Flow,
    beside_answers,
    button,
    column,
    holder,
    label,
    named,
    row,
    show_text,
)
from marutsuke_app.window.workspace.plots import RocPlot

_CAPS = (0.01, 0.02, 0.05, 0.1, 0.2)
_USUAL_CAP = 0.05


class RocCard(Card):
    picked = Signal(float)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.agreement = Agreement([], True)
        self.summary, self.basis = label(), label(role="small")
        self.plot = RocPlot()
        self.plot.setToolTip(
            tr("Each point is one threshold; the dot is yours. The nearer the top left, the better.")
        )
        self.cells = {
            name: label(wrap=False) for name in ("true_pass", "false_fail", "false_pass", "true_fail")
        }
        self.best = button(
            tr("Best agreement"), lambda: self.picked.emit(self.agreement.best_accuracy_threshold())
        )
        self.best.setToolTip(tr("Set the threshold at which the AI agrees with most of your marks."))
        self.capped = button(tr("Cap wrong ○ at"), self._pick_capped)
        self.capped.setToolTip(tr("Set the threshold so that at most this share of wrong answers gets ○."))
        self.cap = beside_answers(named(QComboBox(), self.capped.text()))
        self.cap.addItems([f"{cap:.0%}" for cap in _CAPS])
        self.cap.setCurrentIndex(_CAPS.index(_USUAL_CAP))
        self.cap.activated.connect(self._pick_capped)
        self.matrix = holder(self._matrix())
        self.pickers = holder(Flow(self.best, holder(row(self.capped, self.cap, gap=2))))
        title = label(tr("AI against your marks (ROC curve)"), "heading")
        self.fill(
            layout := column(title, self.summary, self.plot, self.matrix, self.basis, self.pickers, gap=3)
        )
        layout.setStretchFactor(self.plot, 1)

    def _matrix(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for place, text in (
            ((0, 1), tr("AI ○")),
            ((0, 2), tr("AI ×")),
            ((1, 0), tr("You ○")),
            ((2, 0), tr("You ×")),
        ):
            grid.addWidget(label(text, "small", wrap=False), *place, Qt.AlignmentFlag.AlignCenter)
        for order, cell in enumerate(self.cells.values()):
            cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
            cell.setProperty("role", "agreeing" if order in (0, 3) else "differing")
            grid.addWidget(cell, 1 + order // 2, 1 + order % 2)
        for index, stretch in enumerate((1, 2, 2)):
            grid.setColumnStretch(index, stretch)
        return grid

    def show_agreement(self, agreement: Agreement) -> None:
        self.agreement = agreement
        self.matrix.setVisible(agreement.marks > 0)
        self.pickers.setEnabled(bool(agreement.has_both_classes) and agreement.depends_on_threshold)
        if agreement.has_both_classes:
            curve = agreement.verdict_curve
            self.plot.show_curve(curve.fpr, curve.tpr, is_reference=False)
            hard = tr("Marks made while checking lean to hard answers, so the rest agree better.")
            show_text(self.basis, hard if agreement.is_hard_sample else "")
        else:
            self._show_reference()

    def show_threshold(self, threshold: float) -> None:
        agreement, confusion = self.agreement, self.agreement.confusion(threshold)
        self.plot.show_point(confusion.fpr, confusion.tpr)
        for name, cell in self.cells.items():
            cell.setText(f"{getattr(confusion, name):,}")
        if agreement.has_both_classes:
            summary = tr(
                "Agrees on {accuracy:.0%} of {marks:,} marks (AUC {auc:.2f})",
                accuracy=confusion.accuracy,
                marks=agreement.marks,
                auc=agreement.verdict_curve.auc,
            )
        elif not agreement.marks:
            summary = tr("Mark at least one answer ○ and one × to see your own curve.")
        else:
            missing = "×" if agreement.labels.any() else "○"
            summary = tr("Mark at least one answer {mark} too, to see your own curve.", mark=missing)
        self.summary.setText(summary)

    def _show_reference(self) -> None:
        curve = None
        with suppress(MarutsukeError):  # a saved grading can be marked though its model is damaged
            curve = self._desk.exam.scorer.reference_curve
        fpr, tpr, auc = curve or (np.zeros(0), np.zeros(0), 0.0)
        self.plot.show_curve(fpr, tpr, is_reference=True)
        caption = tr("Dashed: this model on other tests (AUC {auc:.2f}), for reference only.", auc=auc)
        show_text(self.basis, caption if len(fpr) else "")

    def _pick_capped(self) -> None:
        self.picked.emit(self.agreement.threshold_for_false_pass_rate(_CAPS[self.cap.currentIndex()]))
