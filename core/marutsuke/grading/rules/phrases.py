"""Telling a sentence or a phrase, which can be put in other words, from a term, which cannot."""

import re
from functools import lru_cache

from marutsuke.grading.rules.text import HIRAGANA, JAPANESE, KANJI, has
from marutsuke.japanese import Word, words

_LONGEST_TERM = 40
_ENGLISH_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|will|can|does|do|did|not|because|it|they)\b", re.I
)
# How 「AのB」 ends when it describes (水の蒸発) and when it names (応仁の乱).
_DESCRIBES = re.compile(
    "の(?:.{0,3}(?:量|差|[さみ]|度|率|数)|増加|減少|上昇|低下|変化|防止|不足|発生|蒸発|違い|ちがい|向き|ため|こと|もの|とき"
    "|気持ち|様子|影響|拡大|縮小|悪化|発達|発展|確保|保護|維持|吸収|放出|調節|破壊|はたらき|働き|おかげ|せい|思い出?)$"
)
_NAMES = re.compile(
    "の(?:法則|定理|原理|公式|乱|変|役|戦い|合戦|改革|改新|憲法|令|詔|御誓文|大号令|自由|権利|原則|義務|平等|制度?|日|運動)$"
    "|の誓い$|^[ぁ-ん]{1,5}[座根岩曲腺類科]$|^お[^ぁ-ん]+い[^ぁ-ん]+$"
)
_INFLECTED = ("動詞", "形容詞", "助動詞")


@lru_cache(maxsize=1024)
def is_phrase(text: str) -> bool:
    """Takes folded text that still has its final punctuation."""
    if not has(JAPANESE, text):
        return _is_english_phrase(text)
    if re.fullmatch("『[^『』]+』", text):
        return False
    body = text.rstrip("。.!?")
    if len(body) > _LONGEST_TERM or "。" in body:
        return True
    if not has(HIRAGANA, body) or (_NAMES.search(body) and "、" not in body):
        return False
    if _DESCRIBES.search(body):
        return True
    found = words(body)
    has_stop = text.endswith(("。", "."))
    if len(found) < 2:
        return has_stop and found[0].part_of_speech in _INFLECTED
    return _has_grammar(found, has_stop, all_kana=not has(KANJI, body) and len(body) <= 6)


def _has_grammar(found: list[Word], has_stop: bool, all_kana: bool) -> bool:
    particles = [word.surface for word in found[1:] if word.part_of_speech == "助詞"]
    inflected = [word for word in found if word.part_of_speech in _INFLECTED]
    last = found[-1]
    if has_stop and (particles or inflected):
        return True
    if all_kana:  # the dictionary cuts short words in kana (はいしゅ) into nonsense
        return "を" in particles or last.surface in ("ない", "なる", "する", "から", "ため")
    if last.part_of_speech in _INFLECTED and re.search("[うくぐすつぬぶむるいただん]$", last.surface):
        return True
    if last.surface in ("から", "ので", "ため", "こと") or max(map(particles.count, "のはが")) > 1:
        return True
    inner = [word.surface for word in found[1:-1] if word.part_of_speech == "助詞"]
    if (
        "を" in inner
        or (inflected and set(inner) - {"の"})
        or ("の" in inner and set(inner) & {"と", "や", "は"})
    ):
        return True
    return any(
        word is not last and re.search("[ないただるう]$", word.surface)
        for word in inflected
        if _is_sure(word)
    )


def _is_sure(word: Word) -> bool:
    # A verb in kana before a noun is more often half of a term, as in しゅう曲.
    return word.part_of_speech != "動詞" or has(KANJI, word.surface) or len(word.surface) > 2


def _is_english_phrase(text: str) -> bool:
    found = re.findall(r"(?<![A-Za-z'])[A-Za-z][A-Za-z']+|(?<![^ ])[AaI](?= [a-z])", text)
    if len(found) < 2 or not has("a-z", text) or " " not in text:
        return False
    long_words = [word for word in found if len(word) > 3]
    if long_words and all(word[0].isupper() for word in long_words) and not _ENGLISH_VERB.search(text):
        return False  # a name, such as the United States of America
    if text.endswith((".", "?", "!")):
        return True
    longest_run = max(len(run.split()) for run in text.split(","))
    return (longest_run >= 4 and bool(long_words)) or (longest_run == 3 and bool(_ENGLISH_VERB.search(text)))
