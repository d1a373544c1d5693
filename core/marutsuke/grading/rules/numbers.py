"""Judging numbers, ratios and ranges."""

import re
from fractions import Fraction

from marutsuke.grading.rules.quantities import Amount, Quantity, is_quantity, read_quantity
from marutsuke.grading.rules.ruling import RIGHT, Ruling, closeness, doubt, wrong
from marutsuke.grading.rules.units import count_alike

_RATIO = re.compile("[:対]")
_RANGE = re.compile("~|から")
_ABOUT = Fraction(1, 10)  # how far from 約100 an answer is still worth a look
_CONVERTIBLE = ({"celsius", "kelvin"}, {"months", "time"}, {"yen", "dollar"})
_UNIT_STEPS = (10, 12, 24, 60, 100, 1000, 3600, 10**4, 10**6)
_FACTORS = {Fraction(size) ** way for size in _UNIT_STEPS for way in (1, -1)}


def is_number(text: str) -> bool:
    sides = (_RATIO if _RATIO.search(text) else _RANGE).split(text)
    return len(sides) <= 4 and all(map(is_quantity, sides))


def compare_numbers(key: str, answer: str) -> Ruling:
    if _RATIO.search(key):
        return _compare_ratios(key, answer)
    if _RANGE.search(key):
        return _compare_ranges(key, answer)
    wanted, given = read_quantity(key), read_quantity(answer)
    if wanted and given:
        return _compare_quantities(wanted, given)
    if wanted and (result := read_quantity(answer.rpartition("=")[2])):
        return doubt("in-sentence" if _compare_quantities(wanted, result).is_right else "other-number")
    return doubt("unreadable")


def _compare_ratios(key: str, answer: str) -> Ruling:
    wanted, given = _RATIO.split(key), _RATIO.split(answer)
    if len(wanted) != len(given) or not all(map(read_quantity, wanted + given)):
        return doubt("unreadable")
    if all(compare_numbers(*pair).is_right for pair in zip(wanted, given, strict=True)):
        return RIGHT
    ours, theirs = _leading_values(wanted), _leading_values(given)
    in_proportion = all(a * theirs[0] == b * ours[0] for a, b in zip(ours, theirs, strict=True))
    return doubt("other-form") if in_proportion else wrong("other-number")


def _compare_ranges(key: str, answer: str) -> Ruling:
    wanted, given = _range_ends(key), _range_ends(answer.removesuffix("まで"))
    if len(wanted) == len(given) == 2:
        return min(map(_compare_quantities, wanted, given), key=closeness)
    if len(wanted) == 2 and len(given) == 1:
        low, high = sorted(end.amounts[0].value for end in wanted)
        # 9.7~9.9 may be a tolerance, or the range that was asked for.
        return doubt("in-range" if low <= given[0].amounts[0].value <= high else "other-number")
    return doubt("unreadable")


def _leading_values(texts: list[str]) -> list[Fraction]:
    return [quantity.amounts[0].value for text in texts if (quantity := read_quantity(text))]


def _range_ends(text: str) -> list[Quantity]:
    texts = _RANGE.split(text)
    ends = [end for text in texts if (end := read_quantity(text))]
    if len(ends) == 2 and not ends[0].amounts[0].unit.symbol:  # 3~5cm
        ends[0] = ends[0]._replace(amounts=(ends[0].amounts[0]._replace(unit=ends[1].amounts[0].unit),))
    return ends if len(ends) == len(texts) else []


def _compare_quantities(key: Quantity, answer: Quantity) -> Ruling:
    ruling = _compare_sizes(key, answer)
    differing = key.qualifiers ^ answer.qualifiers
    if "約" in key.qualifiers:
        differing -= {"約"}
    if ruling.reason.code == "converted" and not differing & {"紀元前", "±", "以上", "以下", "未満", "半"}:
        return ruling
    if differing & {"紀元前", "±"}:
        return wrong("other-number") if ruling.is_right or differing & {"±"} else doubt("qualifier")
    if differing:  # 午後3時 may be 15時, so even another number is not certainly wrong
        return doubt("qualifier", likely=ruling.is_right and differing <= {"第", "約"})
    if ruling.is_right and key.variable and key.variable != answer.variable:
        return doubt("qualifier", likely=not answer.variable)
    return ruling


