"""How well a model grades held-out answers, and whether one model beats another."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from marutsuke.grading.curves import RocCurve
from marutsuke.learning.calibration import stage_logits
from marutsuke.learning.examples import Example


class Figures(NamedTuple):
    accuracy: float  # at a probability of 0.5
    auc: float

    @classmethod
    def of(cls, log_odds: ArrayLike, examples: Sequence[Example]) -> "Figures":
        curve = RocCurve(log_odds, [example.correct for example in examples])
        return cls(curve.at(0.0).accuracy, curve.auc)

    @classmethod
    def of_model(cls, folder: Path, examples: Sequence[Example]) -> "Figures":
        """As it grades: int8, calibrated, and leaving early where it does."""
        return cls.of(stage_logits(folder, examples, leave_early=True)[:, -1], examples)

    def beats(self, other: "Figures") -> bool:
        return self != other and self.accuracy >= other.accuracy and self.auc >= other.auc


def chi_square(first_accuracy: float, second_accuracy: float, answers: int) -> tuple[float, float]:
    """Pearson's statistic and its p value, for two accuracies that each rest on this many answers."""
    common = (first_accuracy + second_accuracy) / 2
    if common in (0, 1):
        return 0.0, 1.0
    statistic = answers * (first_accuracy - second_accuracy) ** 2 / (2 * common * (1 - common))
    return statistic, math.erfc(math.sqrt(statistic / 2))


def with_spread(values: Sequence[float], digits: int = 3) -> str:
    """The mean, and the standard deviation over repeats where there are several."""
    mean = f"{np.mean(values):.{digits}f}"
    return f"{mean} ± {np.std(values, ddof=1):.{digits}f}" if len(values) > 1 else mean
