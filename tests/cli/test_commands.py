"""The real commands with the bundled model. What they assert holds for any model."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import marutsuke
from marutsuke_app.cli import program

KEY = "空気中の水蒸気が冷やされて水滴になるから。"
TEST = f"""生徒ID,問題ID,模範解答,解答,正誤
0101,問1,{KEY},{KEY},○
0102,問1,{KEY},コップの中の水がしみ出したから。,×
0101,問2,12cm,１２㎝,○
0102,問2,12cm,21cm,×
0103,問2,12cm,12mm,○
0104,問2,12cm,,
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test.csv").write_text(TEST, encoding="cp932")
    return tmp_path


def run(line):
    return CliRunner().invoke(program, line.split(), catch_exceptions=False)


def graded(folder, line):
    result = run(f"grade {line} -o out.jsonl")
    assert result.exit_code == 0, result.stderr
    return list(map(json.loads, (folder / "out.jsonl").read_text(encoding="utf-8").splitlines()))


def test_grade_writes_what_the_library_gives(folder):
    rows = graded(folder, "test.csv --ignore-marks")
    expected = marutsuke.load("test.csv", ignore_marks=True).results()
    for name in ("student", "question", "answer", "class", "verdict", "points", "decided_by", "needs_review"):
        assert [row[name] for row in rows] == list(expected[name])
    assert [row["probability"] for row in rows] == pytest.approx(list(expected.probability), abs=1e-3)
    assert [row["decided_by"] for row in rows] == ["rule", "model", "rule", "rule", "rule", "rule"]


def test_the_rule_cases_hold_from_file_to_file(folder):
    cases = shutil.copy(Path(__file__).parents[1] / "cases/rules.csv", "rules.csv")
    with Path(cases).open(encoding="utf-8-sig", newline="") as file:
        expected = {row["生徒ID"]: row["expected"] for row in csv.DictReader(file)}
    for row in graded(folder, cases):
        holds = {
            "correct": row["verdict"] == "correct" and not row["needs_review"],
            "review": row["needs_review"],
            "not-correct": row["verdict"] != "correct",
        }
        wanted = expected.pop(row["student"])
        assert holds.get(wanted, row["verdict"] == wanted), row
    assert expected == {}


def test_marks_in_the_file_are_the_teachers(folder):
    assert [row["decided_by"] for row in graded(folder, "test.csv")] == ["teacher"] * 5 + ["rule"]


@pytest.mark.parametrize(("threshold", "verdict"), [(0, "correct"), (1, "incorrect")])
def test_the_threshold_decides_the_models_verdict(folder, threshold, verdict):
    assert graded(folder, f"test.csv --ignore-marks --threshold {threshold}")[1]["verdict"] == verdict


def test_progress_is_on_stderr_and_the_outcome_on_stdout():
    result = run("grade test.csv --ignore-marks -o out.xlsx")
    assert result.stderr == "Grading\n"
    assert result.stdout.startswith("Wrote out.xlsx. Answers: 6, unconfirmed: 1,")


def test_columns_can_be_named_and_the_key_given_apart(folder):
    (folder / "odd.csv").write_text("小テスト,,\nだれ,どれ,なに\n7,問2,12cm\n8,問2,13cm\n", encoding="utf-8")
    (folder / "key.csv").write_text("問題ID,模範解答,配点\n問2,12cm,3\n", encoding="utf-8")
    mapping = "--header-row 2 --column A=student --column どれ=問題ID --column なに=answer"
    rows = graded(folder, f"odd.csv --key key.csv {mapping}")
    assert [(row["student"], row["points"]) for row in rows] == [("7", 3), ("8", 0)]


def test_a_sheet_may_have_no_header(folder):
    (folder / "bare.csv").write_text("12cm,12cm\n12cm,13cm\n", encoding="utf-8")
    rows = graded(folder, "bare.csv --header-row 0 --column A=key --column B=answer")
    assert [row["verdict"] for row in rows] == ["correct", "incorrect"]


def test_a_condition_that_is_not_checked_is_reported(folder):
    (folder / "odd.csv").write_text("模範解答,条件,解答\n12cm,丁寧に,12cm\n", encoding="utf-8")
    assert "not understood: 丁寧に" in run("grade odd.csv -o out.csv").stderr