def _compare_sizes(key: Quantity, answer: Quantity) -> Ruling:
    pairs = list(zip(key.amounts, answer.amounts, strict=False))
    same_shape = len(key.amounts) == len(answer.amounts)
    same_units = same_shape and all(ours.unit.symbol == theirs.unit.symbol for ours, theirs in pairs)
    if same_shape and all(ours.value == theirs.value for ours, theirs in pairs):
        if not same_units:
            return _compare_units(key, answer)
        if all(ours.written == theirs.written for ours, theirs in pairs):
            return RIGHT
        decimal = all(ours.step and theirs.step for ours, theirs in pairs)
        return doubt("figures", likely=True) if decimal else doubt("other-form")
    if key.total and key.total == answer.total:
        return doubt("converted", likely=all(a.unit.symbol for a in key.amounts + answer.amounts))
    if not same_shape:
        return wrong("other-number") if key.total and answer.total else doubt("unreadable")
    if len(pairs) == 1 and _is_near(*pairs[0], about="約" in key.qualifiers):
        return doubt("figures")
    if len(pairs) == 1 and _may_be_restated(*pairs[0]):
        return doubt("other-number")
    # 3π, 1ダース or 12キロ may be the same amount.
    units = [amount.unit for amount in key.amounts + answer.amounts]
    comparable = same_units or all(unit.measures or not unit.symbol for unit in units)
    unitless = all(a.has_known_unit for a in answer.amounts) and not (units[0].symbol and units[-1].symbol)
    return wrong("other-number") if comparable or unitless else doubt("other-number")


def _compare_units(key: Quantity, answer: Quantity) -> Ruling:
    ours, theirs = key.amounts[-1].unit, answer.amounts[-1].unit
    if not theirs.symbol or ours.symbol.startswith(theirs.symbol + "/"):
        return doubt("no-unit")
    if key.total and key.total == answer.total:
        return doubt("converted", likely=True)
    if {ours.measures, theirs.measures} == {"angle", "celsius"}:  # both are read 度
        return doubt("other-unit", likely=ours.measures == "celsius")
    if ours.measures and theirs.measures:
        return wrong("other-unit")
    if ours.symbol.lower() == theirs.symbol.lower():
        return doubt("case")
    adds_counter = answer.amounts[-1].has_known_unit and not ours.symbol and not theirs.measures
    return doubt("other-unit", likely=adds_counter or count_alike(ours, theirs))


def _may_be_restated(key: Amount, answer: Amount) -> bool:
    """Whether another number could still name the same thing, given what only the question says."""
    ours, theirs = key.unit, answer.unit
    if {ours.measures, theirs.measures} in _CONVERTIBLE:
        return True
    if ours.symbol == theirs.symbol == "時":
        return abs(key.value - answer.value) == 12
    if ours.symbol == theirs.symbol == "年":
        return key.value % 100 == answer.value
    # The answer sheet may print the unit: 150 (cm), answered 1.5m.
    return bool(not ours.symbol and theirs.measures and answer.value) and key.value / answer.value in _FACTORS


def _is_near(key: Amount, answer: Amount, about: bool) -> bool:
    """Whether one could be the other rounded or cut short. 1 is not 1/2 rounded, nor 1600 1601."""
    if key.unit.measures and key.unit.measures == answer.unit.measures:  # 約7割 and 71%
        scale = answer.unit.size / key.unit.size
        answer = answer._replace(value=answer.value * scale, step=answer.step * scale)
    gap = abs(key.value - answer.value)
    if about and gap <= abs(key.value) * _ABOUT:
        return True
    rough = key if key.step > answer.step else answer
    has_figures = "." in rough.written or abs(rough.value) >= 10
    return key.step != answer.step and has_figures and gap < rough.step
