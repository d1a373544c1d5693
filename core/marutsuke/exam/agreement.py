"""How the automatic grades compare with known marks."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from marutsuke.exam.question import Question
from marutsuke.exam.values import CORRECT
from marutsuke.grading.curves import Confusion, RocCurve


class Agreement:
    """One entry for each student's answer with a mark, against a probability that never saw that mark.

    `curve` ranks the probabilities. The confusion and the suggested thresholds follow the verdicts really
    given, which a threshold cannot move where a rule, or a question's own threshold, decides them.
    """

    def __init__(self, questions: Sequence[Question], common_threshold: bool) -> None:
        parts = [
            _entries(question, common_threshold and question.has_own_threshold) for question in questions
        ]
        columns = zip(*parts, strict=True) if parts else [[np.zeros(0, bool)]] * 4
        self.probabilities, self.labels, self._movable, self._passed = map(np.concatenate, columns)
        self.marks = len(self.labels)
        self.has_both_classes = 0 < self.labels.sum() < self.marks
        # Marks made in review lean to the answers that the model found hard.
        self.is_hard_sample = self.marks < sum(len(question.answers) for question in questions) and any(
            question.marks for question in questions
        )

    @cached_property
    def curve(self) -> RocCurve:
        return RocCurve(self.probabilities, self.labels)

    def confusion(self, threshold: float) -> Confusion:
        passed = np.where(self._movable, self.probabilities >= threshold, self._passed)
        true_fail, false_fail, false_pass, true_pass = np.bincount(
            2 * passed + self.labels, minlength=4
        ).tolist()
        return Confusion(
            true_pass=true_pass, false_pass=false_pass, true_fail=true_fail, false_fail=false_fail
        )

    def best_accuracy_threshold(self) -> float:
        return _within_scale(self._verdict_curve().best_accuracy_threshold())

    def threshold_for_false_pass_rate(self, cap: float) -> float:
        return _within_scale(self._verdict_curve().threshold_for_false_pass_rate(cap))

    def _verdict_curve(self) -> RocCurve:
        return RocCurve(np.where(self._movable, self.probabilities, self._passed), self.labels)


def _entries(question: Question, threshold_is_fixed: bool) -> tuple[np.ndarray, ...]:
    basis, probabilities = question.basis, question.probabilities
    passed = np.where(basis.by_threshold, probabilities >= question.threshold, basis.rule == CORRECT)
    movable = basis.by_threshold & (not threshold_is_fixed)
    cells = np.repeat(np.arange(question.labels.size), question.labels.ravel())
    positions, labels = np.divmod(cells, 2)
    return probabilities[positions], labels.astype(bool), movable[positions], passed[positions]


def _within_scale(threshold: float) -> float:
    return float(np.clip(threshold, 0, 1))
