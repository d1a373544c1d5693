"""The training commands."""

import json

from click.testing import CliRunner

from marutsuke.grading.model_folder import Manifest
from marutsuke_app.cli import program
from tests.learning.tiny import graded_rows, write_graded


def run(*words, status=0):
    result = CliRunner().invoke(program, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_the_papers_recipe_from_training_to_grading(base_of, weak_model, graded, jglue, tmp_path):
    model = tmp_path / "新しい モデル"
    options = ["--preset", "paper", "--base", base_of(), "--augment", "jsts", "--jglue", jglue, "--epochs", 1]
    result = run("train", graded, *options, "--compare-with", weak_model, "-o", model)
    assert "JGLUE pairs learned first: 12" in result.stdout
    assert "step 9 of 9" in result.stderr
    assert not Manifest.read(model).input_format.hints
    assert json.loads(run("evaluate", graded, "--model", model, "--json").stdout)["answers"] == 120

    run("models", "export", model, "-o", tmp_path / "a.zip")
    folder = run("models", "import", tmp_path / "a.zip").stdout.strip()
    assert f"a\t{folder}\tLearned 72" in run("models").stdout
    run("models", "remove", "a")
    assert "no model named a" in run("models", "remove", "a", status=1).stderr


def test_pretrain_shows_the_terms_and_the_accuracies(base_of, subject_text, tmp_path):
    assert "光合成\t3\n" in run("terms", subject_text).stdout
    result = run(
        "pretrain", subject_text, "--base", base_of(), "--masking", "domain", "--epochs", 1, "-o", tmp_path
    )
    assert all(part in result.stdout for part in ("葉緑体", "Domain tokens", "| After |"))


def test_experiment_writes_a_report_and_a_plot(base_of, jglue, tmp_path):
    graded = write_graded(tmp_path / "few.csv", graded_rows()[::3])
    options = ["--base", base_of(), "--jglue", jglue, "--epochs", 1, "--repeats", 1, "--batch-size", 72]
    run("experiment", graded, *options, "--augment", "none", "--augment", "jnli", "-o", tmp_path)
    assert "| none – jnli |" in (tmp_path / "report.md").read_text(encoding="utf-8")
    assert (tmp_path / "roc.png").read_bytes().startswith(b"\x89PNG")


def test_a_users_error_is_one_message(graded, tmp_path):
    assert "--download-jglue" in run("experiment", graded, "-o", tmp_path, status=1).stderr
    assert "need --corpus" in run("experiment", graded, "--ratio", 3, "-o", tmp_path, status=1).stderr
    assert (
        "could not be loaded"
        in run("train", graded, "--base", tmp_path / "x", "-o", tmp_path, status=1).stderr
    )
