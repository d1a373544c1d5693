"""Reading a number with its unit: 1,200円, 2分の1, 3.0×10⁸m/s, 1時間30分, 紀元前221年."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from marutsuke.grading.rules.text import KANJI, KANJI_DIGITS, LOWER, RAISE, arabic, flatten
from marutsuke.grading.rules.units import Unit, read_unit

_LONGEST = 80
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_SPEEDS = {"時速": "/h", "毎時": "/h", "分速": "/min", "毎分": "/min", "秒速": "/s", "毎秒": "/s"}
_SAME_QUALIFIER = {"西暦": "", "前": "紀元前", "BC": "紀元前", "B.C.": "紀元前", "マグニチュード": "M"}
_SAME_QUALIFIER |= dict.fromkeys(["およそ", "ごろ", "頃", "くらい", "ぐらい", "程度"], "約")
_BEFORE = re.compile(
    rf"(?:(?P<variable>[A-Za-zα-ω]|∠[A-Za-z]{{1,3}}|[A-Z]{{2}})?=)?(?P<about>約|およそ)?"
    rf"(?P<word>{'|'.join([*_ERAS, *_SPEEDS])}|西暦|紀元前|前|B\.C\.|BC|午前|午後|[北南]緯|[東西]経"
    r"|震度|マグニチュード|pH=?|第|[¥$])?"
)
_AFTER = re.compile("(?:以上|以下|未満|以内|ごろ|頃|くらい|ぐらい|程度|前半|後半|初め|末|半|目|弱|強)$")
_EXPONENT = "⁻?[⁰¹²³⁴-⁹]{1,2}"
_NUMBER = re.compile(
    r"(?:(?P<whole>\d+)[と ])?(?P<above>\d+)/(?P<below>\d+)"
    rf"|(?P<digits>\d+(?:\.\d+)?|\.\d+)(?:[×x*]10(?P<tens>{_EXPONENT})|(?P<power>{_EXPONENT}))?"
)
_GROUPED = re.compile(r"(?<![\d.])(?<!\d[,、])\d{1,3}(?:[,、 ]\d{3})+(?![,、/]?\d)")
_UNIT = re.compile(r"(?:[^\d]|(?<=[ms])[23](?![\d.A-Za-z]))*")


class Amount(NamedTuple):
    value: Fraction
    written: str  # the same for 1,200 and 千二百, but not for 12 and 12.0
    step: Fraction  # the worth of its last digit; 0 for a fraction or a power, which is exact
    unit: Unit
    has_known_unit: bool


class Quantity(NamedTuple):
    amounts: tuple[Amount, ...]  # two for 1時間30分
    qualifiers: frozenset[str]  # 約, 午後, 以上, an era
    variable: str  # the x of x=3

    @property
    def total(self) -> tuple[str, Fraction] | None:
        """What it measures and how much, in base units; a Japanese year as a Western one."""
        first = self.amounts[0]
        if era := next(iter(self.qualifiers & _ERAS.keys()), None):
            return ("months", (first.value + _ERAS[era]) * 12) if len(self.amounts) == 1 else None
        measures = {amount.unit.measures if amount.unit.symbol else "share" for amount in self.amounts}
        if len(measures) > 1 or "" in measures:
            return None
        return measures.pop(), sum((amount.value * amount.unit.size for amount in self.amounts), Fraction())


@lru_cache(maxsize=4096)
def read_quantity(text: str) -> Quantity | None:
    """None where tidy text is not one quantity."""
    if len(text) > _LONGEST:
        return None
    text = _plain_digits(text)
    before, after = _BEFORE.match(text), _AFTER.search(text)
    assert before is not None  # every part of the pattern is optional
    body = text[before.end() : after.start() if after else None]
    word = (before["word"] or "").rstrip("=")
    if word in _SPEEDS or word in ("¥", "$"):
        body, word = body + _SPEEDS.get(word, word.replace("¥", "円")), ""
    sign = body[:1] if body.startswith(("-", "+", "±")) else ""
    amounts = _amounts(body[len(sign) :], sign)
    words = [before["about"], word, after and after[0], "±" if sign == "±" else ""]
    qualifiers = frozenset(_SAME_QUALIFIER.get(word, word) for word in words if word) - {""}
    return Quantity(amounts, qualifiers, before["variable"] or "") if amounts else None


def is_quantity(text: str) -> bool:
    """Whether a key is plainly a number. 四国 and 55年体制 are not."""
    quantity = read_quantity(text)
    if quantity is None:
        return False
    in_digits = re.search(r"\d", text) is not None
    units = [amount.unit.symbol for amount in quantity.amounts]
    is_idiom = re.fullmatch(f"[{KANJI_DIGITS}]{{2,3}}", text) or (
        len(units) > 1 and units[0] not in "年月時h"
    )
    if is_idiom and not in_digits:  # 七五三, 十人十色
        return False
    return all(
        amount.has_known_unit or (in_digits and re.fullmatch(f"[{KANJI}]", amount.unit.symbol))
        for amount in quantity.amounts
    )


def without_digit_grouping(text: str) -> str:
    return _GROUPED.sub(lambda number: re.sub("[,、 ]", "", number[0]), text)


def _plain_digits(text: str) -> str:
    if re.fullmatch(r"\([^()]+\)|[①-⑳]", text):
        text = flatten(text).strip("()")
    text = re.sub(r"(?<=\d)[(\[〔]([^\d()]+[23]?)[)\]〕]$", r"\1", text)
    text = re.sub(r"^-\(([\d./]+)\)$", r"-\1", without_digit_grouping(text))
    text = re.sub(r"(?<=\d)。(?=\d)", ".", text.replace("ゼロ", "0"))
    text = re.sub(f"(?<=[{KANJI_DIGITS}十])[・点](?=[{KANJI_DIGITS}])", ".", text)
    text = re.sub(r"(^|=)(?:ー|マイナス)", r"\1-", arabic(text.replace("元年", "1年")))
    text = re.sub(r"(\d+)分の(\d+)(?![\d拍])", r"\2/\1", text)
    return re.sub(r"(?<=\d)の(-?\d+)乗", lambda power: power[1].translate(RAISE), text)


def _amounts(text: str, sign: str) -> tuple[Amount, ...]:
    amounts: list[Amount] = []
    while text:
        number = _NUMBER.match(text)
        if number is None or (number["below"] and not int(number["below"])):
            return ()
        after = _UNIT.match(text, number.end())
        assert after is not None  # it matches the empty text
        name, text = after[0], text[after.end() :]
        unit = read_unit(name) if name else Unit("")
        if name == "分" and amounts and amounts[-1].unit.symbol == "割":
            unit = Unit("分", "share", Fraction(1, 100))
        if unit is None and (text or amounts or not re.fullmatch(r"[^\W\d]+(?:/[^\W\d]+)?", name)):
            return ()
        value, step = _value(number)
        if value is None:
            return ()
        written = sign + re.sub("[x*]", "×", number[0]).replace(" ", "と")
        amounts.append(
            Amount(-value if sign == "-" else value, written, step, unit or Unit(name), bool(unit))
        )
    return tuple(amounts)


def _value(number: re.Match[str]) -> tuple[Fraction | None, Fraction]:
    if number["below"]:
        return int(number["whole"] or 0) + Fraction(int(number["above"]), int(number["below"])), Fraction()
    value = Fraction(number["digits"])
    if number["power"]:
        return value ** int(number["power"].translate(LOWER)) if value else None, Fraction()
    scale = Fraction(10) ** int((number["tens"] or "0").translate(LOWER))
    return value * scale, scale / 10 ** len(number["digits"].partition(".")[2])
