"""Japanese words and their readings, from MeCab."""

import threading
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jaconv

# A tagger reuses one lattice. One for each thread would map the dictionary into memory again each time.
_tagging = threading.Lock()


class Word(NamedTuple):
    surface: str
    reading: str  # hiragana; the surface where the dictionary has none
    lemma: str
    part_of_speech: str
    start: int
    base: str  # as spelled here, but not inflected


def words(text: str) -> list[Word]:
    found = []
    position = 0
    # MeCab reads a C string, so a NUL would end the text.
    with _tagging:
        nodes = [
            (node.white_space, node.surface, node.feature) for node in _tagger()(text.replace("\0", " "))
        ]
    for space, surface, feature in nodes:
        position += len(space)
        reading = jaconv.kata2hira(feature.kana or surface)
        lemma, base = feature.lemma or surface, feature.orthBase or surface
        found.append(Word(surface, reading, lemma, feature.pos1, position, base))
        position += len(surface)
    return found


def reading(text: str) -> str:
    """The text in hiragana. The dictionary misreads some compounds, so this can only raise a doubt."""
    return "".join(word.reading for word in words(text))


@cache
def _tagger() -> Any:
    import fugashi
    import unidic_lite

    dictionary = Path(unidic_lite.DICDIR)
    return fugashi.Tagger(f'-d "{dictionary.as_posix()}" -r "{(dictionary / "mecabrc").as_posix()}"')
