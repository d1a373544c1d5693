"""Judging several items, in any order or in the key's."""

import re
from functools import lru_cache
from typing import NamedTuple

from marutsuke.grading.rules.choices import label, labels, loosely, same_family
from marutsuke.grading.rules.kinds import (
    ARROW,
    COMPARE,
    list_items,
    single_kind,
    split_outside_brackets,
    unlabelled,
)
from marutsuke.grading.rules.ruling import RIGHT, Ruling, doubt, wrong
from marutsuke.grading.rules.text import bare

_LONGEST = 500
_JOINING = re.compile(r"(?:[-、,;・/ 「」→>とや]|および|及び|and){0,6}")
_VARIABLE = re.compile("[a-z]=")


class Listing(NamedTuple):
    ordered: bool
    order_is_stated: bool  # by arrows, by 順不同 or by the teacher; else only guessed from the key
    all_or_nothing: bool


def compare_lists(key: str, answer: str, listing: Listing) -> Ruling:
    wanted = _key_items(key)
    answer = re.sub("の順[番に]?$", "", answer)
    if unlabelled(key) != key:
        answer = unlabelled(answer)
    if len(answer) > _LONGEST or len(key) > _LONGEST:
        return doubt("unreadable")
    if all(map(label, wanted)) and (given := labels(answer)):
        return _compare_labels([label(item) or item for item in wanted], given, listing)
    ruling = _compare_items(wanted, _answer_items(answer, wanted), listing)
    holds_all = all(len(item) > 1 and not item.isascii() and item in answer for item in wanted)
    is_sentence = ruling.needs_review and ruling.reason.code == "some-items" and holds_all
    return doubt("in-sentence") if is_sentence else ruling


@lru_cache(maxsize=1024)
def _key_items(key: str) -> list[str]:
    return _with_variables(list_items(key, is_list=True))


def _with_variables(items: list[str]) -> list[str]:
    """x=2,3 as x=2,x=3."""
    variable = _VARIABLE.match(items[0]) if items else None
    return [item if "=" in item or not variable else variable[0] + item for item in items]


def _answer_items(answer: str, wanted: list[str]) -> list[str]:
    # The key's own items may hold a separator, and spaces between words are already gone.
    known = "|".join(map(re.escape, sorted(wanted, key=len, reverse=True)))
    pieces = re.split(f"({known})", answer)
    joins = pieces[::2]
    is_run_together = any(
        not join.strip("-/") and (before[-1:] + after[:1]).isascii()
        for before, join, after in zip(pieces[1::2], joins[1:], pieces[3::2], strict=False)
    )
    has_minus = any(join.endswith("-") for join in joins)
    if all(map(_JOINING.fullmatch, joins)) and not is_run_together and not has_minus:
        return pieces[1::2]
    items = split_outside_brackets(answer, f"{ARROW.pattern}|[、,;]|または|(?<=\\d)(?=[a-z]=)")
    if len(items) == 1:
        items = split_outside_brackets(answer, "[・ ]|(?<![ぁ-ん])と")
    return _with_variables([bare(item) for item in items])


def _compare_labels(wanted: list[str], given: list[str], listing: Listing) -> Ruling:
    if not same_family(wanted[0] if wanted else "", "".join(given)) and not set(given) <= set(wanted):
        arrange = list if listing.ordered else sorted
        alike = arrange(map(loosely, wanted)) == arrange(map(loosely, given))
        return doubt("spelling", likely=not given[0].isascii()) if alike else doubt("unreadable")
    if given == wanted:
        return RIGHT
    if sorted(given) == sorted(wanted):
        if not listing.ordered:
            return RIGHT
        return wrong("other-order") if listing.order_is_stated else doubt("other-order")
    if len(given) > len(wanted):
        return doubt("guesses") if set(given) == set(wanted) else wrong("guesses")
    right = sum(map(str.__eq__, wanted, given)) if listing.ordered else len(set(wanted) & set(given))
    is_settled = listing.all_or_nothing or not right or (listing.ordered and listing.order_is_stated)
    return (wrong if is_settled else doubt)("some-items", right, len(wanted))


def _compare_items(wanted: list[str], given: list[str], listing: Listing) -> Ruling:
    if len(given) > 2 * len(wanted):
        return doubt("guesses")
    table = [[_compare_item(ours, theirs) for theirs in given] for ours in wanted]
    unused = list(range(len(given)))
    places = []
    for row in table:
        place = next((at for at in unused if row[at].is_right), None)
        if place is not None:
            unused.remove(place)
            places.append(place)
    if len(places) == len(wanted):
        if unused:
            return doubt("guesses")
        if places == sorted(places):
            return RIGHT
        if listing.ordered:
            return wrong("other-order") if listing.order_is_stated else doubt("other-order")
        # Two terms may belong to two blanks; the values of variables name their own places.
        is_free = listing.order_is_stated or all(map(_VARIABLE.match, wanted))
        return RIGHT if is_free else doubt("other-order", likely=True)
    unknown = [at for at in unused if not any(row[at].is_right for row in table)]
    may_be_right = any(row[at].needs_review for row in table for at in unknown)
    is_settled = not may_be_right and (listing.all_or_nothing or not places)
    return (wrong if is_settled else doubt)("some-items", len(places), len(wanted))


def _compare_item(key: str, answer: str) -> Ruling:
    return RIGHT if key == answer else COMPARE[single_kind(key)](key, answer)
