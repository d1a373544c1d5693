"""The ROC curve, and thresholds read from it. An answer passes at probability ≥ threshold."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SUREST = 13.0  # log-odds: a model's probability never rounds to the 0 or 1 that a certain rule gives


def sigmoid(logits: ArrayLike) -> NDArray[np.float64]:
    return 1 / (1 + np.exp(-np.clip(np.asarray(logits, np.float64), -_SUREST, _SUREST)))


class Confusion(NamedTuple):
    true_pass: int
    false_pass: int
    true_fail: int
    false_fail: int

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def accuracy(self) -> float:
        return _share(self.true_pass + self.true_fail, self.total)

    @property
    def fpr(self) -> float:
        return _share(self.false_pass, self.false_pass + self.true_fail)

    @property
    def tpr(self) -> float:
        return _share(self.true_pass, self.true_pass + self.false_fail)

    @property
    def macro_f1(self) -> float:
        errors = self.false_pass + self.false_fail
        return sum(_share(2 * right, 2 * right + errors) for right in (self.true_pass, self.true_fail)) / 2


class RocCurve:
    """Sorted once, so that each move of the threshold is a binary search."""

    def __init__(self, probabilities: ArrayLike, labels: ArrayLike) -> None:
        values, group = np.unique(np.asarray(probabilities, np.float64), return_inverse=True)
        correct = np.asarray(labels, bool)
        # Point 0 passes nothing; point i passes the i highest distinct probabilities.
        self.thresholds = np.concatenate([[np.inf], values[::-1]])
        self._ascending = values
        self._true_pass, self._false_pass = (
            np.concatenate([[0], np.bincount(group[side], minlength=len(values))[::-1].cumsum()])
            for side in (correct, ~correct)
        )
        self._right, self._wrong = int(self._true_pass[-1]), int(self._false_pass[-1])
        self.has_both_classes = self._right > 0 and self._wrong > 0
        self.tpr = self._true_pass / max(self._right, 1)
        self.fpr = self._false_pass / max(self._wrong, 1)
        self.auc = float(np.trapezoid(self.tpr, self.fpr)) if self.has_both_classes else float("nan")

    def at(self, threshold: float) -> Confusion:
        point = len(self._ascending) - np.searchsorted(self._ascending, threshold)
        true_pass, false_pass = int(self._true_pass[point]), int(self._false_pass[point])
        return Confusion(true_pass, false_pass, self._wrong - false_pass, self._right - true_pass)

    def best_accuracy_threshold(self) -> float:
        """Of equally good thresholds, the one nearest 0.5."""
        gain = self._true_pass - self._false_pass
        best = (self._threshold_of(point) for point in np.flatnonzero(gain == gain.max()).tolist())
        return min(best, key=lambda threshold: abs(threshold - 0.5))

    def threshold_for_false_pass_rate(self, cap: float) -> float:
        """Passes the most right answers while passing at most this share of the wrong ones."""
        most = self._true_pass[self.fpr <= cap].max()
        return self._threshold_of(int(np.argmax(self._true_pass == most)))

    def _threshold_of(self, point: int) -> float:
        """Midway between the last answer that passes and the first that fails."""
        edges = np.concatenate([[1.0], self.thresholds[1:], [0.0]])
        return float(edges[point] + edges[point + 1]) / 2


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
