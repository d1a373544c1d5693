"""The kinds of question, and which one a key's spelling shows."""

import re
from collections.abc import Callable
from enum import StrEnum
from functools import lru_cache

from marutsuke.grading.rules.choices import compare_choices, in_natural_order, is_shuffled, label, labels
from marutsuke.grading.rules.expressions import compare_expressions, is_expression
from marutsuke.grading.rules.numbers import compare_numbers, is_number
from marutsuke.grading.rules.phrases import is_phrase
from marutsuke.grading.rules.ruling import Ruling
from marutsuke.grading.rules.terms import compare_terms
from marutsuke.grading.rules.text import bare, fold, has, tidy
from marutsuke.grading.rules.units import read_unit
from marutsuke.language import tr

ARROW = re.compile("→|->|=>")
_BLANK_LABEL = re.compile(r"([①-⑨]:?|\([1-9a-eア-オ]\)|[A-EXYZa-eア-オ]:)")
_BLANK_NAME = re.compile("(?:記号|番号|名称|名前|語句|用語|人物名?):")
_MOST_ITEMS = 30


class Kind(StrEnum):
    SENTENCE = "sentence"
    TERM = "term"
    NUMBER = "number"
    EXPRESSION = "expression"
    CHOICE = "choice"
    SET = "set"
    ORDER = "order"

    @classmethod
    def named(cls, word: str) -> "Kind | None":
        """From its value, or from the word that a teacher typed in a key sheet."""
        word = fold(word).lower()
        return next((kind for kind in cls if word in (kind.value, *_KIND_WORDS[kind].split())), None)

    @property
    def label(self) -> str:
        return {
            Kind.SENTENCE: tr("Sentence"),
            Kind.TERM: tr("Term"),
            Kind.NUMBER: tr("Number with unit"),
            Kind.EXPRESSION: tr("Algebra"),
            Kind.CHOICE: tr("One choice"),
            Kind.SET: tr("Several, in any order"),
            Kind.ORDER: tr("Several, in order"),
        }[self]


_KIND_WORDS = {
    Kind.SENTENCE: "記述 記述式 文 文章 論述",
    Kind.TERM: "語句 用語 単語 短答",
    Kind.NUMBER: "数値 数 数字 数値・単位",
    Kind.EXPRESSION: "式 数式 algebra",
    Kind.CHOICE: "記号 選択 選択式 択一",
    Kind.SET: "複数 複数選択 順不同 複数(順不同)",
    Kind.ORDER: "並べかえ 並べ替え 並び替え 順序 整序",
}
COMPARE: dict[Kind, Callable[[str, str], Ruling]] = {
    Kind.TERM: compare_terms,
    Kind.NUMBER: compare_numbers,
    Kind.EXPRESSION: compare_expressions,
    Kind.CHOICE: compare_choices,
}


@lru_cache(maxsize=4096)
def infer_kind(spelling: str, is_list: bool = False) -> Kind:
    """`is_list` where a condition such as 順不同 says that the key has several items."""
    spelling = unlabelled(spelling)
    text = bare(tidy(spelling))
    single = single_kind(text)
    if single is Kind.NUMBER and not (is_list and has("、,", text)):
        return single
    items = list_items(spelling, is_list)
    is_reaction = has("+", text) and has("A-Z", text) and ARROW.search(text)
    if 1 < len(items) <= _MOST_ITEMS and not is_reaction:
        found = labels(text) if all(map(label, items)) else None
        if ARROW.search(text) and not any(map(is_phrase, items)):
            return Kind.ORDER
        if found:
            return Kind.SET if in_natural_order(found) else Kind.ORDER
        if not any(map(is_phrase, items)) and not _is_prose(spelling, items):
            return Kind.SET
    return Kind.SENTENCE if single is Kind.TERM and is_phrase(spelling) else single


@lru_cache(maxsize=4096)
def single_kind(text: str) -> Kind:
    """The kind of tidy text that is taken to be one item."""
    if label(text) and not text.isdecimal():
        return Kind.CHOICE
    if is_number(text):
        return Kind.NUMBER
    is_algebra = is_expression(text) and not ARROW.search(text) and not read_unit(text)
    return Kind.EXPRESSION if is_algebra else Kind.TERM


def list_items(text: str, is_list: bool = False) -> list[str]:
    """A key's items, tidy. Only in a known list do ・, a space or と part terms, as names hold them too."""
    text = unlabelled(text)
    whole = bare(tidy(text))
    items = split_outside_brackets(text, f"{ARROW.pattern}|[、,;]|(?<=[\\d)])または")
    if len(items) == 1:
        pieces = split_outside_brackets(text, "[・ ]|(?<=[ア-ン])[-と>]")
        if len(pieces) > 1 and all(label(tidy(piece)) for piece in pieces):
            items = pieces
        elif labels(whole) and (is_list or is_shuffled(whole) or re.fullmatch("[①-⑳○×]+", whole)):
            items = list(filter(label, whole))
        elif is_list:
            attempts = (
                split_outside_brackets(text, between) for between in ("/", "・", " ", "(?<![ぁ-ん])と")
            )
            items = next((attempt for attempt in attempts if len(attempt) > 1), items)
    return [bare(tidy(item)) for item in items]


def unlabelled(text: str) -> str:
    """The answers to several blanks, ①酸素 ②水素, as 酸素→水素. Any other text is left as it is."""
    before, *named = _BLANK_NAME.split(text)
    if not before and len(named) > 1:  # 記号:イ 名称:葉緑体, which cannot be taken for each other
        return "、".join(item.strip(" 、,;/") for item in named)
    before, *pieces = _BLANK_LABEL.split(text)
    names = [label(name.rstrip(":")) for name in pieces[::2]]
    items = [piece.strip(" 、,;/") for piece in pieces[1::2]]
    is_labelled = not before and len(set(names)) == len(items) > 1 and all(names) and all(items)
    if not is_labelled or any(ARROW.search(item) or item in "と・->" for item in items):
        return text
    by_name = dict(zip(map(str, names), items, strict=True))
    return "→".join(by_name[name] for name in sorted(by_name))


def split_outside_brackets(text: str, separator: str) -> list[str]:
    pieces, start = [], 0
    pattern = rf"[(（][^()（）]{{0,60}}[)）]|『[^『』]{{0,60}}』|({separator})"
    for found in re.finditer(pattern, text):
        if found[1] is not None:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [piece.strip() for piece in [*pieces, text[start:]] if piece.strip()]


def _is_prose(spelling: str, items: list[str]) -> bool:
    """Commas in a sentence whose clauses each look like a term: 体積は大、質量は小."""
    ends_in_particle = any(
        re.search("[^ぁ-ん](?:[はがでにをもてとや]|から)$|[^ぁ-ん][はが][^ぁ-ん]", item) for item in items
    )
    return is_phrase(spelling) and (ends_in_particle or spelling.endswith(("。", ".")))
