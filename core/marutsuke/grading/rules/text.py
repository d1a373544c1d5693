"""Spelling differences that never matter, folded away without touching those that do."""

import re
import unicodedata
from decimal import Decimal

from kanjize import kanji2number

KANJI = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f々〆〇"
HIRAGANA = "ぁ-ゖ"
KATAKANA = "ァ-ヺ"
JAPANESE = KANJI + HIRAGANA + KATAKANA
CIRCLED = "①-⑳❶-❿➀-➓"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿˣ"
_LOWERED = "0123456789+-()nx"
RAISE = str.maketrans(_LOWERED, RAISED)
LOWER = str.maketrans(RAISED, _LOWERED)
KANJI_DIGITS = "〇零一二三四五六七八九"
NUMERAL = re.compile(rf"\d{{1,20}}\.\d{{1,20}}[千万億兆]|[\d{KANJI_DIGITS}十百千万億兆]+")

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("−‐‑‒–—―", "-")
    | dict.fromkeys("’‘´", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("⇒⇨➡➔➜➝➞⟶⮕▶", "→")
    | {"〜": "~", "⁄": "/", "≤": "≦", "≥": "≧", "º": "°", "˚": "°"}
)
# NFKC would turn 10² into 102, ①② into 12, 1½ into 11/2 and ㎠ into cm2.
_FOLDABLE = re.compile(f"[^{RAISED}{CIRCLED}]+")
_VULGAR_AFTER_DIGIT = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_TYPED_DEGREE = re.compile(r"(?<=\d)[゜ﾟ]")
_POWER_UNIT = re.compile("[㎟-㎦㎨]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u2060\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
_CARET = re.compile(r"\^(?:[({]([-+]?\d{1,9})[)}]|([-+]?\d{1,9}(?![\d.])|[nx]))")
_IDLE_SPACE = re.compile(r"(?<![A-Za-z\d]) | (?![A-Za-z\d])|(?<=\d) (?=[A-Za-z])|(?<=[A-Za-z]) (?=\d)")
_QUOTED = re.compile(r'「([^「」]+)」|『([^『』]+)』|"([^"]+)"|【([^【】]+)】')


def fold(text: str) -> str:
    """One width, one minus sign, single spaces, and exponents raised."""
    text = _VULGAR_AFTER_DIGIT.sub(" ", _INVISIBLE.sub("", text)).translate(_LOOK_ALIKES)
    text = _TYPED_DEGREE.sub("°", text)
    text = _POWER_UNIT.sub(lambda unit: re.sub(r"\d", r"^\g<0>", flatten(unit[0])), text)
    text = _FOLDABLE.sub(lambda run: flatten(run[0]), text).translate(_LOOK_ALIKES)
    text = " ".join(text.replace("∕", "/").split())
    return _raise_exponents(text)


def tidy(text: str) -> str:
    """Folded, with no final full stop, and a space only where it parts two words or two numbers."""
    text = _raise_exponents(_join_voicing_marks(_IDLE_SPACE.sub("", fold(text))))
    if re.search(r"\d\.\.\.$", text):  # 0.333... is not 0.333
        return text
    return text.rstrip("。.、,") or text


def bare(text: str) -> str:
    """Tidy text without the quotation marks round it or a final ! or ?."""
    if not re.search(r"(?:\d|\))!$|^[a-z]!$", text):  # a factorial
        text = text.rstrip("!?。") or text
    quoted = _QUOTED.fullmatch(text)
    return tidy(quoted[quoted.lastindex or 0]) if quoted else text


def flatten(text: str) -> str:
    """Plain NFKC, which also lowers exponents."""
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def _join_voicing_marks(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def length(text: str) -> int:
    """Characters as exams count them: punctuation and small kana are one each, spaces none."""
    text = re.sub("[ｦ-ﾟ]+", lambda run: flatten(run[0]), _INVISIBLE.sub("", text))
    return len(_join_voicing_marks("".join(text.split())))


def arabic(text: str) -> str:
    """Every kanji numeral in digits. Blind to names: 四国 becomes 4国."""
    return NUMERAL.sub(lambda numeral: _digits(numeral[0]), text)


def has(characters: str, text: str) -> bool:
    """Whether the text holds one of a regular expression's class of characters."""
    return re.search(f"[{characters}]", text) is not None


def _digits(numeral: str) -> str:
    if numeral.isdecimal() or len(numeral) > 42:
        return numeral
    if "." in numeral:
        return f"{(Decimal(numeral[:-1]) * kanji2number('1' + numeral[-1])).normalize():f}"
    try:
        return str(kanji2number(numeral))
    except ValueError:
        return numeral


def _raise_exponents(text: str) -> str:
    return _CARET.sub(lambda power: (power[1] or power[2]).translate(RAISE), text)
