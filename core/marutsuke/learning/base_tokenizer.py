"""A base's tokenizer in transformers' own form, which pretraining can extend and save."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tokenizers import AddedToken, Tokenizer
from transformers import AutoTokenizer, BertJapaneseTokenizer, PreTrainedTokenizerFast

from marutsuke.grading.model_folder import MANIFEST, TOKENIZER, Manifest
from marutsuke.learning.base import load_pretrained, uses_mecab

_SPECIAL_TOKENS = {
    "cls_token": ("[CLS]", "<cls>", "<s>"),
    "sep_token": ("[SEP]", "<sep>", "</s>"),
    "pad_token": ("[PAD]", "<pad>"),
    "unk_token": ("[UNK]", "<unk>"),
    "mask_token": ("[MASK]", "<mask>"),
}


def load_tokenizer(base: str | Path) -> Any:
    if not (Path(base) / MANIFEST).is_file():
        return load_pretrained(AutoTokenizer, base)
    tokenizer = Tokenizer.from_file(str(Path(base) / TOKENIZER))
    vocabulary = tokenizer.get_vocab()
    if Manifest.read(Path(base)).input_format.mecab:
        return _with_mecab(sorted(vocabulary, key=vocabulary.__getitem__), tokenizer.normalizer is not None)
    special = {role: name for role, names in _SPECIAL_TOKENS.items() for name in names if name in vocabulary}
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special)


def with_terms(tokenizer: Any, terms: Iterable[str], count: int) -> tuple[Any, dict[str, list[int]]]:
    """Makes one token of each of the first `count` terms that take several. Returns their old pieces."""
    if uses_mecab(tokenizer):  # no token can span two of MeCab's words
        terms = (word for term in terms for word in tokenizer.word_tokenizer.tokenize(term))
    vocabulary = tokenizer.get_vocab()
    pieces: dict[str, list[int]] = {}
    for term in terms:
        if len(pieces) == count:
            break
        ids = tokenizer.encode(term, add_special_tokens=False)
        if term not in vocabulary and (len(ids) > 1 or ids == [tokenizer.unk_token_id]):
            pieces[term] = ids
    if uses_mecab(tokenizer):
        known = sorted(vocabulary, key=vocabulary.__getitem__)
        return _with_mecab([*known, *pieces], tokenizer.do_lower_case), pieces
    tokenizer.add_tokens([AddedToken(term, single_word=term.isascii()) for term in pieces])
    return tokenizer, pieces


def _with_mecab(vocabulary: list[str], lower_case: bool) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "vocab.txt"
        path.write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
        return BertJapaneseTokenizer(
            str(path),
            do_lower_case=lower_case,
            word_tokenizer_type="mecab",
            mecab_kwargs={"mecab_dic": "unidic_lite"},
        )
