"""How alike answers are in wording: the cosine of their TF-IDF character n-grams."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from marutsuke.grading.model_folder import script_of

_GRAM_SIZES = {"japanese": (1, 2, 3), "latin": (3, 4, 5)}
_END = "\0"
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Wording:
    """An inverted index, so that one answer's similarity to all the others takes linear time."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._count = len(texts)
        owners, hashes = _grams(texts)
        _, grams = np.unique(hashes, return_inverse=True)
        entries, repeats = np.unique(grams * self._count + owners, return_counts=True)
        grams, self._owners = np.divmod(entries, max(self._count, 1))
        frequency = np.bincount(grams)
        weights = (1 + np.log(repeats)) * (1 + np.log((1 + self._count) / (1 + frequency[grams])))
        norms = np.sqrt(np.bincount(self._owners, weights**2))
        self._weights = (weights / norms[self._owners]).astype(np.float32)
        self._grams, self._owners = grams.astype(np.int32), self._owners.astype(np.int32)
        self._starts = np.concatenate([[0], frequency.cumsum()])

    def similarity(self, index: int) -> NDArray[np.float64]:
        own = np.flatnonzero(self._owners == index)
        starts, ends = self._starts[self._grams[own]], self._starts[self._grams[own] + 1]
        lengths = ends - starts
        entries = np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths)
        products = self._weights[entries] * np.repeat(self._weights[own], lengths)
        cosines = np.bincount(self._owners[entries], products, self._count).astype(np.float64)
        cosines[index] = 1  # also for a text too short to have an n-gram
        return cosines


def _grams(texts: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    padded = (f" {unicodedata.normalize('NFKC', text).lower().replace(_END, ' ')} {_END}" for text in texts)
    joined = "".join(padded)
    letters = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.uint64)
    owner = np.concatenate([[0], np.cumsum(letters == 0)])
    sizes = _GRAM_SIZES[script_of(joined)]
    rolling = np.zeros(len(letters), np.uint64)
    owners, hashes = [], []
    for size in range(1, max(sizes) + 1):
        tail = letters[size - 1 :]
        rolling = (rolling[: len(tail)] + tail) * _MULTIPLIER
        if size in sizes:
            within_one_text = owner[: len(tail)] == owner[size:]
            owners.append(owner[: len(tail)][within_one_text])
            hashes.append(rolling[within_one_text])
    return np.concatenate(owners), np.concatenate(hashes)
