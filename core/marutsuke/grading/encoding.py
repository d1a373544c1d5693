"""Turns a model answer and a student's answer into the encoder's input, for training and grading alike."""

import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marutsuke.grading.hints import HINT_COUNT, HINTS_PER_SIDE, token_hints
from marutsuke.grading.respelling import respell
from marutsuke.japanese import words

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f\ud800-\udfff]+")


@dataclass(frozen=True)
class InputFormat:
    max_tokens: int = 512
    hints: bool = True  # off, the input is the paper's: the two texts as typed
    mecab: bool = False  # the tokenizer expects words that MeCab has split, as Tohoku's BERT does


class EncodedPair(NamedTuple):
    input_ids: NDArray[np.int64]
    token_type_ids: NDArray[np.int64]
    hints: NDArray[np.float32]
    answer_tokens: slice  # with the closing separator, so never empty
    too_long: bool


class PairEncoder:
    def __init__(self, tokenizer: "Tokenizer", input_format: InputFormat) -> None:
        self.tokenizer = tokenizer
        self.format = input_format
        tokenizer.no_padding()
        tokenizer.no_truncation()
        added = tokenizer.get_added_tokens_decoder().values()
        self._separators = [each.content for each in added if each.special]
        self._room = input_format.max_tokens - tokenizer.num_special_tokens_to_add(is_pair=True)

    def encode(self, reference: str, answer: str, question: str = "") -> EncodedPair:
        if self.format.hints:
            reference, answer, question = _tidy(reference), _tidy(answer), _tidy(question)
            answer = respell(answer, f"{reference} {question}")
        texts = [self._split(reference), self._split(answer)]
        sides = [self.tokenizer.encode(text, add_special_tokens=False) for text in texts]
        too_long = len(sides[0]) + len(sides[1]) > self._room
        if too_long:
            sides[0].truncate(max(self._room // 2, self._room - len(sides[1])))
            sides[1].truncate(self._room - len(sides[0]))
        pair = self.tokenizer.post_process(sides[0], sides[1])
        hints = np.zeros((len(pair), HINT_COUNT), np.float32)
        if self.format.hints:
            rows = np.split(np.flatnonzero(np.array(pair.special_tokens_mask) == 0), [len(sides[0])])
            for side in (0, 1):
                columns = slice(side * HINTS_PER_SIDE, (side + 1) * HINTS_PER_SIDE)
                hints[rows[side], columns] = token_hints(
                    texts[side], sides[side].offsets, texts[1 - side], question
                )
        ids, segments = np.array(pair.ids, np.int64), np.array(pair.type_ids, np.int64)
        return EncodedPair(ids, segments, hints, slice(-len(sides[1]) - 1, None), too_long)

    def _split(self, text: str) -> str:
        # A pupil who types </s> or [SEP] has written text, not a separator.
        for separator in self._separators:
            text = text.replace(separator, f"{separator[0]} {separator[1:]}")
        if not self.format.mecab:
            return text
        return " ".join(word.surface for word in words(unicodedata.normalize("NFKC", text)))


def _tidy(text: str) -> str:
    """One width, single spaces and no final full stop, so that none of these can change a verdict."""
    text = _SUPERSCRIPTS.sub(r"^\g<0>", text)  # NFKC alone would turn 10² into 102
    return _UNPRINTABLE.sub(" ", unicodedata.normalize("NFKC", text)).strip().rstrip("。.!、, ")
