from dataclasses import replace

import pytest

from marutsuke import MarutsukeError
from marutsuke.exam import Exam
from tests.exam.fakes import KEY, FakeScorer, column, exam_of, reading_of

NAMED = "生徒ID|氏名|問題ID|模範解答|解答"


def test_a_corrected_sheet_keeps_the_marks_and_scores_of_unchanged_answers():
    exam = exam_of("冷える", "蒸発る", "水がなくなる")
    exam.mark(exam.rows(), "correct")
    exam.scorer.asked.clear()
    summary = exam.merge(reading_of(f"s1|q|{KEY}|冷える", f"s2|q|{KEY}|蒸発する", f"s4|q|{KEY}|冷える。"))
    assert summary == (1, 1, 1)
    assert column(exam, "answer") == ["冷える", "蒸発する", "水がなくなる", "冷える。"]
    assert column(exam, "decided_by") == ["teacher", "model", "teacher", "teacher"]
    assert [item.answer for item in exam.scorer.asked] == ["蒸発する"]
    tables = exam.reading.tables
    assert [tables[table].rows[row][-1] for table, row in column(exam, "source")] == column(exam, "answer")


def test_a_make_up_test_does_not_erase_those_who_sat_the_first():
    exam = exam_of("12cm", "欠席", key="12cm")
    exam.merge(reading_of("s1|q|12cm|欠席", "s2|q|12cm|12cm"))
    assert column(exam, "points") == [1, 1]


def test_a_corrected_key_is_taken_and_the_teachers_alternatives_stay():
    exam = exam_of("厩戸皇子", "聖徳太子", key="聖徳大子")
    exam.edit_key(replace(exam.question("q").record, alternatives=("厩戸皇子",), points=3))
    exam.merge(reading_of("s2|q|聖徳太子|聖徳太子"))
    assert column(exam, "points") == [3, 3]


def test_a_late_file_needs_no_key():
    exam = exam_of("12cm", key="12cm")
    exam.merge(reading_of("s2|q|12cm", header="生徒ID|問題ID|解答"))
    assert column(exam, "verdict") == ["correct", "correct"]


def test_another_class_with_the_same_numbers_does_not_replace_this_one():
    named = Exam.from_reading(reading_of("1|生徒01|q|12cm|12cm", header=NAMED), FakeScorer())
    with pytest.raises(MarutsukeError, match="other students"):
        named.merge(reading_of("1|生徒41|q|12cm|21cm", header=NAMED))
    numbered = exam_of(*"あいうえお")
    with pytest.raises(MarutsukeError, match="other students"):
        numbered.merge(exam_of(*"かきくけお").reading)
    assert numbered.merge(exam_of(*"かきくけお", 組="2").reading) == (5, 0, 0)


def test_a_named_student_is_known_with_or_without_a_class():
    exam = Exam.from_reading(reading_of("1|生徒01|q|12cm|21cm", header=NAMED), FakeScorer())
    assert exam.merge(reading_of("1|生徒01|q|12cm|12cm|1組", header=NAMED + "|組")) == (0, 1, 0)


@pytest.mark.parametrize("late", ["1組|02|問1", "１組|２|問１", "1|2番|Q1"])
def test_a_late_file_may_spell_the_class_the_number_and_the_question_another_way(late):
    first = reading_of(
        "1組|2|問1|光合成|欠席", "2組|2|問1|光合成|呼吸", header="組|番号|問題ID|模範解答|解答"
    )
    exam = Exam.from_reading(first, FakeScorer())
    assert exam.merge(reading_of(f"{late}|光合成", header="組|番号|問題ID|解答")) == (0, 1, 0)
    assert [(row.class_name, row.student, row.question, row.points) for row in exam.rows()] == [
        ("1組", "2", "問1", 1),
        ("2組", "2", "問1", 0),
    ]


def test_a_later_submission_in_a_late_file_is_kept_beside_the_first():
    def sent(time, answer):
        return reading_of(f"2026/10/3 {time}|1|光合成|{answer}", header="タイムスタンプ|番号|模範解答|解答")

    exam = Exam.from_reading(sent("9:00:30", "こきゅう"), FakeScorer())
    assert exam.merge(sent("9:00", "呼吸")) == (0, 1, 0)  # corrected in Excel
    for summary in (1, 0, 0), (0, 0, 1):
        assert exam.merge(sent("10:00:00", "光合成")) == summary
        assert [(row.answer, row.counted) for row in exam.rows()] == [("呼吸", False), ("光合成", True)]
        assert exam.rows()[1].needs_review
