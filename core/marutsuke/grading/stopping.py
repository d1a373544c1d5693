"""How many wrong marks are left among the answers that the teacher has not checked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

SPOT_CHECK_SIZE = 20

# On a new test the model's odds of error are off by an unknown factor, which the spot checks narrow down.
_LOG_FACTOR_SPREAD = 0.6
_LOG_FACTORS = np.linspace(-2.5, 3.5, 61)
# Like answers go wrong together, so errors vary more than independent coins would.
_CLUSTERING = 1.5
_BINS = 64
_DRAWS = 4000
_RANGE = (0.025, 0.975)


class ErrorEstimate(NamedTuple):
    expected: float
    low: int
    high: int


def estimate_errors(
    error_chances: ArrayLike, counts: ArrayLike, spot_checks: Sequence[tuple[float, bool]] = ()
) -> ErrorEstimate:
    """`error_chances` and `counts` are of the unchecked distinct answers.

    A spot check is an answer's chance of error when it was drawn at random, and whether it proved wrong.
    """
    pupils = np.asarray(counts, np.float64)
    if not pupils.sum():
        return ErrorEstimate(0.0, 0, 0)
    log_odds = _log_odds(error_chances)
    at_once, edges = np.histogram(
        log_odds, _BINS, (log_odds.min() - 0.01, log_odds.max() + 0.01), weights=pupils
    )
    squared, _ = np.histogram(log_odds, edges, weights=pupils**2)
    chances = _chances((edges[:-1] + edges[1:]) / 2)
    means = chances @ at_once
    variances = _CLUSTERING * (chances * (1 - chances)) @ squared

    log_weights = -0.5 * (_LOG_FACTORS / _LOG_FACTOR_SPREAD) ** 2
    if spot_checks:
        drawn, wrong = zip(*spot_checks, strict=True)
        predicted = _chances(_log_odds(drawn))
        log_weights += np.log(np.where(wrong, predicted, 1 - predicted)).sum(axis=1)
    weights = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()

    random = np.random.default_rng(0)
    factors = random.choice(len(weights), _DRAWS, p=weights)
    errors = random.gamma(means[factors] ** 2 / variances[factors], variances[factors] / means[factors])
    low, high = np.quantile(np.minimum(errors, pupils.sum()), _RANGE)
    expected = float(weights @ means)
    return ErrorEstimate(expected, int(min(low, expected)), int(np.ceil(max(high, expected))))


def _log_odds(chances: ArrayLike) -> np.ndarray:
    bounded = np.clip(np.asarray(chances, np.float64), 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))


def _chances(log_odds: np.ndarray) -> np.ndarray:
    """[factor, answer]"""
    return 1 / (1 + np.exp(-log_odds - _LOG_FACTORS[:, None]))
