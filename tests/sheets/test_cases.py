import json
from pathlib import Path

import pytest

from marutsuke import sheets
from marutsuke.exam import Exam
from tests.exam.fakes import FakeScorer

CASES = Path(__file__).parents[1] / "cases" / "layouts"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def graded(path, key=None):
    return Exam.from_reading(sheets.read(path, key and CASES / key), FakeScorer())


def outcome(exam):
    return sorted((row.student, row.question, row.answer, row.verdict) for row in exam.rows())


@pytest.mark.parametrize(("name", "key"), EXPECTED["key_file"].items())
def test_every_layout_gives_the_same_answers_and_verdicts(name, key):
    exam = graded(CASES / name, key)
    for student, answers in EXPECTED["students"].items():
        rows = [row for row in exam.rows() if row.student == student]
        assert [row.answer for row in rows] == [answer["answer"] for answer in answers]
        assert all(
            answer["verdict"] in (None, row.verdict) for row, answer in zip(rows, answers, strict=True)
        )
    assert outcome(exam) == outcome(graded(CASES / "long.csv"))
    assert exam.reading.notes == []


@pytest.mark.parametrize("extension", [".xlsx", ".csv"])
@pytest.mark.parametrize(("name", "key"), EXPECTED["key_file"].items())
def test_every_layouts_export_reads_back_as_the_same_test(tmp_path, name, key, extension):
    exam = graded(CASES / name, key)
    exam.export(tmp_path / f"out{extension}")
    again = graded(tmp_path / f"out{extension}")
    assert again.reading.questions == exam.reading.questions
    assert again.results().equals(exam.results())
    assert again.reading.notes == []
