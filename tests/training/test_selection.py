import random

import numpy as np
import pytest

from marutsuke.learning.calibration import logistic_line
from marutsuke.learning.examples import Example
from training.finishing import exit_margins, leaving_early
from training.selection import thin_out


def test_thinning_keeps_the_hard_pairs_and_the_balance():
    examples = [Example("key", kind, True) for kind in ("easy", "hard") for _ in range(5000)]
    kept = thin_out(examples, np.repeat([0.99, 0.2], 5000), random.Random(0))
    easy, hard = ([each.weight for each in kept if each.answer == kind] for kind in ("easy", "hard"))
    assert len(hard) == 5000 > 5 * len(easy)
    assert sum(easy) == pytest.approx(sum(hard), rel=0.1)


def test_calibration_recovers_a_known_line():
    dice = np.random.default_rng(0)
    logits = dice.normal(0, 6, 20_000)
    labels = dice.random(20_000) < 1 / (1 + np.exp(-(0.4 * logits + 1)))
    assert logistic_line(logits, labels) == pytest.approx((0.4, 1), abs=0.05)


def test_an_early_stage_that_is_sure_and_wrong_is_never_left_at():
    examples = [Example("key", "", correct) for correct in (True, False, True, False)]
    logits = np.array([[3, 5], [-3, -5], [-2.1, 4], [2.1, -4]])
    margins = exit_margins(logits, examples)
    assert list(leaving_early(logits, margins)[1]) == [0, 0, 1, 1]
