"""Which of a key's conditions an answer breaks."""

import re
import unicodedata

from marutsuke.grading.rules.conditions import LENGTH_RULES, LETTERS, WORDS, Condition, Rule, quoted
from marutsuke.grading.rules.ruling import Ruling, doubt, wrong
from marutsuke.grading.rules.terms import GAP, has_kana_for_kanji
from marutsuke.grading.rules.text import HIRAGANA, KANJI, KATAKANA, arabic, bare, fold, has, length, tidy
from marutsuke.japanese import words

_ABOUT = 0.2  # 30字程度 is commonly taken as 24 to 36
_REASONS = ("から", "ため", "ので")
_SAME_ENDING = {"為": "ため", "事": "こと", "気持": "気持ち", "きもち": "気持ち"}


def count(condition: Condition, text: str) -> int:
    if condition.counted == WORDS:
        return sum(any(map(str.isalnum, word)) for word in fold(text).replace(",", " ").split())
    if condition.counted == LETTERS:
        text = "".join(character for character in text if not unicodedata.category(character).startswith("P"))
    return length(text)


def breach(condition: Condition, typed: str, spellings: tuple[str, ...], is_sentence: bool) -> Ruling | None:
    """How the answer breaks the condition: for certain, or in a way that teachers differ on."""
    if condition.rule in LENGTH_RULES:
        return _length_breach(condition, count(condition, typed), is_sentence)
    text = bare(tidy(typed))
    match condition.rule:
        case Rule.WORDS:
            missing = [word for word in condition.words if not _uses(word, text)]
            if missing:
                is_inflected = all(_is_inflected(word, text) for word in missing)
                return (doubt if is_inflected else wrong)("missing-words", quoted(missing))
        case Rule.ENDING:
            return _ending_breach(condition.words, text)
        case Rule.EXTRACT if _as_copied(text) not in map(_as_copied, spellings):
            return wrong("not-extracted")
        case Rule.KANJI if text not in spellings:
            return _kanji_breach(text, spellings, is_sentence)
        case Rule.HIRAGANA if has(KANJI + KATAKANA, text) and text not in spellings:
            return wrong("not-kana")
        case Rule.KATAKANA if has(KANJI + HIRAGANA, text) and text not in spellings:
            return (doubt if has(KATAKANA, text) else wrong)("not-kana")
    return None


def _as_copied(text: str) -> str:
    """Textbooks print ， where a keyboard gives 、."""
    return GAP.sub("~", text).replace(",", "、")


def _length_breach(condition: Condition, found: int, is_sentence: bool) -> Ruling | None:
    rule, limit = condition.rule, condition.limit
    if rule is Rule.ABOUT:
        return doubt("far-from-length", found, limit) if abs(found - limit) > limit * _ABOUT else None
    if found > limit and rule is not Rule.AT_LEAST:
        return wrong("too-long", found, limit)
    if found < limit and rule is not Rule.AT_MOST:
        # For a sentence, a plain 20字 is as often a limit as an exact length.
        return (doubt if is_sentence and rule is Rule.EXACTLY else wrong)("too-short", found, limit)
    return None


def _uses(word: str, text: str) -> bool:
    word, text = arabic(tidy(word)).lower(), arabic(text).lower()
    if word.isascii() and word.isalpha():
        return re.search(f"(?<![a-z]){re.escape(word)}(?![a-z])", text) is not None
    return word in text


def _is_inflected(word: str, text: str) -> bool:
    """冷えて for 冷える, or melts for melt."""
    if word.isascii():
        return word.lower()[: max(len(word) - 1, 3)] in text.lower()
    stem = word.removesuffix("する") if word.endswith("する") else word[:-1]
    return bool(stem) and has("うくぐすつぬぶむるいなだ", word[-1]) and stem in text


def _ending_breach(endings: tuple[str, ...], text: str) -> Ruling | None:
    text = text.rstrip("」』")
    plain = re.sub("(?:です|だ|である)$", "", text)
    if text.endswith(wanted := tuple(map(tidy, endings))) or plain.endswith(wanted):
        return None
    respelled = any(plain.endswith(other) and same in wanted for other, same in _SAME_ENDING.items())
    is_like = respelled or (plain.endswith(_REASONS) and any(ending in _REASONS for ending in wanted))
    return (doubt if is_like else wrong)("ending", quoted(endings))


def _kanji_breach(text: str, spellings: tuple[str, ...], is_sentence: bool) -> Ruling | None:
    in_kanji = [spelling for spelling in spellings if has(KANJI, spelling)]
    if not in_kanji:
        return None
    if not has(KANJI, text):
        return wrong("not-kanji")
    if not is_sentence:
        return wrong("not-kanji") if any(has_kana_for_kanji(key, text) for key in in_kanji) else None
    compounds = [word for word in words(in_kanji[0]) if re.fullmatch(f"[{KANJI}]{{2,}}", word.surface)]
    in_kana = any(word.surface not in text and word.reading in text for word in compounds)
    return doubt("not-kanji") if in_kana else None
