"""Writes an answer's kana back as the kanji that the key or the question uses for the same sound."""

import re
from functools import lru_cache

import jaconv

from marutsuke.japanese import words

KANJI = re.compile("[一-鿿々]")
_KATAKANA = re.compile("[ァ-ヶー]+")
# Shorter runs of kana are too often particles or parts of other words.
_SHORTEST_READING = 3


def respell(answer: str, context: str) -> str:
    """「たいせきがへる」 becomes 「体積がへる」 when the context has 体積."""
    pattern, spellings = _spellings(context)
    return pattern.sub(lambda found: spellings[found[0]], answer) if spellings else answer


@lru_cache(maxsize=256)
def _spellings(context: str) -> tuple[re.Pattern[str], dict[str, str]]:
    spellings: dict[str, str] = {}
    for word in words(context):
        if len(word.reading) < _SHORTEST_READING:
            continue
        if KANJI.search(word.surface):
            variants = [word.reading, *_half_kana(word.surface, word.reading)]
        elif _KATAKANA.fullmatch(word.surface):
            variants = [jaconv.kata2hira(word.surface)]
        else:
            continue
        for variant in variants:
            if variant not in context:
                spellings.setdefault(variant, word.surface)
    longest_first = sorted(spellings, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first))), spellings


def _half_kana(surface: str, reading: str) -> list[str]:
    """水てき and すい滴 for 水滴. The dictionary does not say where a reading divides, so try each place."""
    if len(KANJI.findall(surface)) != 2 or len(surface) != 2:
        return []
    return [surface[0] + reading[cut:] for cut in range(1, len(reading) - 1)] + [
        reading[:cut] + surface[1] for cut in range(2, len(reading))
    ]
