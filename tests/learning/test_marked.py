import pytest

import marutsuke
from marutsuke import MarutsukeError
from marutsuke.learning.marked import marked_examples, split_by_question
from tests.exam.fakes import KEY, exam_of
from tests.learning.tiny import TOPICS, graded_rows, write_graded


def labels(source):
    return {each.answer: each.correct for each in marked_examples(source)}


@pytest.mark.parametrize("name", ["", "out.csv", "out.xlsx", "saved.marutsuke"])
def test_only_the_teachers_marks_are_learned(name, tmp_path):
    exam = exam_of(
        KEY, "蒸発する", "冷える", "こおる", "とける", "かわく", "", 正誤=["", "○", "○", "", "", "", "×"]
    )
    groups = {group.answer: group for group in exam.groups("q")}
    exam.mark(groups["冷える"], "incorrect")
    exam.mark(groups["こおる"], "held")
    exam.mark(groups["とける"], "partial")
    if name:
        (exam.save if name.endswith("marutsuke") else exam.export)(tmp_path / name)
        exam.close()
    assert labels(tmp_path / name if name else exam) == {"蒸発する": True, "冷える": False, "とける": False}


def test_marks_that_are_shown_only_as_a_reference_are_still_the_teachers():
    assert labels(exam_of("蒸発する", ignore_marks=True, 正誤="○")) == {"蒸発する": True}


def test_identical_answers_count_once_and_contradicting_marks_not_at_all():
    exam = exam_of("蒸発する", "蒸発する。", "冷える", "冷える。", 正誤=["○", "○", "○", "×"])
    assert [(each.answer, each.correct) for each in marked_examples(exam)] == [("蒸発する", True)]


def test_an_answer_that_lost_its_mark_to_a_condition_teaches_nothing_about_meaning():
    exam = exam_of(
        "水があたためられて蒸発してなくなるから",
        "冷える",
        key="水が蒸発するから。",
        条件="10字以内",
        正誤="×",
    )
    assert labels(exam) == {"冷える": False}


def test_an_answer_is_paired_with_the_nearest_accepted_answer():
    (example,) = marked_examples(exam_of("空気がふくらむから", 別解="空気がふくらむため。", 正誤="○"))
    assert example.reference == "空気がふくらむため。"


def test_files_are_separate_tests_and_a_question_set_twice_stays_on_one_side(tmp_path):
    again = [(*row[:2], row[2].rstrip("。"), f"{row[3]}です", row[4]) for row in graded_rows(TOPICS[::-1])]
    split = split_by_question(
        marked_examples([write_graded(tmp_path / "2025.csv"), write_graded(tmp_path / "2026.csv", again)])
    )
    topics = [{each.answer.split("が")[0] for each in part} for part in split]
    assert list(map(len, topics)) == [6, 2, 2]
    assert sum(map(len, split)) == 240
    assert all(each.answer.startswith(each.reference.split("が")[0]) for part in split for each in part)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(*row[:4], "") for row in graded_rows()], "no marks"),
        ([(*row[:4], "○") for row in graded_rows()], "Every marked answer is ○"),
        (graded_rows()[::7], "too little data"),
        (graded_rows(TOPICS[:1] * 5), "too little data"),
        ([(*row[:4], "○" if row[1] != "問1" else row[4]) for row in graded_rows()], "Too few questions"),
        ([(*row[:2], "", *row[3:]) for row in graded_rows()], "a.csv.*model answer"),
    ],
)
def test_unusable_data_is_refused_before_any_model_is_loaded(rows, message, tmp_path):
    with pytest.raises(MarutsukeError, match=message):
        marutsuke.train(write_graded(tmp_path / "a.csv", rows), tmp_path / "out", base="no-such-model")
    assert not (tmp_path / "out").exists()
