"""Judging one answer against a key."""

import re
from dataclasses import replace
from functools import reduce

from marutsuke.grading.rules.breaches import breach
from marutsuke.grading.rules.conditions import LENGTH_RULES, Condition, Rule
from marutsuke.grading.rules.key import LISTS, Key
from marutsuke.grading.rules.kinds import ARROW, COMPARE, Kind, single_kind
from marutsuke.grading.rules.lists import Listing, compare_lists
from marutsuke.grading.rules.ruling import RIGHT, Reason, Ruling, closeness, doubt, wrong
from marutsuke.grading.rules.text import arabic, bare, fold, has, length, tidy
from marutsuke.grading.rules.wrapping import judge_mention, unwrapped

_NOT_KNOWING = "[わ分解判]か?(?:らない|らん|んない|りま[せへ]ん|らなかった)|[知し](?:りません|らない|らん)"
_GIVING_UP = re.compile(
    rf"(?:すみません|ごめんなさい)?[、。]?(?:よく|全然|ぜんぜん|まったく|全く|答えが)?"
    rf"(?:{_NOT_KNOWING}|(?:忘|わす)れ(?:た|ました)"
    r"|(?:覚|おぼ)えてい?(?:ない|ません)|不明|無回答|無解答|未回答|ワカリマセン)(?:です|でした)?"
    r"|(?:i )?(?:do ?n[o']?t know|have no idea|no idea|forgot|dunno)|idk|(?:i'm |i am )?not sure",
    re.IGNORECASE,
)
_ABOUT_NOT_KNOWING = re.compile(f"{_NOT_KNOWING}|忘れ|わすれ|覚えて|不明|know|forg[eo]t|idea|sure")
_MOST_REASONS = 5
_ONLY_MARKS = re.compile(r"[-?!.。、,・ー~_ ]+")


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


def identity(answer: str, key: Key | None = None) -> str:
    """Answers with one identity get one ruling, and may share a row and a mark.

    Pass the key: it lets a final 。 be folded away wherever no length limit turns on it. Identities
    can then change when the key is edited, so store a mark with the answer's own text.
    """
    if key is None:
        # ㎝ is one character and cm two, which a length limit can turn on.
        folded = fold(answer)
        return folded if length(folded) == length(answer) else f"{folded}\n{length(answer)}"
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
    if _gives_up(key, bare(text)):
        return wrong("gave-up"), text
    if key.kind is Kind.SENTENCE:
        return RIGHT if _differs_only_in_numerals(key, layers[0]) else Ruling(), text
    ruling, core = max(
        ((_judge_layer(key, layer), layer) for layer in reversed(layers)), key=lambda each: _clarity(each[0])
    )
    if ruling.reason.code in ("other-term", "unreadable"):
        if core in key.bracketed:
            return doubt("bracketed"), core
        if key.kind is Kind.TERM:
            mentions = (judge_mention(spelling, text) for spelling in key.tidy_spellings)
            ruling = next(filter(None, mentions), ruling)
    if key.is_example and ruling.certain and not ruling.is_right and key.kind is not Kind.TERM:
        ruling = doubt("example")
    return ruling, core


def _differs_only_in_numerals(key: Key, text: str) -> bool:
    return any(
        has(r"\d", spelling + text) and arabic(spelling) == arabic(text) for spelling in key.tidy_spellings
    )


def _clarity(ruling: Ruling) -> tuple[bool, ...]:
    """Orders the rulings on one answer's layers. On a tie the barest wins: 21cm, not 21cmです."""
    return ruling.is_right, ruling.reason.code not in ("other-term", "unreadable")


def _judge_layer(key: Key, text: str) -> Ruling:
    # The spellings that still hold their optional brackets come last, and count only when matched exactly.
    count = len(key.references)
    pairs = zip(key.spellings[:count], key.tidy_spellings, strict=False)
    return max((_compare(key, spelling, tidied, text) for spelling, tidied in pairs), key=closeness)


def _compare(key: Key, spelling: str, tidied: str, text: str) -> Ruling:
    if key.kind in LISTS:
        is_stated = key.kind_is_chosen or key.condition(Rule.ANY_ORDER) or ARROW.search(spelling)
        ordered = key.kind is Kind.ORDER
        listing = Listing(ordered, bool(is_stated), key.condition(Rule.ALL_OR_NOTHING) is not None)
        return compare_lists(spelling, text, listing)
    is_as_chosen = key.kind_is_chosen and (key.kind is not Kind.NUMBER or tidied == key.tidy_spellings[0])
    return COMPARE[key.kind if is_as_chosen else single_kind(tidied)](tidied, text)


def _gives_up(key: Key, text: str) -> bool:
    if _ONLY_MARKS.fullmatch(text):
        return not any(map(_ONLY_MARKS.fullmatch, key.tidy_spellings))
    # わかりません may be the very translation that was asked for.
    return bool(_GIVING_UP.fullmatch(text)) and not any(
        _ABOUT_NOT_KNOWING.search(spelling) and len(spelling) <= len(text) + 12
        for spelling in key.tidy_spellings
    )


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
    )
