"""Judging the label of a choice: ア, ③, B, ○."""

import re

import jaconv

from marutsuke.grading.rules.ruling import RIGHT, Ruling, doubt, wrong
from marutsuke.grading.rules.text import CIRCLED, flatten

_KANA = "アイウエオカキクケコサシスセソタチツテト"
_IROHA = "イロハニホヘト"
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_LABEL = re.compile(rf"[{_KANA}{_IROHA}あいうえおかきくけこA-Za-z1-9{CIRCLED}○×△正誤]|{'|'.join(_ROMAN)}")
_SAME_MARK = str.maketrans(dict.fromkeys("〇◯⭕", "○") | dict.fromkeys("✕✖✗✘╳☓❌", "×"))
_CIRCLED_FAMILIES = ("①②③④⑤⑥⑦⑧⑨⑩", "❶❷❸❹❺❻❼❽❾❿", "➀➁➂➃➄➅➆➇➈➉", "➊➋➌➍➎➏➐➑➒➓")
_CIRCLED_NUMBERS = {mark: str(n) for family in _CIRCLED_FAMILIES for n, mark in enumerate(family, 1)}
_LOOK_ALIKES = str.maketrans("工力口二卜八才夕一三四五", "エカロニトハオタ1345")
_SPOKEN = {
    "○": "o 0 マル 正 正シイ true t",
    "×": "x バツ ペケ 誤 誤リ false f",
    "正": "○",
    "誤": "×",
    "2": "ニ",
}
_BETWEEN = re.compile(r"[-、,.・/ ()\[\]「」→>とー]|and")


def label(text: str) -> str | None:
    """The label, without brackets, and ③ as 3. None where the text is not one label."""
    text = text.translate(_SAME_MARK).strip("()[]〔〕<>〈〉").rstrip(".")
    if not _LABEL.fullmatch(text):
        return None
    return _CIRCLED_NUMBERS.get(text) or flatten(text)


def labels(text: str) -> list[str] | None:
    """The labels of "ア、ウ" or "アウ". None where it holds anything else."""
    found: list[str | None] = []
    for piece in _BETWEEN.split(text):
        found += [label(piece)] if piece in _ROMAN else map(label, piece)
    return [each for each in found if each] if found and all(found) else None


def in_natural_order(found: list[str]) -> bool:
    if set(found) & set("○×△正誤"):  # each belongs to a statement of its own
        return False
    order = _ROMAN if set(found) <= set(_ROMAN) else _IROHA if set(found) <= set(_IROHA) else None
    return found == sorted(set(found), key=order.index if order else lambda each: (len(each), each))


def is_shuffled(text: str) -> bool:
    """イアウ and BADC can only be labels in an order; アイ and CAB may be words."""
    letters = "".join(sorted(text))
    return (len(text) >= 3 and _KANA.startswith(letters)) or (
        len(text) >= 4 and "ABCDEFGH".startswith(letters)
    )


def loosely(text: str) -> str:
    """Blind to script, case and look-alike characters."""
    return jaconv.hira2kata(text).translate(_LOOK_ALIKES).lower()


def same_family(ours: str, theirs: str) -> bool:
    """Whether both are labels of one list. 2 for イ may mean the second choice."""
    families = (f"[{_KANA}{_IROHA}]+", "[ぁ-ん]+", "[A-Z]+", "[a-z]+", r"\d+", "[○×△]+", "[正誤]+")
    return any(re.fullmatch(family, ours + theirs) for family in families)


def compare_choices(key: str, answer: str) -> Ruling:
    wanted = label(key) or key
    given = label(answer.removesuffix("番")) or (flatten(answer) if answer.isdecimal() else None)
    if given == wanted:
        return RIGHT
    written = loosely(given or answer)
    if written == loosely(wanted):
        return doubt("case") if wanted.isascii() and wanted.isalpha() else doubt("spelling", likely=True)
    romaji = jaconv.kata2alphabet(jaconv.hira2kata(wanted))
    if written == romaji or written in _SPOKEN.get(wanted, "").split():
        return doubt("spelling")
    several = [given] if given else labels(re.sub("(?<![ぁ-ん])(?:か|や|または)(?=.)", "、", answer))
    if several and same_family(wanted, "".join(several)) and set(several) != {wanted}:
        if len(several) == 1:
            return wrong("other-choice")
        # Letters side by side may be a word, such as the name of what a symbol stands for.
        may_be_word = answer.isalpha() and (answer.isascii() or not in_natural_order(several))
        if not may_be_word:
            return wrong("guesses" if wanted in several else "other-choice")
    return doubt("in-sentence" if answer.lstrip("(").startswith(key) else "unreadable")