def test_a_saved_grading_is_exported_and_left_as_it_was(folder):
    with marutsuke.load("test.csv", ignore_marks=True) as exam:
        exam.mark(exam.rows()[3], "held")
        exam.save("test.marutsuke")
    assert graded(folder, "test.marutsuke --threshold 0.9")[3]["verdict"] == "held"
    with marutsuke.load("test.marutsuke") as exam:
        assert exam.threshold == 0.5


def test_evaluate_compares_the_automatic_grades_with_the_marks(folder, qapp):
    figures = json.loads(run("evaluate test.csv --threshold 1 --json").stdout)
    assert figures == pytest.approx(
        {"answers": 5, "threshold": 1, "accuracy": 0.8, "auc": 0.75, "macro_f1": 0.8}
        | {"true_pass": 2, "false_pass": 0, "true_fail": 2, "false_fail": 1}
    )
    lines = run("evaluate test.csv --threshold 1 --roc roc.png").stdout.splitlines()
    assert {"Accuracy: 0.8000", "AUC: 0.7500", "Macro-F1: 0.8000", "Right, failed: 1"} <= set(lines)
    assert (folder / "roc.png").read_bytes().startswith(b"\x89PNG")


def test_evaluate_says_what_one_class_of_marks_cannot_give(folder):
    (folder / "test.csv").write_text(TEST.replace("×", "○"), encoding="utf-8")
    result = run("evaluate test.csv --roc roc.png")
    assert "AUC: none" in result.stdout
    assert (result.exit_code, (folder / "roc.png").exists()) == (1, False)


def test_slips_are_a_pdf(folder, qapp):
    assert run("slips test.csv -o slips.pdf").exit_code == 0
    assert (folder / "slips.pdf").read_bytes().startswith(b"%PDF")


def test_a_filled_in_template_can_be_graded(folder):
    assert run("template --questions 1 -o blank.csv").exit_code == 0
    with (folder / "blank.csv").open(encoding="utf-8-sig", newline="") as file:
        header, key, _ = csv.reader(file)
    rows = [header, [*key[:-1], "12cm"], ["1", "1", "生徒01", "12cm"]]
    (folder / "blank.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    assert [row["verdict"] for row in graded(folder, "blank.csv")] == ["correct"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("grade nothing.xlsx -o out.csv", "nothing.xlsx"),
        ("grade . -o out.csv", ""),
        ("grade test.csv -o test.csv", "not overwritten"),
        ("grade test.csv -o out.docx", ".xlsx"),
        ("grade test.csv -o nowhere/out.csv", "no folder"),
        ("grade test.csv --threshold 50 -o out.csv", "between 0 and 1"),
        ("grade test.csv --threshold nan -o out.csv", "between 0 and 1"),
        ("grade test.csv --model . -o out.csv", "model"),
        ("grade test.csv --column 解答 -o out.csv", "COLUMN=ROLE"),
        ("grade test.csv --column 答案=answer -o out.csv", "答案"),
        ("grade test.csv --column 模範解答=other -o out.csv", "問1, 問2"),
        ("evaluate test.csv --column 正誤=other", "正誤"),
        ("template -o test.csv", "already exists"),
    ],
)
def test_a_users_error_is_one_plain_message_and_changes_no_file(folder, line, cause):
    result = run(line)
    (message,) = [line for line in result.stderr.splitlines() if line != "Grading"]
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in message
    assert [path.read_text(encoding="cp932") for path in folder.iterdir()] == [TEST]


@pytest.mark.parametrize("files", [[], ["test.csv"], ["test.csv", "test.csv"]])
def test_with_no_command_the_window_opens_on_the_files(monkeypatch, files):
    opened = []
    monkeypatch.setattr("marutsuke_app.window.run", lambda paths: opened.append(paths) or 0)
    assert run(" ".join(files)).exit_code == 0
    assert [list(map(str, paths)) for paths in opened] == [files]


def test_a_mistyped_command_does_not_open_the_window():
    result = run("grde test.csv")
    assert (result.exit_code, "No such command" in result.stderr) == (2, True)


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "marutsuke_app", *arguments]
    lines = subprocess.run(command, capture_output=True, check=True, errors="replace").stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_starting_imports_nothing_heavy_and_grading_needs_neither_torch_nor_qt():
    assert imported_by("--help") & {"click", "numpy", "PySide6", "marutsuke.sheets"} == {"click"}
    heavy = {"onnxruntime", "torch", "transformers", "sklearn", "PySide6"}
    assert imported_by("grade", "test.csv", "-o", "out.csv") & heavy == {"onnxruntime"}
