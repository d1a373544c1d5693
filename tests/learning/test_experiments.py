import json

import pytest

import marutsuke
from marutsuke.learning.comparison import chi_square
from marutsuke.learning.grid_search import Grid, search
from marutsuke.learning.markdown import table
from marutsuke.learning.recipe import Recipe

torch = pytest.importorskip("torch")

from marutsuke.learning.folds import Plan  # noqa: E402
from marutsuke.learning.grader import Grader  # noqa: E402


@pytest.mark.parametrize(("first", "second"), [(980, 1055), (1028, 1055), (700, 700)])
def test_chi_square_agrees_with_scipy(first, second):
    from scipy.stats import chi2_contingency

    expected = chi2_contingency([[first, 1372 - first], [second, 1372 - second]], correction=False)
    assert chi_square(first / 1372, second / 1372, 1372) == pytest.approx(expected[:2])


def test_the_search_fixes_the_drills_then_jglue():
    tried = []

    def validate(plan):
        point = [(each.learning_rate, each.batch_size) for each in (plan.jglue, plan.drills)]
        tried.append(point)
        return (point[0] == (0.03, 8)) + (point[1] == (0.0008, 32))

    best, trials = search(Plan.of(Recipe(preset="paper", augment="jnli")), Grid(), validate)
    assert [trial.stage for trial in trials] == ["jglue"] * 50 + ["drills"] * 45
    assert {drills for _, drills in tried[:50]} == {(0.0025, 16)}
    assert {jglue for jglue, _ in tried[50:]} == {(0.03, 8)}
    assert validate(best) == 2


def test_folds_share_the_jglue_stage_but_no_question_and_a_stopped_run_resumes(
    base_of, examples, jglue, tmp_path, monkeypatch
):
    fits, scored = [], []
    real_fit, real_predict = Grader.fit, Grader.predict

    def fit(self, examples, *rest):
        if len(fits) == 3 and not (tmp_path / "stopped").exists():
            (tmp_path / "stopped").touch()
            raise KeyboardInterrupt
        fits.append(({each.group for each in examples}, self.classifier.heads[0].weight.sum().item()))
        real_fit(self, examples, *rest)

    def predict(self, examples):
        scored.append({each.group for each in examples})
        return real_predict(self, examples)

    def run():
        settings = {"base": base_of(), "jglue": jglue, "epochs": 1, "repeats": 1}
        grid = Grid([1e-3], [1e-3], [36])
        return marutsuke.compare_recipes(examples[::3], tmp_path, augments=["jsts"], grid=grid, **settings)

    monkeypatch.setattr(Grader, "fit", fit)
    monkeypatch.setattr(Grader, "predict", predict)
    with pytest.raises(KeyboardInterrupt):
        run()
    report = run()
    _, *drills = fits
    assert len(drills) == 15  # five folds for each step of the search, and for the test
    assert len({weights for _, weights in drills}) == 1
    for (training, _), validation, test in zip(drills[:5], scored[:5], scored[10:], strict=True):
        assert (len(training), len(validation), len(test), len(training | validation | test)) == (6, 2, 2, 10)
    assert len(set().union(*scored[10:])) == 10
    assert run().markdown() == report.markdown()
    assert len(fits) == 16
    assert not (tmp_path / "unfinished").exists()


def test_the_masking_comparison_reports_every_table(base_of, examples, subject_text, tmp_path):
    settings = {"base": base_of("xlm-roberta"), "repeats": 1, "pretraining": {"epochs": 1}}
    report = marutsuke.compare_maskings(examples[::3], tmp_path, corpus=subject_text, epochs=1, **settings)
    results = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    assert list(results) == ["none", "mlm", "domain", "ds-mlm"]
    assert len({str(each["masked"][0]["asked"]) for each in results.values()}) == 1
    assert (tmp_path / "report.md").read_text(encoding="utf-8").count("\n| ds-mlm |") == 2
    seen = []
    again = marutsuke.compare_maskings(
        examples[::3], tmp_path, corpus=subject_text, epochs=1, on_status=seen.append, **settings
    )
    assert (again, seen) == (report, [])


def test_the_cosine_classifier_learns(base_of, examples):
    from marutsuke.learning.comparison import Figures
    from marutsuke.learning.schedule import Schedule
    from marutsuke.learning.similarity import CosineClassifier

    classifier = CosineClassifier(base_of(), 0)
    classifier.fit(examples[:96], Schedule(epochs=4, learning_rate=2e-3), lambda _: None)
    assert Figures.of(classifier.predict(examples[96:]), examples[96:]).accuracy > 0.8


def test_text_in_a_table_stays_text():
    assert table(["a|b"], [["<img src=x>"]]) == "| a\\|b |\n| --- |\n| \\<img src=x\\> |"
