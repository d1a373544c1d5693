from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marutsuke import MarutsukeError
from marutsuke.exam import Exam, load
from tests.exam.fakes import KEY, FakeScorer, column, exam_of, reading_of

LOGITS = {"蒸発する": 3.0, "水がなくなる": 0.4, "冷える": -3.0}


def test_results_say_who_decided_and_only_a_rule_is_sure():
    results = exam_of(KEY, "", "わかりません", *LOGITS, logits=LOGITS, 配点=4).results()
    assert list(results.verdict) == ["correct", "blank", "incorrect", "correct", "correct", "incorrect"]
    assert list(results.decided_by) == ["rule"] * 3 + ["model"] * 3
    assert list(results.points) == [4, 0, 0, 4, 4, 0]
    assert list(results.needs_review) == [False] * 4 + [True, False]
    assert list(results.probability) == pytest.approx([1, 0, 0, 0.953, 0.599, 0.047], abs=1e-3)
    assert list(results["class"]) == [""] * 6


def test_the_surest_score_is_still_not_certain():
    exam = exam_of("蒸発する", "冷える", logits={"蒸発する": 500, "冷える": -500})
    assert all(0 < probability < 1 for probability in column(exam, "probability"))


def test_one_mark_settles_identical_answers_and_keeps_their_text():
    spellings = ["水がなくなる", "水が　なくなる。", "水がなくなる ", "冷える"]
    exam = exam_of(*spellings)
    assert [group.size for group in exam.groups("q")] == [3, 1]
    exam.mark(exam.rows()[1], "correct")
    assert column(exam, "decided_by") == ["teacher"] * 3 + ["model"]
    assert column(exam, "answer") == spellings
    assert len(exam.scorer.asked) == 2


def test_a_mark_stays_within_its_question():
    exam = Exam.from_reading(reading_of("1|a|光合成|呼吸", "1|b|蒸散|呼吸"), FakeScorer())
    exam.mark(exam.rows()[0], "correct")
    assert column(exam, "verdict") == ["correct", "incorrect"]


def test_each_kind_of_mark_and_its_points():
    exam = exam_of("あ", "い", "う", "え", "お", 配点=4)
    marks = [("correct",), ("incorrect",), ("partial", 3), ("partial",), ("held",)]
    for row, mark in zip(exam.rows(), marks, strict=True):
        exam.mark(row, *mark)
    assert column(exam, "points") == [4, 0, 3, 2, 0]
    assert column(exam, "confirmed") == [True] * 4 + [False]
    assert column(exam, "needs_review") == [False] * 4 + [True]


@pytest.mark.parametrize("mark", [("right",), ("correct", 1), ("partial", 5), ("partial", float("nan"))])
def test_an_impossible_mark_changes_nothing(mark):
    exam = exam_of("蒸発する", 配点=4)
    with pytest.raises(MarutsukeError):
        exam.mark(exam.rows()[0], *mark)
    assert not exam.can_undo


def test_the_teacher_overrules_a_rule_and_can_take_it_back():
    exam = exam_of("21cm", key="12cm")
    exam.mark(exam.rows()[0], "correct")
    assert (column(exam, "verdict"), column(exam, "decided_by")) == (["correct"], ["teacher"])
    exam.mark(exam.rows()[0], None)
    assert (column(exam, "verdict"), column(exam, "decided_by")) == (["incorrect"], ["rule"])


def test_a_threshold_moves_only_the_models_verdicts():
    exam = exam_of(KEY, "わかりません", *LOGITS, logits=LOGITS)
    exam.mark(exam.rows()[4], "correct")
    exam.set_threshold(1)
    assert column(exam, "verdict") == ["correct", "incorrect", "incorrect", "incorrect", "correct"]
    exam.set_threshold(0, "q")
    assert column(exam, "verdict") == ["correct", "incorrect", "correct", "correct", "correct"]
    exam.set_threshold(None, "q")
    assert exam.question("q").threshold == 1


