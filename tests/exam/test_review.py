import numpy as np
import pytest

from marutsuke.exam import Exam, review
from tests.exam.fakes import KEY, FakeScorer, column, exam_of, reading_of

ANSWERS = [
    "水分がとんで塩だけになる",
    "水分がとんで塩だけ残る",
    "温度が下がった",
    "温度が下がるため",
    "かき混ぜた",
]
UNSURE = dict.fromkeys(ANSWERS, 0.0)


def test_the_queue_offers_each_distinct_answer_once_doubtful_first():
    logits = {"蒸発する": 4, "水がなくなる": 0.1, "冷える": -2}
    exam = exam_of(KEY, "", *logits, "水がなくなる。", logits=logits)
    offered = []
    while item := exam.next_to_review():
        offered.append((item.student, item.question))
        exam.mark(item, item.verdict)
    assert offered == [("s4", "q"), ("s5", "q"), ("s3", "q")]
    assert all(column(exam, "confirmed"))


def test_the_queue_stays_on_a_question_until_another_is_clearly_more_useful():
    logits = {"あ": 0, "い": 0.1, "う": 0.15, "え": 6}
    rows = [f"1|a|{KEY}|あ", f"1|b|{KEY}|い", f"2|a|{KEY}|う", f"3|a|{KEY}|え"]
    exam = Exam.from_reading(reading_of(*rows), FakeScorer(logits))
    order = []
    while item := exam.next_to_review():
        order.append(item.answer)
        exam.mark(item, "correct")
    assert order == ["あ", "う", "い", "え"]


def test_each_term_that_misses_the_key_is_reviewed_once():
    exam = exam_of("自民党", "自民党。", "公明党", key="自由民主党", logits={"自民党": 9, "公明党": -9})
    assert column(exam, "verdict") == ["incorrect"] * 3
    assert column(exam, "probability")[0] > column(exam, "probability")[2] > 0
    for _ in range(2):
        exam.confirm(exam.next_to_review(doubtful_only=True))
    assert exam.next_to_review() is None


def test_a_mark_moves_like_answers_most():
    exam = exam_of(*ANSWERS, logits=UNSURE)
    exam.mark(exam.rows()[0], "correct")
    exam.mark(exam.rows()[2], "incorrect")
    probabilities = column(exam, "probability")
    assert probabilities[1] > probabilities[4] > probabilities[3]
    assert column(exam, "verdict")[:4] == ["correct", "correct", "incorrect", "incorrect"]


@pytest.mark.parametrize("others", [0, 3])
def test_a_probability_never_rests_on_its_own_mark_or_an_identical_answers(others):
    exam = exam_of(*ANSWERS, ANSWERS[0] + "。")
    exam.mark(exam.rows()[1 : 1 + others], "correct")
    before = column(exam, "probability")[0]
    for verdict in ("correct", "incorrect"):
        exam.mark(exam.rows()[0], verdict)
        assert column(exam, "probability")[::5] == pytest.approx([before, before])


def test_agreement_compares_marks_with_the_verdicts_that_would_have_been_given():
    logits = dict(zip(ANSWERS, [3, -1, 1, -2, -3], strict=True))
    exam = exam_of(*ANSWERS, KEY, "", logits=logits, ignore_marks=True, 正誤=[*"○○××", "", *"○×"])
    agreement = exam.agreement()
    assert (agreement.marks, agreement.is_hard_sample) == (6, False)
    assert agreement.curve.auc == pytest.approx(8 / 9)
    assert agreement.confusion(0.5) == (2, 1, 2, 1)
    assert agreement.confusion(agreement.best_accuracy_threshold()).accuracy == pytest.approx(5 / 6)
    assert agreement.confusion(agreement.threshold_for_false_pass_rate(0)).false_pass == 0


def test_suggested_thresholds_allow_for_the_verdicts_that_no_threshold_moves():
    def agreement(*terms):
        sentences = [f"{at}|q1|{KEY}|{ANSWERS[at]}|{mark}" for at, mark in enumerate("○×○××")]
        rows = [f"{at}|q2|光合成|{term}" for at, term in enumerate(terms)]
        reading = reading_of(*sentences, *rows, header="生徒ID|問題ID|模範解答|解答|正誤")
        scorer = FakeScorer(dict(zip(ANSWERS, [3, 2, 1, -2, -3], strict=True)))
        return Exam.from_reading(reading, scorer, ignore_marks=True).agreement()

    synonyms = agreement(*["炭酸同化|○"] * 9)
    assert synonyms.confusion(synonyms.best_accuracy_threshold()) == (2, 1, 2, 9)
    overruled = agreement("光合成|×")
    assert overruled.confusion(overruled.threshold_for_false_pass_rate(0.25)) == (1, 1, 3, 1)
    assert overruled.confusion(overruled.threshold_for_false_pass_rate(0.5)) == (2, 2, 2, 0)


def test_marks_from_review_are_a_hard_sample_on_the_thresholds_own_scale():
    exam = exam_of(*ANSWERS)
    assert (exam.agreement().marks, exam.agreement().has_both_classes) == (0, False)
    exam.mark(exam.rows()[0], "correct")
    exam.mark(exam.rows()[2], "incorrect")
    agreement = exam.agreement()
    assert agreement.is_hard_sample
    assert list(agreement.probabilities) == column(exam, "probability")[:3:2]


def test_pages_hold_one_verdict_each_and_leave_out_what_is_confirmed():
    exam = exam_of(KEY, *ANSWERS, logits=dict(zip(ANSWERS, [3, 3, -3, -3, -3], strict=True)))
    exam.grade()
    pages = review.pages(exam.question("q"), size=2)
    verdicts = [[exam.groups("q")[position].verdict for position in page] for page in pages]
    assert verdicts == [["correct"] * 2, ["incorrect"] * 2, ["incorrect"]]


def test_near_identical_answers_with_different_marks_are_listed():
    exam = exam_of("水分がとんで塩だけ残る", "水分がとんで塩だけが残る", "温度が下がった", 正誤=[*"○××"])
    assert [(first.student, second.student) for first, second in exam.inconsistencies()] == [("s1", "s2")]


def test_an_explanation_has_shared_and_lacking_words_and_the_nearest_mark():
    exam = exam_of("水がじょうはつするから", "水がじょうはつしたから", "温度が下がった", 正誤=["", "○", "×"])
    explanation = exam.explain(exam.rows()[0])
    assert "水" in explanation.shared
    assert {"食塩", "結晶"} <= set(explanation.lacking)
    assert explanation.nearest_marked.student == "s2"


def test_a_helping_verb_is_no_lacking_word():
    exam = exam_of("休んだ", key="働いてきたのに、なくしてしまったから。")
    assert exam.explain(exam.rows()[0]).lacking == ["働く", "なくす"]


def test_a_spot_check_that_finds_errors_raises_the_estimate():
    answers = [f"答案{chr(0x4E00 + 7 * number)}" for number in range(80)]
    estimates = {}
    for verdict in ("correct", "incorrect"):
        exam = exam_of(*answers, logits=dict.fromkeys(answers, 3))
        drawn = exam.start_spot_check(seed=1)
        assert exam.start_spot_check(seed=2) == drawn
        exam.mark(drawn, "correct")
        exam.mark(drawn[:4], verdict)
        assert sum(wrong for _, wrong in exam.spot_check_outcomes()) == (4 if verdict == "incorrect" else 0)
        estimates[verdict] = exam.estimate_errors()
    assert estimates["incorrect"].expected > estimates["correct"].expected
    exam.confirm(exam.groups("q"))
    assert np.array_equal(exam.estimate_errors(), [0, 0, 0])
