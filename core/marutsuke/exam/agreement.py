"""How the automatic grades compare with known marks."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from marutsuke.exam.question import Question
from marutsuke.exam.values import CORRECT
from marutsuke.grading.curves import Confusion, RocCurve

_PAST_THE_SCALE = 2


class Agreement:
    """One entry for each student's answer with a mark, against a probability that never saw that mark.

    `curve` ranks the probabilities. Everything else follows the verdicts really given, which a threshold
    cannot move where a rule, or a question's own threshold, decides them.
    """

    def __init__(self, questions: Sequence[Question], common_threshold: bool) -> None:
        parts = [
            _entries(question, common_threshold and question.has_own_threshold) for question in questions
        ]
        columns = zip(*parts, strict=True) if parts else [[np.zeros(0, bool)]] * 4
        self.probabilities, self.labels, self._movable, self._passed = map(np.concatenate, columns)
        self.marks = len(self.labels)
        self.has_both_classes = 0 < self.labels.sum() < self.marks
        self.depends_on_threshold = bool(self._movable.any())
        # Marks made in review lean to the answers that the model found hard.
        self.is_hard_sample = self.marks < sum(len(question.answers) for question in questions) and any(
            question.marks for question in questions
        )

    @cached_property
    def curve(self) -> RocCurve:
        return RocCurve(self.probabilities, self.labels)

    @cached_property
    def verdict_curve(self) -> RocCurve:
        """Every confusion is a point on it: fixed verdicts lie past the ends of the threshold's scale."""
        beyond = np.where(self._passed, _PAST_THE_SCALE, -_PAST_THE_SCALE)
        return RocCurve(self.probabilities + np.where(self._movable, 0, beyond), self.labels)

    def confusion(self, threshold: float) -> Confusion:
        return self.verdict_curve.at(threshold)

    def best_accuracy_threshold(self) -> float:
        return self._movable_curve().best_accuracy_threshold()

    def threshold_for_false_pass_rate(self, cap: float) -> float:
        """Where the fixed verdicts alone exceed the cap, one that passes no further wrong answer."""
        wrong = ~self.labels
        allowed = cap * wrong.sum() - (wrong & self._passed & ~self._movable).sum()
        share = max(allowed, 0) / max((wrong & self._movable).sum(), 1)
        return self._movable_curve().threshold_for_false_pass_rate(share)

    def _movable_curve(self) -> RocCurve:
        return RocCurve(self.probabilities[self._movable], self.labels[self._movable])


def _entries(question: Question, threshold_is_fixed: bool) -> tuple[np.ndarray, ...]:
    basis, probabilities = question.basis, question.probabilities
    passed = np.where(basis.by_threshold, probabilities >= question.threshold, basis.rule == CORRECT)
    movable = basis.by_threshold & (not threshold_is_fixed)
    cells = np.repeat(np.arange(question.labels.size), question.labels.ravel())
    positions, labels = np.divmod(cells, 2)
    return probabilities[positions], labels.astype(bool), movable[positions], passed[positions]
