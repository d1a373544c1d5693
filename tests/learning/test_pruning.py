import numpy as np
import pytest

from marutsuke.learning.calibration import stage_logits
from marutsuke.learning.schedule import Schedule

torch = pytest.importorskip("torch")

from marutsuke.learning.export import export, restore  # noqa: E402
from training.pruning import cut_to_depths, fewer_inputs, narrow  # noqa: E402


def test_inputs_that_others_repeat_go_at_no_cost():
    torch.manual_seed(0)
    inputs = torch.randn(2000, 400)
    inputs[:, -3:] = 2 * inputs[:, :3]
    weight = torch.randn(8, 400)
    kept, refitted = fewer_inputs(weight, inputs.T @ inputs, 399)
    assert len(kept) == 399
    assert torch.allclose(inputs[:, kept] @ refitted.T, inputs @ weight.T, atol=0.05)


def test_a_cut_model_scores_as_its_exit_did(weak_model, examples):
    grader = restore(weak_model)
    at_exit = grader.predict(examples, exact=True)[:, :1]
    cut_to_depths(grader, [1])
    assert grader.predict(examples, exact=True) == pytest.approx(at_exit, abs=1e-4)


def test_a_narrowed_model_scores_alike_and_can_be_exported_and_restored(weak_model, examples, tmp_path):
    grader = restore(weak_model)
    before = grader.predict(examples, exact=True)
    width = grader.classifier.encoder.config.intermediate_size * 3 // 4
    narrow(grader, examples, width)
    export(grader, examples, tmp_path)
    assert stage_logits(tmp_path, examples) == pytest.approx(before, abs=0.1)
    assert restore(tmp_path).classifier.encoder.encoder.layer[0].output.dense.in_features == width


def test_a_target_is_learned_in_place_of_the_label(weak_model, examples):
    grader = restore(weak_model)
    grader.fit([each._replace(target=0.8) for each in examples], Schedule(epochs=4, learning_rate=1e-3))
    assert grader.predict(examples)[:, -1] == pytest.approx(np.log(0.8 / 0.2), abs=0.4)
