"""Spends training time on the pairs that the model still gets wrong.

Scoring a pair in int8 costs a tenth of training on it. Easy pairs are thinned out and the survivors weigh
more, so the expected gradient stays that of the whole set.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from marutsuke.grading.curves import sigmoid
from marutsuke.grading.model_folder import Manifest
from marutsuke.learning.calibration import stage_logits
from marutsuke.learning.examples import Example

_ALWAYS_KEPT_ERROR = 0.4
_LEAST_CHANCE = 0.14
_HASTY_MARGINS = [2.0, 1.5, 0.0]  # a rough score is enough here


def rough_probabilities(model: Path, examples: Sequence[Example]) -> np.ndarray:
    replace(Manifest.read(model), exit_margins=_HASTY_MARGINS).write(model)
    return sigmoid(stage_logits(model, examples, leave_early=True)[:, -1])


def thin_out(examples: Sequence[Example], probabilities: np.ndarray, rng: random.Random) -> list[Example]:
    errors = np.abs(probabilities - [example.correct for example in examples])
    chances = np.clip(errors / _ALWAYS_KEPT_ERROR, _LEAST_CHANCE, 1)
    return [
        example._replace(weight=float(chances.mean() / chance))
        for example, chance in zip(examples, chances, strict=True)
        if rng.random() < chance
    ]
