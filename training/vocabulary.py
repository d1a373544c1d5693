"""Cuts a multilingual SentencePiece vocabulary to Japanese, English, digits and symbols."""

import json
import unicodedata
from collections.abc import Iterable

from tokenizers import Tokenizer
from transformers import AutoTokenizer

from marutsuke.grading.encoding import PairEncoder
from marutsuke.learning.grader import Grader

# Its whole words are a list of common English, chosen with no sight of our evaluation text.
ENGLISH_WORDS = "google-bert/bert-base-uncased"
_COMMON_ENGLISH = 22_000
_SMALL_ENOUGH = 50_000


def cut_vocabulary(grader: Grader, texts: Iterable[str]) -> None:
    """Keep the pieces that `texts` and common English use, and every single Japanese letter or symbol."""
    tokenizer = grader.pair_encoder.tokenizer
    spec = json.loads(tokenizer.to_str())
    pieces = spec["model"]["vocab"]
    if spec["model"]["type"] != "Unigram" or len(pieces) < _SMALL_ENOUGH:
        return
    english = AutoTokenizer.from_pretrained(ENGLISH_WORDS).get_vocab()
    common = [word for word, rank in english.items() if rank < _COMMON_ENGLISH and word.isascii()]
    used = {index for each in tokenizer.encode_batch_fast([*texts, *common]) for index in each.ids}
    used |= {token["id"] for token in spec["added_tokens"]}
    kept = [index for index, (piece, _) in enumerate(pieces) if index in used or _is_basic(piece)]
    new_index = {old: new for new, old in enumerate(kept)}
    # The separators come first and keep their numbers, so the pair template and the config still hold.
    spec["model"]["vocab"] = [pieces[index] for index in kept]
    for token in spec["added_tokens"]:
        token["id"] = new_index[token["id"]]
    grader.pair_encoder = PairEncoder(Tokenizer.from_str(json.dumps(spec)), grader.pair_encoder.format)
    encoder = grader.classifier.encoder
    rows = encoder.get_input_embeddings().weight.data[kept]
    encoder.resize_token_embeddings(len(kept)).weight.data.copy_(rows)


def _is_basic(piece: str) -> bool:
    letters = piece.removeprefix("▁")
    if len(letters) != 1:
        return False
    return bool(letters.encode("cp932", "ignore")) or unicodedata.category(letters) == "Sm"
