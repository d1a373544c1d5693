from hypothesis import given, settings
from hypothesis import strategies as st

from marutsuke.grading.rules import (
    Condition,
    Kind,
    Rule,
    format_conditions,
    identity,
    judge,
    parse_conditions,
    parse_key,
    suggest_conditions,
)
from marutsuke.grading.rules.text import fold, tidy

PIECES = [
    *"()（）[]「」/／、,・→ 。.?!-+=^²⁻√:~×※\n0123１①½十万〇アイウあ゛ｶﾞxAm㎝光の",
    *(
        "cm",
        "km/h",
        "別解",
        "（例）",
        "または",
        "も可",
        "字以内",
        "指定語句:",
        "文末:",
        "順不同",
        "完答",
        "漢字指定",
    ),
    *("抜き出し", "(-1点)", "(2点)", "です", "から", "徳川家康", "分の", "明治", "年", "the "),
]
notation = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)
texts = notation | st.text(max_size=30)
kinds = st.sampled_from([None, *Kind])


@settings(max_examples=300)
@given(texts)
def test_normalising_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)
    assert tidy(tidy(text)) == tidy(text)


@settings(max_examples=400)
@given(texts, texts, texts, kinds, texts)
def test_any_text_can_be_parsed_described_and_judged(key, other, conditions, kind, answer):
    parsed = parse_key(key, [other], conditions, kind, elements=other)
    assert parsed.describe()
    suggest_conditions(conditions)
    ruling = judge(parsed, answer)
    assert not (ruling.certain and (ruling.needs_review or ruling.verdict is None))
    assert str(ruling.reason) or ruling.verdict is None


@settings(max_examples=200)
@given(notation, kinds)
def test_every_accepted_spelling_is_right(key, kind):
    parsed = parse_key(key, kind=kind)
    if not parsed.conditions:
        assert all(judge(parsed, spelling).is_right for spelling in parsed.references)


@settings(max_examples=200)
@given(
    notation,
    st.sampled_from(["", "3字以内", "2語以上", "抜き出し"]),
    kinds,
    notation,
    st.sampled_from("。 ."),
)
def test_answers_with_one_identity_get_one_ruling(key, conditions, kind, answer, extra):
    parsed = parse_key(key, conditions=conditions, kind=kind)
    for variant in (answer + extra, fold(answer), tidy(answer)):
        if identity(variant, parsed) == identity(answer, parsed):
            assert judge(parsed, variant) == judge(parsed, answer)


@given(st.integers(-9999, 9999), st.integers(-9999, 9999), st.sampled_from(["", "cm", "円", "km/h"]))
def test_whole_numbers_are_right_only_when_equal(key, answer, unit):
    ruling = judge(parse_key(f"{key:,}{unit}"), f"{answer} {unit}")
    assert (ruling.verdict, ruling.certain) == ("correct" if key == answer else "incorrect", True)


@given(
    st.lists(st.sampled_from(["蒸発", "20字", "完答", "carbon dioxide", "A・B"]), min_size=1, unique=True),
    st.integers(1, 999),
    st.sampled_from([None, 0.5, 1.0, 2.0]),
)
def test_written_conditions_read_back_the_same(words, limit, deduction):
    conditions = (
        Condition(Rule.WORDS, words=tuple(words), deduction=deduction),
        Condition(Rule.AT_MOST, limit, deduction=deduction),
        Condition(Rule.ENDING, words=("から",), deduction=deduction),
    )
    assert parse_conditions(format_conditions(conditions)) == (conditions, ())
