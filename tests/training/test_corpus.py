import pytest

from training.drills import Drill, read_corpus
from training.nearness import near, near_evaluation


@pytest.fixture(scope="module")
def corpus():
    return read_corpus()


def test_every_question_has_a_key_and_both_kinds_of_answer(corpus):
    written = [drill for drill in corpus if not drill.source.startswith("semeval")]
    faulty = [d.question for d in written if not d.key or {a.correct for a in d.answers} != {True, False}]
    assert not faulty


def test_no_answer_is_both_right_and_wrong(corpus):
    faulty = [
        d.question for d in corpus if len({a[:2] for a in d.answers}) > len({a.text for a in d.answers})
    ]
    assert not faulty


def test_a_reworded_question_is_near_and_another_is_not(corpus):
    asked = Drill("", "石灰岩にうすい塩酸をかけるとどうなるか。", "二酸化炭素の泡が発生する。")
    reworded = Drill("", "石灰岩に塩酸をかけたときの様子を書きなさい。", "二酸化炭素の泡が出る。")
    unrelated = Drill("", "兄が黙ったのはなぜか。", "弟に負けてくやしかったから。")
    assert near([reworded, unrelated, *corpus[:200]], [asked])[:2] == [True, False]


def test_no_question_is_near_the_development_drills():
    assert not [drill.question for drill in near_evaluation()]


def test_no_question_is_near_the_real_pupils_unseen_questions(public_data):
    assert not [drill.question for drill in near_evaluation(public_data)]
