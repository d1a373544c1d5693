"""Judging a term. A miss is never certain, because it may be another name for the same thing."""

import re

import jaconv

from marutsuke.grading.rules.ruling import RIGHT, Ruling, doubt
from marutsuke.grading.rules.text import HIRAGANA, JAPANESE, KANJI, KATAKANA, NUMERAL, arabic, flatten, has
from marutsuke.japanese import reading, words

_LONGEST = 100
_ION = re.compile(r"[A-Z][A-Za-z\d()\[\]]*[-+]")
_NAME_DOT = re.compile(f"(?<=[{KATAKANA}ー])[・=·](?=[{KATAKANA}])")
_MARKS = re.compile(r"[-・=·、,.'ー~ 「」『』()]")
_SMALL_KANA = str.maketrans("ぁぃぅぇぉっゃゅょゕゖゔ", "あいうえおつやゆよかけぶ")
_COUNTED = re.compile("[代次世条角]")


def compare_terms(key: str, answer: str) -> Ruling:
    if key == answer or _NAME_DOT.sub("", key) == _NAME_DOT.sub("", answer):
        return RIGHT
    if len(answer) > _LONGEST or len(key) > _LONGEST:
        return doubt("other-term")
    if flatten(key) == flatten(answer):  # a charge cannot be typed raised
        return RIGHT if _ION.fullmatch(flatten(key)) else doubt("spelling")
    if arabic(key) == arabic(answer):
        # Digits in a name (4国, 1条天皇) are a misspelling; in a count (第1次, 3権) they are not.
        in_name = _numerals_in_names(key) - set(NUMERAL.findall(answer))
        return doubt("spelling") if in_name else RIGHT
    if key.lower() == answer.lower():
        return doubt("case", likely=key.islower() and len(key) > 3 and answer == key.capitalize())
    if key.replace(" ", "") == answer.replace(" ", "") and not has(r"\d", key):
        is_wording = " " in key and not has(JAPANESE, key) and not key.isupper()  # "a part" is not "apart"
        return doubt("spelling", likely=True) if is_wording or key.islower() else RIGHT
    if _loosely(key) == _loosely(answer):
        return doubt("spelling")
    return doubt("reading" if reads_alike(key, answer) else "other-term")


def reads_alike(key: str, answer: str) -> bool:
    return has(KANJI, key + answer) and _loosely(reading(key)) == _loosely(reading(answer))


def has_kana_for_kanji(key: str, answer: str) -> bool:
    """Whether the answer could be the key with kana in place of some kanji, whatever they read."""
    if key == answer or not has(KANJI, key) or max(len(key), len(answer)) > _LONGEST:
        return False
    answer, key = jaconv.kata2hira(answer), jaconv.kata2hira(key)
    reached = {0}
    for character in key:
        following = {at + 1 for at in reached if answer[at : at + 1] == character}
        if has(KANJI, character):
            spans = ((at, at + size) for at in reached for size in range(1, 6) if at + size <= len(answer))
            following |= {end for at, end in spans if re.fullmatch(f"[{HIRAGANA}ー]+", answer[at:end])}
        reached = following
    return len(answer) in reached and answer != key


def _loosely(text: str) -> str:
    return _MARKS.sub("", jaconv.kata2hira(text).translate(_SMALL_KANA)).lower()


def _numerals_in_names(term: str) -> set[str]:
    """The kanji numerals that the dictionary finds inside a word, rather than as words."""
    inside = set()
    for word in words(term):
        for numeral in NUMERAL.finditer(word.surface):
            is_proper_name = re.fullmatch(f"[{KATAKANA}ー]+", word.lemma)
            counted = word.surface[numeral.end() :]
            is_count = counted == "代" or (_COUNTED.match(counted) and not is_proper_name)
            is_whole_word = numeral[0] == word.surface and (
                len(word.surface) == 1 or has("十百千万", word.surface)
            )
            if not is_whole_word and not numeral[0].isdecimal() and not is_count:
                inside.add(numeral[0])
    return inside