def test_an_answer_at_the_threshold_passes():
    assert column(exam_of("蒸発する", logits={"蒸発する": 0}), "verdict") == ["correct"]


def test_dragging_a_threshold_is_one_step_to_undo():
    exam = exam_of("水がなくなる", logits=LOGITS)
    for value in (0.7, 0.8, 0.9):
        exam.preview_threshold(value)
    assert (column(exam, "verdict"), exam.can_undo) == (["incorrect"], False)
    exam.set_threshold(0.9)
    exam.undo()
    assert (exam.threshold, exam.can_undo) == (0.5, False)


def test_file_marks_are_the_teachers_unless_ignored():
    exam = exam_of("冷える", "冷える。", "蒸発する", logits=LOGITS, 正誤=["○", "", ""])
    assert column(exam, "decided_by") == ["teacher", "teacher", "model"]
    exam.set_ignore_marks(True)
    assert column(exam, "reference") == ["correct", None, None]
    unmarked = exam_of("冷える", "冷える。", "蒸発する", logits=LOGITS)
    for name in ("probability", "verdict", "decided_by"):
        assert column(exam, name) == column(unmarked, name)


def test_identical_answers_keep_differing_file_marks_until_the_teacher_settles_them():
    exam = exam_of("冷える", "冷える", "冷える", 正誤=["○", "×", ""])
    assert column(exam, "decided_by") == ["teacher", "teacher", "model"]
    exam.mark(exam.next_to_review(), "correct")
    assert column(exam, "verdict") == ["correct", "incorrect", "correct"]
    exam.mark(exam.inconsistencies()[0], "incorrect")
    assert (column(exam, "verdict"), exam.inconsistencies()) == (["incorrect"] * 3, [])


def test_marking_a_row_of_results_reaches_that_students_answer():
    exam = exam_of("冷える", "冷える", "冷える", 正誤=["○", "×", ""])
    exam.mark(exam.rows()[2], "held")
    assert column(exam, "verdict") == ["correct", "incorrect", "held"]


def test_confirming_keeps_what_was_shown_although_each_mark_teaches():
    exam = exam_of(*LOGITS, "蒸発すること", logits=LOGITS | {"蒸発すること": 3}, 配点=3, 条件="文末:る")
    shown = column(exam, "verdict"), column(exam, "points")
    assert shown == (["correct", "correct", "incorrect", "partial"], [3, 3, 0, 2])
    exam.confirm(exam.groups("q"))
    assert (column(exam, "verdict"), column(exam, "points")) == shown
    assert set(column(exam, "decided_by")) == {"teacher"}


def test_a_new_alternative_regrades_its_question_and_is_one_step():
    exam = exam_of("厩戸皇子", "厩戸皇子です", "推古天皇", key="聖徳太子")
    exam.mark(exam.rows()[2], "held")
    exam.add_alternative(exam.rows()[0])
    assert column(exam, "verdict") == ["correct", "correct", "held"]
    asked = len(exam.scorer.asked)
    exam.undo()
    assert column(exam, "verdict") == ["incorrect", "incorrect", "held"]
    assert len(exam.scorer.asked) == asked


def test_a_missing_key_is_named_and_can_be_typed_in():
    exam = Exam.from_reading(reading_of("1|問1|光合成|光合成", "1|問2||蒸散"), FakeScorer())
    with pytest.raises(MarutsukeError, match="問2"):
        exam.grade()
    assert column(exam, "verdict") == ["correct", "held"]
    exam.edit_key(replace(exam.question("問2").record, key="蒸散"))
    assert column(exam, "verdict") == ["correct", "correct"]


def test_scores_for_a_key_that_was_edited_meanwhile_are_dropped():
    exam = exam_of("呼吸", key="光合成")
    job = exam.grading_job()
    exam.edit_key(replace(exam.question("q").record, key="呼吸"))
    for progress in job:
        if progress.finished:
            exam.accept(progress.finished)
    assert not exam.is_graded
    assert column(exam, "verdict") == ["correct"]


