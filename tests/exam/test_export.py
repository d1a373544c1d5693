import csv
import errno
import json
import os
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from marutsuke import MarutsukeError, sheets
from marutsuke.exam import Exam
from tests.exam.fakes import KEY, FakeScorer, column, exam_of, reading_of
from tests.sheets.files import write

TABLES = pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
ANSWERS = ("水が蒸発して結晶が残る", "食塩が蒸発する", "結晶が残るから", "消える", KEY, "")


def load(path, key=None):
    return Exam.from_reading(sheets.read(path, key), FakeScorer())


def exported(exam, path):
    exam.export(path)
    return path


def records(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    header, *rows = openpyxl.load_workbook(path).worksheets[0].values
    return [dict(zip(header, ("" if cell is None else cell for cell in row), strict=True)) for row in rows]


@TABLES
def test_input_columns_and_rows_are_kept_even_where_their_names_are_ours(tmp_path, name):
    header = "出席番号|正答|回答|得点|コメント|座席"
    exam = Exam.from_reading(reading_of("01|ウ|ウ|9|よい|A-1", "|||||※再テスト", header=header), FakeScorer())
    first, footnote = records(exported(exam, tmp_path / name))
    assert list(first.items())[:6] == list(
        zip(header.split("|"), ["01", "ウ", "ウ", "9", "よい", "A-1"], strict=True)
    )
    assert (first["Verdict"], float(first["Score (Marutsuke)"]), first["Decided by"]) == ("○", 1, "rule")
    assert footnote["座席"] == "※再テスト"
    assert column(load(tmp_path / name), "comment") == [""]


def test_a_row_a_student_is_also_kept_as_it_was(tmp_path):
    table = "番号|問1|メモ\n模範解答|ウ|\n1|ア|遅刻"
    path = exported(load(write(tmp_path / "in.xlsx", {"1組": table})), tmp_path / "out.xlsx")
    assert records(path)[0]["メモ"] == "遅刻"
    assert list(openpyxl.load_workbook(path)["Input1 1組"].values)[1:] == [
        ("模範解答", "ウ", None),
        ("1", "ア", "遅刻"),
    ]


@TABLES
@pytest.mark.parametrize("language", ["ja", "en"])
def test_only_the_teachers_work_comes_back(tmp_path, monkeypatch, name, language):
    exam = exam_of(*ANSWERS, 配点=4, 別解="塩が残る")
    rows = exam.rows()
    exam.edit_key(replace(exam.questions[0].record, alternatives=("水がとぶ",), points=5.0))
    exam.mark(rows[0], "incorrect")
    exam.mark(rows[1], "partial", 1.5)
    exam.mark(rows[2], "held")
    exam.comment(rows[3], "もう一度")
    with monkeypatch.context() as patch:
        patch.setenv("MARUTSUKE_LANGUAGE", language)
        exam.export(tmp_path / name)
    again = load(exported(load(tmp_path / name), tmp_path / f"again-{name}"))
    assert [answer.mark for answer in again.reading.answers] == [
        "incorrect",
        "partial",
        "held",
        None,
        None,
        None,
    ]
    assert column(again, "decided_by") == ["teacher"] * 3 + ["model", "rule", "rule"]
    assert again.results().equals(exam.results())
    assert again.questions[0].record == exam.questions[0].record


def test_a_files_mark_that_was_taken_back_stays_gone(tmp_path):
    exam = exam_of("消える", "なくなる", 正誤="○")
    exam.mark(exam.rows()[0], None)
    assert column(load(exported(exam, tmp_path / "out.csv")), "decided_by") == ["model", "teacher"]


def test_rows_that_were_no_answers_do_not_come_back_as_answers(tmp_path):
    reading = reading_of("模範解答|問1|ア", "1|問1|イ", header="番号|問題ID|解答")
    again = load(exported(Exam.from_reading(reading, FakeScorer()), tmp_path / "out.csv"))
    assert (column(again, "student"), again.questions[0].record.key) == (["1"], "ア")


def test_exporting_an_export_adds_no_columns(tmp_path):
    once = exported(exam_of(*ANSWERS, 得点=1), tmp_path / "once.csv")
    assert exported(load(once), tmp_path / "twice.csv").read_bytes() == once.read_bytes()


def test_guesses_do_not_become_marks_when_columns_are_deleted(tmp_path):
    rows = records(exported(exam_of(*ANSWERS), tmp_path / "out.csv"))
    for gone in ("Decided by", "Automatic verdict"):
        kept = [title for title in rows[0] if title != gone]
        path = write(tmp_path / "cut.csv", [kept, *([row[title] for title in kept] for row in rows)])
        assert {answer.mark for answer in sheets.read(path).answers} == {None}


def test_a_verdict_changed_in_excel_is_the_teachers(tmp_path):
    path = exported(exam_of("消える", "なくなる", "見えない", 配点=4), tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    place = [cell.value for cell in book.active[1]].index("Verdict") + 1
    book.active.cell(2, place, "○")
    book.active.cell(3, place, "△")
    book.save(path)
    again = load(path)
    assert column(again, "decided_by") == ["teacher", "teacher", "model"]
    assert column(again, "points") == [4, 2, 0]


@TABLES
def test_absences_and_the_chosen_submission_come_back(tmp_path, name):
    rows = ["模範解答|光合成|", "配点|4|", "1|光合成|", "1|呼吸|", "2||欠席"]
    exam = Exam.from_reading(reading_of(*rows, header="番号|問1|出欠"), FakeScorer())
    exam.mark(exam.rows()[1], "partial", 3)
    exam.choose_submissions({("", "1"): 1})
    again = load(exported(exam, tmp_path / name))
    assert column(again, "points") == [4, 0, None]
    again.choose_submissions({("", "1"): 2})
    assert column(again, "points") == [0, 3, None]


@TABLES
@settings(max_examples=15)
@given(st.lists(st.text(st.characters(exclude_categories=["Cs"]), max_size=8), min_size=1, max_size=8))
@example(
    [
        "=1+2",
        "'=1",
        "'a",
        "+a",
        "-4",
        "@a",
        "\t=1",
        "0101",
        "a\r\nb",
        "\0\x1b",
        "_x000D_",
        "<r>a</r>",
        "\uffff",
    ]
)
def test_any_text_reads_back_the_same(tmp_path_factory, name, texts):
    reading = exam_of(*["a"] * len(texts), key="ウ").reading
    for answer, row, text in zip(reading.answers, reading.tables[0].rows, texts, strict=True):
        answer.answer = row[3] = text
    path = exported(Exam.from_reading(reading, FakeScorer()), tmp_path_factory.mktemp("out") / name)
    assert [answer.answer for answer in sheets.read(path).answers] == texts


def test_no_cell_is_a_formula(tmp_path):
    formula = "=SUM(1,2)"
    exam = exam_of(formula, key=f"{formula}と書く", 氏名=formula, 組=formula, 観点=formula, **{formula: "x"})
    exam.comment(exam.rows()[0], formula)
    book = openpyxl.load_workbook(exported(exam, tmp_path / "out.xlsx"))
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    (record,) = records(exported(exam, tmp_path / "out.csv"))
    assert [text for text in (*record, *record.values()) if text.startswith("=")] == []
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_jsonl_has_a_line_an_answer(tmp_path):
    exam = exam_of("一\u2028二", "", 座席="A-1", verdict="theirs")
    lines = exported(exam, tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    first, second = map(json.loads, lines)
    assert (first["answer"], first["座席"], first["input:verdict"]) == ("一\u2028二", "A-1", "theirs")
    expected = {
        "class": "",
        "student": "s2",
        "question": "q",
        "verdict": "blank",
        "points": 0,
        "probability": 0,
    }
    assert second.items() >= (expected | {"decided_by": "rule", "needs_review": False}).items()


def test_an_input_is_never_overwritten(tmp_path):
    answers, key = (
        write(tmp_path / "a.csv", "番号|問1\n1|ア"),
        write(tmp_path / "k.xlsx", "問題ID|正解\n問1|ア"),
    )
    for path in (answers, key, tmp_path / ".." / tmp_path.name / "a.csv"):
        before = path.read_bytes()
        with pytest.raises(MarutsukeError, match="not overwritten"):
            load(answers, key).export(path)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("step", "code", "message"),
    [("fsync", errno.ENOSPC, "free space"), ("replace", errno.EACCES, "Close it")],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, step, code, message):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    (tmp_path / "out.xlsx").write_text("old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(MarutsukeError, match=message):
        exam_of("a").export(tmp_path / "out.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@TABLES
def test_a_saved_key_grades_the_next_class(tmp_path, name):
    exam = exam_of("塩だけ残る", 配点=3, 観点="思考", 条件="20字以内", 問題文="=なぜか")
    exam.add_alternative(exam.rows()[0])
    sheets.write_key([exam.questions[0].record], tmp_path / name)
    following = load(write(tmp_path / "next.csv", "番号|=なぜか\n1|塩だけ残る"), tmp_path / name)
    assert following.questions[0].record == exam.questions[0].record
    assert (column(following, "points"), column(following, "decided_by")) == ([3], ["rule"])
