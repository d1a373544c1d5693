"""Makes a model's probabilities mean what they say, on questions that it was not trained on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marutsuke.grading.curves import sigmoid
from marutsuke.grading.model_folder import Manifest, script_of
from marutsuke.grading.scorer import Item, Scorer
from marutsuke.learning.examples import Example

# A few held-out answers must not swing the scale: this pulls towards slope 1 and intercept 0.
_PRIOR_PRECISION = 4.0
_LEAST_SLOPE = 0.1  # calibration never reverses the ranking
_NEWTON_STEPS = 50


def stage_logits(folder: Path, examples: Sequence[Example], leave_early: bool = False) -> NDArray[np.float32]:
    """What a model folder gives each example: [example, stage]."""
    items = [Item((example.reference,), example.answer, example.question) for example in examples]
    return Scorer(folder).stage_logits(items, leave_early)[0]


def calibrate(folder: Path, held_out: Sequence[Example]) -> NDArray[np.float32]:
    """Rewrite the folder's calibration, and return the calibrated log-odds of `held_out`."""
    manifest = replace(Manifest.read(folder), calibration={})
    manifest.write(folder)
    logits = stage_logits(folder, held_out)
    labels = np.array([example.correct for example in held_out])
    scripts = np.array([script_of(example.reference) for example in held_out])
    for script in sorted(set(scripts.tolist())):
        rows = scripts == script
        lines = [logistic_line(stage, labels[rows]) for stage in logits[rows].T]
        slopes, intercepts = np.array(lines).T
        logits[rows] = slopes * logits[rows] + intercepts
        manifest.calibration[script] = lines
    manifest.write(folder)
    return logits


def logistic_line(logits: NDArray[np.floating], labels: NDArray[np.bool_]) -> tuple[float, float]:
    """The slope and intercept under which these log-odds best predict the labels."""
    features = np.column_stack([logits, np.ones(len(logits))])
    identity = np.array([1.0, 0.0])
    line = np.zeros(2)  # Newton's method can overshoot from a steep start, but not from a flat one
    for _ in range(_NEWTON_STEPS):
        chances = sigmoid(features @ line)
        gradient = features.T @ (chances - labels) + _PRIOR_PRECISION * (line - identity)
        curvature = (features.T * (chances * (1 - chances))) @ features + _PRIOR_PRECISION * np.eye(2)
        line -= np.linalg.solve(curvature, gradient)
    return round(max(float(line[0]), _LEAST_SLOPE), 4), round(float(line[1]), 4)
