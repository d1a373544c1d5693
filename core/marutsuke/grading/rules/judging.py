"""Judging one answer against a key."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from marutsuke.grading.rules.breaches import breach
from marutsuke.grading.rules.conditions import LENGTH_RULES, Condition, Rule
from marutsuke.grading.rules.giving_up import gives_up
from marutsuke.grading.rules.key import LISTS, Key
from marutsuke.grading.rules.kinds import ARROW, COMPARE, Kind, single_kind, unlabelled
from marutsuke.grading.rules.lists import Listing, compare_lists
from marutsuke.grading.rules.mentions import judge_mention
from marutsuke.grading.rules.ruling import RIGHT, Reason, Ruling, closeness, doubt, wrong
from marutsuke.grading.rules.text import arabic, bare, has, tidy
from marutsuke.grading.rules.wrapping import predicate, unwrapped

_MOST_REASONS = 5
_MOST_MENTIONED = 32
_LONGEST_PHRASE = 15


def judge(key: Key, answer: str) -> Ruling:
    text = tidy(answer)
    if not text:
        return Ruling("blank", certain=True, reason=Reason("blank"))
    if not key.spellings:
        return Ruling()
    ruling, core = _judge_content(key, text)
    if not key.conditions or ruling.reason.code == "gave-up":
        return ruling
    is_sentence = key.kind is Kind.SENTENCE
    breaches = []
    for condition in key.conditions:
        # A term is measured without the です or 。 after it; a sentence as it was typed.
        measured = answer if is_sentence else text if condition.rule is Rule.EXTRACT else core
        if found := breach(condition, measured, key.tidy_spellings, is_sentence):
            breaches.append((condition, found))
    return _with_breaches(_with_part_marks(key, ruling), breaches)


def identity(answer: str, key: Key) -> str:
    """Answers with one identity get one ruling, and may share a row and a mark.

    A final 。 is folded away unless a length limit turns on it. Identities can thus change when the key
    is edited, so store a mark with the answer's own text.
    """
    limits = [each for each in key.conditions if each.rule in LENGTH_RULES and key.kind is Kind.SENTENCE]
    text = tidy(answer)
    broken = [
        found.reason.values[0] for limit in limits if text and (found := breach(limit, answer, (), True))
    ]
    return "\n".join([text, *broken])


def _judge_content(key: Key, text: str) -> tuple[Ruling, str]:
    """The ruling before any condition, and the part of the answer that it rests on."""
    layers = [bare(text)] if key.kind is Kind.SENTENCE else unwrapped(text)
    for layer in layers:
        if layer in key.refused:
            return wrong("ruled-out"), layer
        if layer in key.tidy_spellings:
            return RIGHT, layer
    if gives_up(bare(text), key.tidy_spellings):
        return wrong("gave-up"), text
    if key.kind is Kind.SENTENCE:
        return _judge_sentence(key, layers[0]), text
    stated = predicate(text)
    rulings = {layer: _judge_layer(key, layer) for layer in filter(None, [stated, *reversed(layers)])}
    # On a tie the barest wins: 21cm, not 21cmです.
    core = max(rulings, key=lambda layer: (rulings[layer].is_right, not rulings[layer].is_vague))
    ruling = rulings[core]
    if ruling.is_right and core not in layers:
        return replace(doubt("in-sentence", likely=True), needs_review=False), core
    if ruling.needs_review and core in key.bracketed:
        return doubt("bracketed", likely=_is_other_name(key, core)), core
    if ruling.is_vague and key.kind in (Kind.TERM, Kind.NUMBER):
        ruling = _best_mention(key.tidy_spellings, bare(text)) or ruling
    if key.is_example and ruling.certain and not ruling.is_right and key.kind is not Kind.TERM:
        ruling = doubt("example")
    return ruling, core


def _is_other_name(key: Key, bracketed: str) -> bool:
    """聖徳太子(厩戸皇子) and ヨーロッパ連合(EU) give another name, where 太平洋(側) gives a part."""
    is_last = any(spelling[:-1].endswith(bracketed) for spelling in key.tidy_spellings)
    shortest = 2 if bracketed.isascii() and bracketed.isupper() else max(len(key.tidy_spellings[0]), 3)
    return key.kind is Kind.TERM and is_last and len(bracketed) >= shortest


def _judge_sentence(key: Key, text: str) -> Ruling:
    if _differs_only_in_numerals(key, text):
        return RIGHT
    # A title or a short phrase, such as 走れメロス, is left to the model, with a hint if the answer holds it.
    phrases = [each for each in key.tidy_spellings if len(each) <= _LONGEST_PHRASE and each in text]
    mention = _best_mention(phrases, text)
    if mention and (mention.verdict == "correct" or mention.lean < 0):
        return Ruling(lean=mention.lean)
    return Ruling()


def _best_mention(spellings: Sequence[str], text: str) -> Ruling | None:
    mentions = (judge_mention(spelling, text) for spelling in spellings[:_MOST_MENTIONED])
    # A denial of one 別解 is no certain ×, if the answer may hold another.
    return max(filter(None, mentions), key=lambda ruling: (not ruling.certain, ruling.lean), default=None)


def _differs_only_in_numerals(key: Key, text: str) -> bool:
    return any(
        has(r"\d", spelling + text) and arabic(spelling) == arabic(text) for spelling in key.tidy_spellings
    )


def _judge_layer(key: Key, text: str) -> Ruling:
    # The spellings that still hold their optional brackets come last, and count only when matched exactly.
    count = len(key.references)
    pairs = zip(key.spellings[:count], key.tidy_spellings, strict=False)
    return max((_compare(key, spelling, tidied, text) for spelling, tidied in pairs), key=closeness)


def _compare(key: Key, spelling: str, tidied: str, text: str) -> Ruling:
    if key.kind in LISTS:
        is_stated = key.kind_is_chosen or key.condition(Rule.ANY_ORDER) or ARROW.search(unlabelled(spelling))
        ordered = key.kind is Kind.ORDER
        listing = Listing(ordered, bool(is_stated), key.condition(Rule.ALL_OR_NOTHING) is not None)
        return compare_lists(spelling, text, listing)
    is_as_chosen = key.kind_is_chosen and (key.kind is not Kind.NUMBER or tidied == key.tidy_spellings[0])
    return COMPARE[key.kind if is_as_chosen else single_kind(tidied)](tidied, text)


def _with_part_marks(key: Key, ruling: Ruling) -> Ruling:
    """完答 with a deduction: a list that is partly right passes, less those points."""
    complete = key.condition(Rule.ALL_OR_NOTHING)
    is_partly_right = ruling.reason.code == "some-items" and ruling.reason.values[0] != "0"
    if complete and complete.deduction is not None and is_partly_right:
        return replace(ruling, verdict="correct", deduction=complete.deduction)
    return ruling


def _with_breaches(ruling: Ruling, breaches: list[tuple[Condition, Ruling]]) -> Ruling:
    if not breaches or (ruling.certain and ruling.verdict == "incorrect"):
        return ruling
    reasons = [found.reason for _, found in breaches[:_MOST_REASONS]]
    if ruling.needs_review:
        reasons.append(ruling.reason)
    reason = reduce(lambda later, earlier: replace(earlier, also=later), reversed(reasons))
    if any(found.certain and condition.deduction is None for condition, found in breaches):
        return Ruling("incorrect", certain=True, reason=reason)
    deduction = ruling.deduction + sum(condition.deduction or 0 for condition, _ in breaches)
    in_doubt = any(found.needs_review for _, found in breaches)
    # The teacher has priced a term in kana, so it is not marked × meanwhile.
    is_priced = ruling.reason.code in ("reading", "spelling") and deduction > 0
    return Ruling(
        "correct" if is_priced else ruling.verdict,
        certain=ruling.certain and not in_doubt,
        needs_review=ruling.needs_review or in_doubt,
        deduction=deduction,
        reason=reason,
        lean=ruling.lean,
    )