def test_elements_give_a_suggested_partial_mark():
    exam = exam_of("蒸発した", "結晶になる", "冷える", 配点=3, 採点要素="蒸発(2点)、結晶(1点)")
    assert column(exam, "verdict") == ["partial", "partial", "incorrect"]
    assert column(exam, "points") == [2, 1, 0]
    assert column(exam, "needs_review") == [True, True, False]
    assert exam.explain(exam.rows()[0]).elements == [("蒸発", 2, True), ("結晶", 1, False)]


def test_what_the_model_or_the_spreadsheet_could_not_keep_is_flagged():
    assert column(exam_of(KEY * 20), "needs_review") == [True]
    dated = exam_of("1月2日", key="1/2")
    assert (column(dated, "verdict"), column(dated, "needs_review")) == (["held"], [True])


def test_comments_go_to_identical_answers_and_overrule_the_files():
    exam = exam_of("冷える", "冷える。", "蒸発する")
    exam.reading.answers[2].comment = "よい"
    exam.comment(exam.rows()[0], "水はどこへ？")
    assert column(exam, "comment") == ["水はどこへ？", "水はどこへ？", "よい"]
    exam.comment(exam.rows(), "")
    assert column(exam, "comment") == [""] * 3


def test_the_latest_submission_counts_until_the_teacher_chooses(tmp_path):
    exam = Exam.from_reading(reading_of("1|q|12cm|12cm", "1|q|12cm|21cm"), FakeScorer())
    assert (column(exam, "points"), column(exam, "needs_review")) == ([0, 0], [True, True])
    exam.choose_submissions({("", "1"): 1})
    assert (column(exam, "points"), column(exam, "needs_review")) == ([1, 0], [False, False])
    exam.export(tmp_path / "graded.csv")
    assert load(tmp_path / "graded.csv").rows()[0].points == 1


def test_a_selection_of_results_can_be_marked_though_it_holds_an_absence():
    exam = exam_of("蒸発する", "欠席", "冷える")
    exam.mark(exam.results()[:2], "incorrect")
    assert column(exam, "decided_by") == ["teacher", "rule", "model"]
    exam.confirm(exam.rows())
    assert exam.next_to_review() is None


def test_a_key_changed_on_reading_again_reaches_an_edited_question():
    exam = exam_of("炭酸同化", key="呼吸")
    exam.add_alternative(exam.rows()[0])
    exam.reread(reading_of("s1|q|光合成|炭酸同化"))
    record = exam.question("q").record
    assert (record.key, record.alternatives) == ("光合成", ("炭酸同化",))


def test_an_absent_student_has_no_points_and_nothing_to_review():
    exam = exam_of("欠席", "12cm", key="12cm")
    assert (column(exam, "points"), exam.next_to_review()) == ([None, 1], None)


STEPS = [
    *(lambda exam, row, mark=mark: exam.mark(row, mark) for mark in ("correct", "incorrect", "held", None)),
    lambda exam, row: exam.confirm(row),
    lambda exam, row: exam.comment(row, row.student),
    lambda exam, row: exam.add_alternative(row),
    lambda exam, row: exam.set_threshold(row.probability),
    lambda exam, row: exam.set_ignore_marks(not exam.ignore_marks),
    lambda exam, row: exam.edit_key(replace(exam.question("q").record, conditions="3字以内")),
    lambda exam, row: exam.merge(reading_of(f"late|q|{KEY}|{row.answer}。")),
]


@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 4)), max_size=6))
def test_any_steps_can_be_undone_and_redone_exactly(steps):
    exam = exam_of("冷える", "冷える。", "冷える", "蒸発する", "水がなくなる", 正誤=["○", "×", "", "○", ""])
    states = {0: exam.rows()}
    for step, at in steps:
        step(exam, exam.rows()[at])
        states[len(exam._undo)] = exam.rows()
    for depth in reversed(range(len(states) - 1)):
        exam.undo()
        assert exam.rows() == states[depth]
    assert exam.undo() is None
    for depth in range(1, len(states)):
        exam.redo()
        assert exam.rows() == states[depth]
