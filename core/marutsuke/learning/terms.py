"""Domain terms: the words of a subject's text that general text lacks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from marutsuke.errors import MarutsukeError
from marutsuke.japanese import Word, words
from marutsuke.language import tr
from marutsuke.learning.corpus import Corpus, read_corpus
from marutsuke.learning.recipe import require_positive
from marutsuke_resources import GENERAL_WORDS

_NOUN_PARTS = ("名詞", "接頭辞", "接尾辞")
_INFLECTED = ("動詞", "形容詞", "形状詞")
_JAPANESE = re.compile(r"[ぁ-ヶー一-鿿々]+")
_KANA_ONLY = re.compile(r"[ぁ-んー]+|[ァ-ヶ]")
_ENGLISH = re.compile(r"[A-Za-z]{2,}[A-Za-z0-9]*")
_LONGEST_COMPOUND = 6  # words
_SHOWN = 30
_COMMONEST_WORD = 0.1  # by Zipf's law, the word of rank r has this share of a text over r


class Mention(NamedTuple):
    word: str
    start: int
    end: int


def mentions(text: str, with_parts: bool = False) -> Iterator[Mention]:
    """Content words. MeCab's are short (光 合成), so nouns in a row are joined, and count as one."""
    for found in _ENGLISH.finditer(text):
        yield Mention(found[0].lower(), *found.span())
    run: list[Word] = []
    for word in words(text) if _JAPANESE.search(text) else ():
        is_japanese = bool(_JAPANESE.fullmatch(word.surface))
        is_noun = is_japanese and word.part_of_speech in _NOUN_PARTS
        if run and not (is_noun and word.start == _end(run[-1]) and len(run) < _LONGEST_COMPOUND):
            yield from _compounds(run, with_parts)
            run = []
        if is_noun and (run or word.part_of_speech != "接尾辞"):
            run.append(word)
        elif is_japanese and word.part_of_speech in _INFLECTED and not _KANA_ONLY.fullmatch(word.base):
            yield Mention(word.base, word.start, _end(word))
    yield from _compounds(run, with_parts)


def domain_terms(
    corpus: Corpus, general: Corpus | None = None, *, ratio: float | None = None, columns: Sequence[str] = ()
) -> dict[str, int]:
    """Each term with its count, commonest first. Without `general`, the bundled word lists stand for it."""
    return find_terms(read_corpus(corpus, columns), read_corpus(general) if general else None, ratio)


def find_terms(texts: Sequence[str], general: Sequence[str] | None, ratio: float | None) -> dict[str, int]:
    """The paper's rule, or with `ratio` the words at least that many times as frequent as in general text."""
    require_positive(ratio=ratio)
    counts = _count(texts)
    usual = _bundled_shares() if general is None else _shares(general)
    if ratio is None:
        return {word: count for word, count in counts.most_common() if word not in usual}
    unseen, total = min(usual.values(), default=0) / 2, counts.total()
    return {
        word: count
        for word, count in counts.most_common()
        if count > 1 and count / total >= ratio * usual.get(word, unseen)
    }


def describe_terms(terms: Mapping[str, int]) -> str:
    shown = ", ".join(list(terms)[:_SHOWN]) + ("…" if len(terms) > _SHOWN else "")
    return tr("Domain terms ({count}): {terms}", count=len(terms), terms=shown)


def require_terms(terms: Mapping[str, int]) -> None:
    if not terms:
        raise MarutsukeError(
            tr(
                "No domain terms were found: the subject's text has only general words. Give more text, "
                "or a frequency ratio (--ratio 3)."
            )
        )


def _end(word: Word) -> int:
    return word.start + len(word.surface)


def _compounds(run: list[Word], with_parts: bool) -> Iterator[Mention]:
    for first in range(len(run) if with_parts else min(len(run), 1)):
        for last in range(first if with_parts else len(run) - 1, len(run)):
            text = "".join(word.surface for word in run[first : last + 1])
            if not _KANA_ONLY.fullmatch(text):
                yield Mention(text, run[first].start, _end(run[last]))


def _count(texts: Iterable[str], with_parts: bool = False) -> Counter[str]:
    return Counter(mention.word for text in texts for mention in mentions(text, with_parts))


def _shares(texts: Sequence[str]) -> dict[str, float]:
    """General text that says 光合成速度 also knows 光合成."""
    counts = _count(texts, with_parts=True)
    total = counts.total()
    return {word: count / total for word, count in counts.items()}


def _bundled_shares() -> dict[str, float]:
    return {
        word: _COMMONEST_WORD / rank
        for path in sorted(GENERAL_WORDS.glob("*.txt"))
        for rank, word in enumerate(path.read_text(encoding="utf-8").split(), 1)
    }
