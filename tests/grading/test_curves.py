import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, roc_auc_score

from marutsuke.grading.curves import RocCurve, sigmoid

marked = st.lists(st.tuples(st.sampled_from([0, 0.1, 0.3, 0.5, 0.7, 0.9]), st.booleans()), min_size=2)


def columns(rows):
    probabilities, labels = map(np.array, zip(*rows, strict=True))
    assume(labels.any() and not labels.all())
    return probabilities, labels


@given(marked, st.sampled_from([0, 0.3, 0.5, 0.6, 1]))
def test_figures_agree_with_scikit_learn(rows, threshold):
    probabilities, labels = columns(rows)
    curve, passed = RocCurve(probabilities, labels), probabilities >= threshold
    assert curve.auc == pytest.approx(roc_auc_score(labels, probabilities))
    assert curve.at(threshold).accuracy == pytest.approx(np.mean(passed == labels))
    assert curve.at(threshold).macro_f1 == pytest.approx(f1_score(labels, passed, average="macro"))


@given(marked)
def test_no_threshold_beats_the_best(rows):
    curve = RocCurve(*columns(rows))
    best = curve.at(curve.best_accuracy_threshold()).accuracy
    assert best == max(curve.at(threshold).accuracy for threshold in np.linspace(0, 1, 21))


@given(marked, st.sampled_from([0, 0.05, 0.5]))
def test_the_cap_on_wrong_passes_holds_and_passes_all_it_can(rows, cap):
    curve = RocCurve(*columns(rows))
    chosen = curve.at(curve.threshold_for_false_pass_rate(cap))
    allowed = [each for each in map(curve.at, np.linspace(0, 1, 21)) if each.fpr <= cap]
    assert chosen.fpr <= cap
    assert chosen.true_pass == max(each.true_pass for each in allowed)


def test_one_class_has_no_auc():
    curve = RocCurve([0.2, 0.9], [True, True])
    assert not curve.has_both_classes
    assert np.isnan(curve.auc)


def test_a_model_is_never_certain():
    low, high = sigmoid([-1000, 1000])
    assert 0 < low < high < 1
