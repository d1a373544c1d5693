import pytest

from marutsuke.grading.rules import (
    format_conditions,
    judge,
    parse_conditions,
    parse_elements,
    parse_key,
    suggest_conditions,
)
from training.drills import read_corpus, read_graded_csv


def test_a_sentence_reaches_the_model_as_typed_without_its_notation():
    assert parse_key("Black absorbs more heat (or light).").references == (
        "Black absorbs more heat (or light).",
    )
    key = parse_key("（例1）水が蒸発するから。（例2）水が気体になるから。", ["水がなくなるため"])
    assert key.references == ("水が蒸発するから。", "水が気体になるから。", "水がなくなるため")


def test_alternatives_keep_the_kind_and_may_be_listed_in_one_cell():
    key = parse_key("聖徳太子", ["厩戸皇子、厩戸王", "推古天皇を助けた人"])
    assert key.kind == "term"
    assert all(judge(key, answer).is_right for answer in ("厩戸王", "推古天皇を助けた人"))


def test_a_kind_is_named_as_a_key_sheet_would_and_an_unknown_word_leaves_it_inferred():
    assert [parse_key("光合成", kind=word).kind for word in ("記述", "Sentence", "謎")] == [
        "sentence"
    ] * 2 + ["term"]


def test_description_shows_spellings_penalties_and_what_is_not_checked():
    key = parse_key("（例）ヨウ素（溶）液", conditions="3字以内(-2点) ていねいに")
    assert key.describe().splitlines()[1:] == [
        "Accepted: 「ヨウ素液」「ヨウ素溶液」",
        "Condition: At most 3 characters (else −2 pt)",
        "Not checked, because it was not understood: ていねいに",
        "The key itself breaks a condition: At most 3 characters",
    ]


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ("２０字以内", "20字以内"),
        ("字数：二十字以上三十字以内", "20字以上; 30字以内"),
        ("20〜30文字（1点減点）", "20字以上(-1点); 30字以内(-1点)"),
        ("20字以内 -2点、文末：から ×", "20字以内(-2点); 文末:から(×)"),
        ("30字以内（句読点を除く）", "30字以内(句読点を除く)"),
        ("指定語句：蒸発、結晶 40字以内", "指定語句:蒸発,結晶; 40字以内"),
        ("指定語句「蒸発」「結晶」、文末「〜から。」", "指定語句:蒸発,結晶; 文末:から"),
        ("指定語句:かな,漢字", "指定語句:かな,「漢字」"),
        ("指定語句:蒸発 結晶 漢字指定", "指定語句:蒸発,結晶; 漢字指定"),
        ("文末:から／ため\n順不同・完答", "文末:から,ため; 順不同; 完答"),
        ("「〜から。」で終わる、「水」「氷」を使うこと（-1点）", "文末:から; 指定語句:水,氷(-1点)"),
        ("文末は「から」か「ため」", "文末:から,ため"),
        ("最低10字、最大20字", "10字以上; 20字以内"),
        ("20字以内で書く", "20字以内"),
        ("漢字二字", "漢字指定; 2字ちょうど"),
        ("抜き出し(減点2)", "抜き出し(-2点)"),
    ],
)
def test_conditions_are_read_and_written_back(text, understood):
    conditions, unread = parse_conditions(text)
    assert (format_conditions(conditions), unread) == (understood, ())
    assert parse_conditions(understood) == (conditions, ())


@pytest.mark.parametrize(
    ("question", "offered"),
    [
        ("理由を「蒸発」「結晶」という語を使って、三十字以内で書きなさい。", "30字以内; 指定語句:蒸発,結晶"),
        ("本文中から五字で抜き出しなさい。", "5字ちょうど; 抜き出し"),
        ("二十字で探し、初めの五字を書き抜きなさい。", "5字ちょうど; 抜き出し"),
        ("「〜から。」の形で答えなさい。", "文末:から"),
        ("人物名を漢字四字で答えなさい。", "4字ちょうど; 漢字指定"),
        ("ア〜エからすべて選びなさい。", "順不同; 完答"),
        ("地租改正を説明しなさい。（指定語句：年貢、地価）", "指定語句:年貢,地価"),
        ("次の語句を使って説明しなさい。〔 年貢　地価 〕", "指定語句:年貢,地価"),
        ("この詩がひらがなで書かれているのはなぜか。", ""),
        ("「水」という語を使わずに説明しなさい。", ""),
        ("十字軍の目的は何か。", ""),
    ],
)
def test_conditions_are_offered_from_the_question(question, offered):
    assert format_conditions(suggest_conditions(question)) == offered


@pytest.mark.parametrize(
    "text",
    [
        "水が蒸発する（2点）\n結晶が残る",
        "水が蒸発する(2点)、結晶が残る(1点)",
        "水が蒸発する:2; 結晶が残る:1",
        "①水が蒸発する…2点 ②結晶が残る…1点",
        "水が蒸発する 2点／結晶が残る 1点",
        "・水が蒸発する（２）\n・結晶が残る（１）",
        "【2点】水が蒸発する\n【1点】結晶が残る",
    ],
)
def test_elements_with_points(text):
    assert parse_elements(text) == (("水が蒸発する", 2), ("結晶が残る", 1))


def test_numbers_inside_an_element_are_not_its_points():
    assert parse_elements("比が2:3\n2点を通る直線") == (("比が2:3", 1), ("2点を通る直線", 1))


def certain_and_wrong(drills):
    keys = ((parse_key(drill.key, drill.alternatives), drill.answers) for drill in drills)
    rulings = ((judge(key, answer.text), answer) for key, answers in keys for answer in answers)
    return [answer for ruling, answer in rulings if ruling.certain and ruling.is_right != answer.correct]


def test_no_rule_is_certain_and_wrong_on_the_corpus():
    assert certain_and_wrong(read_corpus()) == []


def test_real_pupils_sentences_are_left_to_the_model(public_data):
    drills = [
        drill for path in public_data.glob("semeval2013/*_train.csv") for drill in read_graded_csv(path)
    ]
    assert {parse_key(drill.key, drill.alternatives).kind for drill in drills} == {"sentence"}
    assert certain_and_wrong(drills) == []
