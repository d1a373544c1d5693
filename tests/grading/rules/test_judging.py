from pathlib import Path

import pytest

from marutsuke.grading.rules import identity, judge, parse_key

CASES = Path(__file__).parents[2] / "cases"


def lines_of(name):
    lines = (CASES / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def outcome(ruling):
    if ruling.needs_review:
        return "?"
    if ruling.deduction:
        return "△"
    if ruling.verdict and not ruling.certain:
        return {"correct": "+"}[ruling.verdict]
    return {"correct": "○", "incorrect": "×", None: "M"}[ruling.verdict]


@pytest.mark.parametrize("line", lines_of("answers.txt"), ids=lambda _: "line")
def test_each_kind_of_answer(line):
    head, answers = line.split(" ‖ ")
    key, _, conditions = head.partition(" @ ")
    parsed = parse_key(key.replace("_", " "), conditions=conditions)
    for case in answers.split():
        ruling = judge(parsed, case[1:].replace("_", " "))
        assert outcome(ruling) + case[1:] == case, ruling
        assert bool(str(ruling.reason)) == (case[0] != "M")


@pytest.mark.parametrize("line", lines_of("kinds.txt"))
def test_kind_is_inferred(line):
    kind, keys = line.split(" ‖ ")
    assert [key for key in keys.split() if parse_key(key.replace("_", " ")).kind != kind] == []


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("Na", "NA"),
        ("1/4", "=1+2"),
        ("徳川家康", "徳川家康の孫は徳川家光です"),
        ("1/4", "0.25"),
        ("12cm", "12"),
        ("源頼朝", "源義経です。源頼朝です。"),
        ("源頼朝", "源頼朝！源義経！"),
        ("源頼朝", "1.源義経 2.源頼朝"),
        ("源頼朝", "源義経＋源頼朝"),
        ("源頼朝", "源義経とか源頼朝"),
        ("源頼朝", "源義経か、源頼朝"),
        ("源頼朝", "源義経それとも源頼朝"),
        ("酸素", "ちっそと酸素"),
        ("おしべ", "めしべかおしべ"),
        ("おしべ", "めしべ、おしべ"),
        ("応仁の乱", "壬申の乱、応仁の乱"),
        ("ミトコンドリア", "葉緑体 ミトコンドリア"),
        ("5", "√5"),
    ],
)
def test_a_doubtful_miss_is_marked_wrong_meanwhile_and_keeps_a_probability(key, answer):
    ruling = judge(parse_key(key), answer)
    assert (ruling.verdict, ruling.certain) == ("incorrect", False)


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("キャンベラ", "首都はキャンベラに置かれている", "オーストラリアの首都はシドニーです。"),
        ("キャンベラ", "計画都市のキャンベラです。", "キャンベラではなくシドニーです。"),
        ("キャンベラ", "きゃんべら", "キャンベラかパース"),
        ("炭素", "ダイヤモンドは炭素からできている。", "ダイヤモンドは二酸化炭素からできている。"),
        ("ピカソ", "パブロ・ピカソ", "ゴッホ、モネ、ピカソのどれか"),
        ("1789年", "1789年、パリで革命が起きた。", "1789年、1798年のどちらかです。"),
        ("徳川家康", "家康", "徳川家光"),
        ("徳川家康", "徳川家康が幕府を開いた。", "徳川家康の孫が幕府を開いた。"),
        ("フランシスコ・ザビエル", "ザビエルが日本に伝えました。", "フロイスが日本に伝えました。"),
        ("3776メートル", "最高地点で３，７７６ｍある。", "最高地点で13776メートルある。"),
        ("となりのトトロ。", "宮崎駿監督の「となりのトトロ」です。", "宮崎駿監督の「魔女の宅急便」です。"),
    ],
)
def test_for_a_short_key_the_wording_ranks_right_above_wrong_when_the_model_cannot(key, right, wrong):
    better, worse = (judge(parse_key(key), answer) for answer in (right, wrong))
    assert better.log_odds(0) > worse.log_odds(0)
    assert not (better.certain or worse.certain)


@pytest.mark.parametrize(
    "answer", ["鎌倉の将軍、源頼朝です", "はい、源頼朝です", "たしか源頼朝", "源頼朝です。幕府を開いた。"]
)
def test_words_beside_a_term_are_not_always_guesses(answer):
    assert judge(parse_key("源頼朝"), answer).verdict == "correct"


@pytest.mark.parametrize(
    ("key", "variant", "other"),
    [
        ("ギリシャ", "ギリシア", "ギニア"),
        ("ルーズベルト", "ローズヴェルト", "ルーズリーフ"),
        ("オーストラリア", "オ一ストラリア", "オーストリア"),
        ("カリウム", "力リウム", "カルシウム"),
        ("福澤諭吉", "福沢諭吉", "福沢輪吉"),
        ("織田信長", "織田信長（おだのぶなが）", "織田信長（ひでよし）"),
        ("ヨーロッパ連合（EU）", "EU", "EC"),
        ("聖徳太子（厩戸皇子）", "厩戸皇子", "厩戸"),
        ("（ナポレオン）法典〔フランス民法典〕", "フランス民法典", "ナポレオン"),
        ("3個", "3つ", "3本"),
        ("(x+2)(x-3)", "(x-3)(x+2)", "x²-x-6"),
        ("y=2x+1", "y=1+2x", "y-1=2x"),
    ],
)
def test_an_accepted_variant_counts_as_right_while_it_waits_for_review(key, variant, other):
    rulings = [judge(parse_key(key), answer) for answer in (variant, other)]
    assert [(each.verdict, each.needs_review) for each in rulings] == [("correct", True), ("incorrect", True)]


def test_deductions_add_up_and_every_reason_is_shown():
    key = parse_key("水が蒸発するから。", conditions="9字以内(-2点) 文末:から")
    ruling = judge(key, "水が蒸発してなくなること。")
    assert (ruling.verdict, ruling.deduction) == (None, 3)
    assert str(ruling.reason) == "Length 13: over the limit of 9. It does not end in 「から」."


def test_a_priced_term_in_kana_gets_part_marks():
    ruling = judge(parse_key("徳川家康", conditions="漢字指定(-1点)"), "とくがわいえやす")
    assert (ruling.verdict, ruling.deduction, ruling.needs_review) == ("correct", 1, True)


def test_the_teachers_kind_wins():
    assert judge(parse_key("光合成", kind="sentence"), "呼吸").verdict is None
    assert judge(parse_key("ア、ウ", kind="order"), "ウ、ア").verdict == "incorrect"
    assert judge(parse_key("ウ、ア", kind="set"), "ア、ウ").is_right


def test_identity_folds_only_what_cannot_change_a_mark():
    free, limited = parse_key("水が蒸発するから。"), parse_key("水が蒸発するから。", conditions="9字以内")
    assert identity("水が 蒸発したからだ。", free) == identity("水が蒸発したからだ", free)
    assert identity("水が蒸発したからだ。", limited) != identity("水が蒸発したからだ", limited)
    assert identity("ＢＴＢ ", free) == identity("BTB", free)
    for pair in [("10²", "102"), ("Co", "CO"), ("①②", "12"), ("1 1/2", "11/2"), ("5!", "5"), ("。", "")]:
        assert identity(pair[0], free) != identity(pair[1], free)
