import numpy as np
import pytest

from marutsuke.grading.adaptation import QuestionLearner
from marutsuke.grading.curves import sigmoid

ANSWERS = [
    "the wire makes a complete circuit",
    "the wire makes a complete circuit now",
    "the wires make a complete circuit",
    "because the battery is dead",
    "because that battery is dead",
    "magnets",
]
LOGITS = [-0.5, -0.4, -0.3, 0.4, 0.3, -3]


def learner(counts=(1,) * 6):
    return QuestionLearner(ANSWERS, LOGITS, np.eye(6)[[0, 0, 0, 1, 1, 2]], counts)


def test_with_no_marks_the_scores_stand():
    assert learner().update({}).probabilities == pytest.approx(sigmoid(LOGITS))


def test_a_mark_turns_the_answers_like_it():
    probabilities = learner().update({0: True, 3: False}).probabilities
    assert list(probabilities[[1, 2, 4, 5]] >= 0.5) == [True, True, False, False]


@pytest.mark.parametrize("own", [True, False])
def test_a_probability_never_sees_its_own_mark(own):
    others = {1: True, 3: False}
    without = learner().update(others).probabilities[0]
    assert learner().update(others | {0: own}).probabilities[0] == pytest.approx(without, abs=1e-6)


def test_an_answer_that_many_wrote_is_checked_first():
    assert learner(counts=[1, 1, 1, 9, 1, 1]).update({}).priority.argmax() == 3


def test_like_answers_end_up_side_by_side():
    assert [index in (3, 4) for index in learner().similar_order([0, 3, 1, 4])] == [True, True, False, False]


def test_thousands_of_marks_still_teach():
    random = np.random.default_rng(0)
    right = random.random(3000) < 0.5
    answers = [f"{'closed path' if each else 'open switch'} {number}" for number, each in enumerate(right)]
    many = QuestionLearner(answers, np.zeros(3000), random.normal(size=(3000, 8)), np.ones(3000))
    probabilities = many.update(dict(enumerate(right[:2000]))).probabilities
    assert np.mean((probabilities >= 0.5) == right) > 0.99


@pytest.mark.parametrize("count", [2, 3, 5])
def test_among_very_few_answers_a_mark_never_pushes_the_others_away(count):
    few = QuestionLearner("あいうえお"[:count], np.zeros(count), np.eye(count), np.ones(count))
    assert (few.update({0: False}).probabilities[1:] < 0.45).all()
