"""Which tokens are hidden from the model: the second paper's three maskings, and the views that test them."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marutsuke.grading.encoding import PairEncoder
from marutsuke.learning.terms import mentions

MASKINGS = ("mlm", "domain", "ds-mlm")
VIEWS = ("all", "domain", "general")
RATE = 0.15
SPECIAL, GENERAL = -1, 0
_LONGEST_PASSAGE = 128  # tokens

Mask = NDArray[np.bool_]


class Passage(NamedTuple):
    ids: NDArray[np.int64]
    kinds: NDArray[np.int64]  # SPECIAL, GENERAL, or a number that the pieces of one term share

    @property
    def has_terms(self) -> bool:
        return bool((self.kinds > GENERAL).any())


def passages(texts: Sequence[str], encoder: PairEncoder, terms: Collection[str]) -> Iterator[Passage]:
    """A text too long for one passage becomes several."""
    tokenizer = encoder.tokenizer
    room = min(_LONGEST_PASSAGE, encoder.format.max_tokens) - tokenizer.num_special_tokens_to_add(False)
    for text in texts:
        split = encoder._split(text)
        by_character = _kinds_by_character(text, split, terms)
        whole = tokenizer.encode(split)
        ids, special = np.array(whole.ids, np.int64), np.array(whole.special_tokens_mask, bool)
        kinds = np.array([by_character[start:end].max(initial=GENERAL) for start, end in whole.offsets])
        kinds[special] = SPECIAL
        ordinary = np.flatnonzero(~special)
        for first in range(0, len(ordinary), room):
            kept = np.union1d(np.flatnonzero(special), ordinary[first : first + room])
            yield Passage(ids[kept], kinds[kept])


def training_mask(passage: Passage, masking: str, rng: np.random.Generator) -> Mask:
    kinds = passage.kinds
    if masking == "domain":  # by term, since one piece would give away the others
        return (kinds > GENERAL) & (rng.random(kinds.max() + 1) < RATE)[kinds]
    random_part = (kinds != SPECIAL) & (rng.random(len(kinds)) < RATE)
    return random_part | (kinds > GENERAL) if masking == "ds-mlm" else random_part


def view_mask(passage: Passage, view: str, rng: np.random.Generator) -> Mask:
    """15% of the view's tokens or terms, and at least one where the passage has any."""
    kinds = passage.kinds
    eligible = {"all": kinds != SPECIAL, "domain": kinds > GENERAL, "general": kinds == GENERAL}[view]
    units = kinds if view == "domain" else np.arange(len(kinds))
    candidates = rng.permutation(np.unique(units[eligible]))
    return np.isin(units, candidates[: max(1, round(RATE * len(candidates)))])


def _kinds_by_character(text: str, split: str, terms: Collection[str]) -> NDArray[np.int64]:
    """For each character of `split`, which is `text` with other spaces."""
    in_text = np.full(len(text), GENERAL)
    for number, mention in enumerate((each for each in mentions(text) if each.word in terms), 1):
        in_text[mention.start : mention.end] = number
    kinds = np.full(len(split), GENERAL)
    kinds[[not letter.isspace() for letter in split]] = in_text[[not letter.isspace() for letter in text]]
    return kinds
