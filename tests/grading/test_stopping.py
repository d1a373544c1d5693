import numpy as np
import pytest

from marutsuke.grading.stopping import SPOT_CHECK_SIZE, estimate_errors


def test_nothing_unchecked_leaves_no_error():
    assert estimate_errors([], []) == (0, 0, 0)


def test_spot_checks_move_the_estimate_their_way():
    clean, unknown, bad = (
        estimate_errors([0.1] * 200, [1] * 200, checks).expected
        for checks in ([(0.1, False)] * 20, [], [(0.1, True)] * 8 + [(0.1, False)] * 12)
    )
    assert clean < unknown < bad


def test_the_range_holds_the_truth_when_the_model_is_overconfident():
    random = np.random.default_rng(0)
    held = []
    for _ in range(150):
        chances = random.beta(1, 14, 220)
        wrong = random.random(220) < chances * random.uniform(0.7, 2.2)
        checks = list(zip(chances[:SPOT_CHECK_SIZE], wrong[:SPOT_CHECK_SIZE], strict=True))
        estimate = estimate_errors(chances[SPOT_CHECK_SIZE:], np.ones(220 - SPOT_CHECK_SIZE), checks)
        held.append(estimate.low <= wrong[SPOT_CHECK_SIZE:].sum() <= estimate.high)
    assert np.mean(held) >= 0.9


def test_chances_that_differ_only_by_rounding_give_an_estimate():
    assert estimate_errors([0.3, 0.3 + 1e-16, 0.3 + 2e-16], [1, 1, 1]).expected == pytest.approx(0.9, abs=0.1)
