"""Judging a term. A miss is never certain, because it may be another name for the same thing."""

import re

import jaconv

from marutsuke.grading.rules.ruling import RIGHT, Ruling, doubt
from marutsuke.grading.rules.text import HIRAGANA, JAPANESE, KANJI, KATAKANA, NUMERAL, arabic, flatten, has
from marutsuke.japanese import reading, words

_LONGEST = 100
_IONS = re.compile(r"[A-Z][A-Za-z\d()\[\]]*[-+]|.*[A-Z].*→.*")
_NAME_DOT = re.compile(f"(?<=[{KATAKANA}ー])[・=·](?=[{KATAKANA}])")
_MARKS = re.compile(r"[-・=·、,.'ー~ 「」『』()]")
_SMALL_KANA = str.maketrans("ぁぃぅぇぉっゃゅょゕゖゔ", "あいうえおつやゆよかけぶ")
_SMALL_KE = re.compile(f"(?<=[{KANJI}\\d])(?:[ケヵカ](?=[{KANJI}])|か(?=[条国]))")
_HYPHEN_FOR_BAR = re.compile(f"(?<=[{KATAKANA}])-")
_REMAINDER = re.compile(r"(?<=\d)(?:余り|\.\.\.|・・・)(?=\d)")
GAP = re.compile(r"(?<=.)(?:\.{3,6}|・{2,6})(?=[^.・])")  # between an extract's first and last words
_V_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ"}
_KATAKANA_WORD = re.compile(f"[{KATAKANA}ー]{{3,}}")
# Inside a katakana word, a character of another script that looks the same.
_LOOK_ALIKE = re.compile(
    f"(?<=[{KATAKANA}ー])[力口工二一夕卜八へべぺり]|[力口工夕卜へべぺり](?=[{KATAKANA}ー])"
)
_AS_KATAKANA = str.maketrans("力口工二一夕卜八へべぺり", "カロエニータトハヘベペリ")
# Older forms that names keep: 福澤, 龍馬, 鷗外.
_AS_PRINTED_TODAY = str.maketrans(
    "澤龍鷗國學廣邊邉齋齊髙﨑濱德條櫻藝應榮惠眞", "沢竜鴎国学広辺辺斎斉高崎浜徳条桜芸応栄恵真"
)
_BETWEEN_ITEMS = re.compile("[と、,]")
_COUNTED = re.compile("[代次世条角]")


def compare_terms(key: str, answer: str) -> Ruling:
    if standard(key) == standard(answer):
        return RIGHT
    if len(answer) > _LONGEST or len(key) > _LONGEST:
        return doubt("other-term")
    if flatten(key) == flatten(standard(answer)).replace("^", ""):  # a charge cannot be typed raised
        return RIGHT if _IONS.fullmatch(flatten(key)) else doubt("spelling")
    if arabic(standard(key)) == arabic(standard(answer)):
        # Digits in a name (4国, 1条天皇) are a misspelling; in a count (第1次, 3権) they are not.
        in_name = _numerals_in_names(key) - set(NUMERAL.findall(answer))
        return doubt("spelling") if in_name else RIGHT
    if key.lower() == answer.lower():
        return doubt("case", likely=key.islower() and len(key) > 3 and answer == key.capitalize())
    if key.replace(" ", "") == answer.replace(" ", "") and not has(r"\d", key):
        is_wording = " " in key and not has(JAPANESE, key) and not key.isupper()  # "a part" is not "apart"
        return doubt("spelling", likely=True) if is_wording or key.islower() else RIGHT
    if _are_variants(key, answer):
        return doubt("spelling", likely=True)
    if loosely(key) == loosely(answer):
        return doubt("spelling")
    if _is_with_reading(key, answer):
        return doubt("in-sentence", likely=True)
    if reads_alike(key, answer):
        return doubt("reading")
    if sorted(_BETWEEN_ITEMS.split(key)) == sorted(_BETWEEN_ITEMS.split(answer)):  # 酸素と銀 for 銀と酸素
        return doubt("other-order", likely=True)
    return doubt("short-form" if _is_short_form(key, answer) else "other-term")


def standard(text: str) -> str:
    """Without the differences that no teacher marks: a name's dots, 関ケ原, a hyphen typed for ー."""
    text = _SMALL_KE.sub("ヶ", _NAME_DOT.sub("", text.replace("->", "→")))
    return GAP.sub("~", _REMAINDER.sub("あまり", _HYPHEN_FOR_BAR.sub("ー", text)))


def reads_alike(key: str, answer: str) -> bool:
    return has(KANJI, key + answer) and loosely(reading(key)) == loosely(reading(answer))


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


def loosely(text: str) -> str:
    return _MARKS.sub("", jaconv.kata2hira(_as_spoken(text)).translate(_SMALL_KANA)).lower()


def _as_spoken(text: str) -> str:
    """Loanwords have several accepted spellings: ベートーヴェン and ベートーベン, コンピュータ(ー)."""
    text = re.sub("|".join(_V_SOUNDS), lambda sound: _V_SOUNDS[sound[0]], standard(text))
    return text.removesuffix("ー") if len(text) > 4 else text


def _are_variants(key: str, answer: str) -> bool:
    """Accepted spellings of one word. The dictionary knows many: ギリシャ and ギリシア."""
    ours, theirs = (
        _as_spoken(_LOOK_ALIKE.sub(lambda found: found[0].translate(_AS_KATAKANA), text))
        for text in (key.translate(_AS_PRINTED_TODAY), answer.translate(_AS_PRINTED_TODAY))
    )
    if ours == theirs:
        return True
    has_loanwords = _KATAKANA_WORD.search(key) and _KATAKANA_WORD.search(answer)
    return bool(has_loanwords) and _as_listed(key) == _as_listed(answer)


def _as_listed(text: str) -> str:
    """Each loanword as the dictionary lists it."""
    listed = (word.lemma if _KATAKANA_WORD.fullmatch(word.surface) else word.surface for word in words(text))
    return standard("".join(listed))


def _is_with_reading(key: str, answer: str) -> bool:
    """徳川家康(とくがわいえやす)."""
    found = re.fullmatch(rf"{re.escape(key)}\((.+)\)", answer)
    return found is not None and reads_alike(key, found[1])


def _is_short_form(key: str, answer: str) -> bool:
    """家康 for 徳川家康, or 自民党 for 自由民主党."""
    letters = iter(key)
    is_abbreviation = has(KANJI, answer) and answer[0] == key[0] and all(each in letters for each in answer)
    return len(answer) > 1 and (answer in key or is_abbreviation)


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
            is_number = is_whole_word and not is_proper_name and not term.startswith("酸化", word.start + 1)
            if not is_number and not numeral[0].isdecimal() and not is_count:
                inside.add(numeral[0])
    return inside
