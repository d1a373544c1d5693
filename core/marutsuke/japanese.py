"""Japanese words and their readings, from MeCab."""

import threading
from pathlib import Path
from typing import Any, NamedTuple

import jaconv

_local = threading.local()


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
    for node in _tagger()(text.replace("\0", " ")):
        position += len(node.white_space)
        feature = node.feature
        reading = jaconv.kata2hira(feature.kana or node.surface)
        lemma, base = feature.lemma or node.surface, feature.orthBase or node.surface
        found.append(Word(node.surface, reading, lemma, feature.pos1, position, base))
        position += len(node.surface)
    return found


def reading(text: str) -> str:
    """The text in hiragana. The dictionary misreads some compounds, so this can only raise a doubt."""
    return "".join(word.reading for word in words(text))


def _tagger() -> Any:
    # A tagger reuses one lattice, so threads cannot share it.
    if not hasattr(_local, "tagger"):
        import fugashi
        import unidic_lite

        dictionary = Path(unidic_lite.DICDIR)
        _local.tagger = fugashi.Tagger(
            f'-d "{dictionary.as_posix()}" -r "{(dictionary / "mecabrc").as_posix()}"'
        )
    return _local.tagger
