"""Judging algebra. Another value is wrong; the same value in another form is the teacher's call."""

import cmath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from marutsuke.grading.rules.ruling import RIGHT, Ruling, doubt, wrong
from marutsuke.grading.rules.text import JAPANESE, LOWER, RAISED, has

_LONGEST = 120
_TRIALS = 3
_RELATION = re.compile("([=<>≦≧≠])")
_TOKEN = re.compile(r"\d+(?:\.\d+)?|\S")
_CHARACTERS = re.compile(rf"[-+*/×÷·・^√±!|.,:=<>≦≧≠(){{}}\dA-Za-zα-ω°∠△≡∽⊥ {RAISED}]+")
_UNIT = re.compile(r"(?:(?<=.)[ck]m|(?<=[π)])m|(?<=√\d)m)[²³23]?$")
_FUNCTION = re.compile("sin|cos|tan|log|ln|lim|exp")
_SAME_SIGN = str.maketrans({"*": "×", "·": "×", "・": "×", "、": ",", "{": "(", "}": ")", " ": ""})
_SAME_WORD = {"<=": "≦", ">=": "≧", "ルート": "√", "sqrt": "√", "パイ": "π", "ー": "-"}


def is_expression(text: str) -> bool:
    """Maths, and not a word with a hyphen, an ion or a chemical equation."""
    if not _CHARACTERS.fullmatch(text) or not has(r"\dA-Za-zα-ω", text):
        return False
    text = _FUNCTION.sub("√", text)
    # Algebra writes its letters in alphabetical order (abc); words (x-ray) seldom do.
    has_word = any(list(run) != sorted(run) for run in re.findall("[a-z]{3,}", text))
    if has_word or re.search(r"[a-z] [a-z]|[-+⁺⁻]$", text):
        return False
    if has("=<>≦≧≠√π∠△", text):
        return True
    if re.fullmatch(r"\d+(?:st|nd|rd|th)", text):
        return False
    has_structure = has(f"-+*/×÷^{RAISED}", text) or re.fullmatch(r"[\d.]+[a-z]{1,3}|[a-z]?\(.+,.+\)", text)
    return bool(has_structure) and not has("A-Z", text)


def compare_expressions(key: str, answer: str) -> Ruling:
    key, answer = _standard(key), _standard(answer).removeprefix("=")
    if key == answer:
        return RIGHT
    if unit := _UNIT.search(key):
        return _compare_with_unit(key[: unit.start()], unit[0], answer)
    if key.lower() == answer.lower():
        return doubt("case")
    if key.translate(LOWER) == answer.translate(LOWER):  # x2 for x²
        return doubt("spelling")
    if (
        len(answer) > _LONGEST
        or len(key) > _LONGEST
        or has(JAPANESE, answer)
        or _FUNCTION.search(key + answer)
    ):
        return doubt("unreadable")
    # 1/2x is typed both for half of x and for 1/(2x).
    readings = list(product(_readings(key), _readings(answer)))
    if any(_agree(*pair, is_relation=bool(_RELATION.search(key))) for pair in readings):
        return doubt("other-form", likely=_terms(key) == _terms(answer))
    # xy=6 is y=6/x, so two relations are told apart only where they share a left side.
    ours, theirs = _RELATION.split(key), _RELATION.split(answer)
    comparable = len(ours) == len(theirs) and (len(ours) == 1 or (len(ours) == 3 and ours[0] == theirs[0]))
    if readings and comparable and not re.search(r"\d\.\d|[A-Z]", key + answer):  # 1.41 may be √2 rounded
        return wrong("other-number")
    return doubt("unreadable")


def _compare_with_unit(key: str, unit: str, answer: str) -> Ruling:
    """12πcm², whose unit is no algebra."""
    given = _UNIT.search(answer)
    ruling = compare_expressions(key, answer[: given.start()] if given else answer)
    if given and given[0].translate(LOWER) != unit.translate(LOWER):
        return doubt("other-unit" if ruling.is_right else "other-number")
    return doubt("no-unit") if ruling.is_right and not given else ruling


def _standard(text: str) -> str:
    for word, sign in _SAME_WORD.items():
        text = text.replace(word, sign)
    return re.sub(r"√\((\d+|[a-z])\)", r"√\1", text.translate(_SAME_SIGN))


def _terms(text: str) -> list[str]:
    """The terms of a sum or the factors of a product, whose order does not matter."""
    left, equals, right = text.rpartition("=")
    is_product = re.fullmatch(r"(?:\([^()]+\)){2,}", right)
    terms = re.split(r"(?=\()" if is_product else "(?=[-+])", right)
    return [left + equals, *sorted(term.lstrip("+") for term in terms if term)]


def _agree(ours: list[complex], theirs: list[complex], is_relation: bool) -> bool:
    # An equation is the same one when multiplied through.
    scale = ours[0] / theirs[0] if is_relation and theirs[0] and ours[0] else 1
    return all(cmath.isclose(a, b * scale, abs_tol=1e-12) for a, b in zip(ours, theirs, strict=True))


def _readings(text: str) -> Iterator[list[complex]]:
    """Its values at a few points; for a relation, one side less the other."""
    text = re.sub(f"[{RAISED}]+", lambda power: f"^({power[0].translate(LOWER)})", text)
    left, *rest = _RELATION.split(text)
    if len(rest) == 2:
        left = f"({left})-({rest[1]})"
    if len(rest) <= 2:
        for tight in (False, True):
            with suppress(ValueError, ArithmeticError):
                yield [_Evaluator(left, trial, tight).value() for trial in range(_TRIALS)]


class _Evaluator:
    """Recursive descent over school algebra. Raises ValueError on anything else."""

    def __init__(self, text: str, trial: int, tight: bool) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(text))]
        self._trial = trial
        self._tight = tight  # whether 2x binds more tightly than /

    def value(self) -> complex:
        value = self._sum()
        if self._tokens != [""] or not cmath.isfinite(value):
            raise ValueError
        return value

    def _take(self, *signs: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in signs else ""

    def _factor_follows(self) -> bool:
        return self._tokens[-1] in ("(", "√") or self._tokens[-1][:1].isalnum()

    def _sum(self) -> complex:
        value = self._product()
        while self._tokens[-1] in ("+", "-"):
            value += self._product()
        return value

    def _product(self) -> complex:
        value = self._power()
        while (sign := self._take("×", "/", "÷")) or self._factor_follows():
            factor = self._power()
            while self._tight and self._factor_follows():
                factor *= self._power()
            value = value / factor if sign in ("/", "÷") else value * factor
        return value

    def _power(self) -> complex:
        if sign := self._take("+", "-"):
            return self._power() * (-1 if sign == "-" else 1)
        value = self._atom()
        return value ** self._power() if self._take("^") else value

    def _atom(self) -> complex:
        if self._take("√"):
            return cmath.sqrt(self._atom() + 0j)
        if self._take("("):
            value = self._sum()
            if not self._take(")"):
                raise ValueError
            return value
        if not self._tokens[-1][:1].isalnum():
            raise ValueError
        token = self._tokens.pop()
        if token[0].isdigit():
            return float(token)
        # Each letter gets values that bear no simple relation to another's.
        return {"π": cmath.pi, "i": 1j}.get(token) or 2 + cmath.sin(ord(token) ** 2 * (self._trial + 1.37))
