"""A rule's decision on one answer, and its reason in words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from marutsuke.language import tr

Verdict = Literal["correct", "incorrect", "blank"]

_WORDING: dict[str, Callable[..., str]] = {
    "blank": lambda: tr("Nothing is written."),
    "gave-up": lambda: tr("The answer makes no attempt."),
    "match": lambda: tr("It matches the key."),
    "in-sentence": lambda: tr("The key is inside a longer answer."),
    "negated": lambda: tr("The answer denies the key."),
    "guesses": lambda: tr("The answer lists more than was asked for."),
    "other-term": lambda: tr("It is not the key, but may be another name for it."),
    "short-form": lambda: tr("It may be a short form of the key."),
    "longer-word": lambda: tr("The key is only part of a longer word."),
    "reading": lambda: tr("It reads like the key, but is written with other characters."),
    "spelling": lambda: tr("Only the marks, numerals or script differ from the key."),
    "case": lambda: tr("Capital and small letters differ from the key."),
    "bracketed": lambda: tr("It is only the part of the key that is in brackets."),
    "ruled-out": lambda: tr("The key rules this answer out."),
    "example": lambda: tr("The key is only an example, so other answers may be right."),
    "other-number": lambda: tr("The value differs from the key."),
    "unreadable": lambda: tr("It is not written in a form that can be compared with the key."),
    "no-unit": lambda: tr("The number is right, but the unit is missing."),
    "other-unit": lambda: tr("The number is right, but the unit differs."),
    "converted": lambda: tr("It is the same amount in another unit."),
    "figures": lambda: tr("The rounding or the significant figures differ."),
    "other-form": lambda: tr("It has the same value in another form."),
    "qualifier": lambda: tr("The words that go with the number differ."),
    "in-range": lambda: tr("It lies within the key's range."),
    "other-choice": lambda: tr("It is another choice."),
    "other-order": lambda: tr("The items are right, but their order differs."),
    "some-items": lambda right, total: tr("{right} of {total} items are right.", right=right, total=total),
    "too-long": lambda count, limit: tr(
        "Length {count}: over the limit of {limit}.", count=count, limit=limit
    ),
    "too-short": lambda count, limit: tr("Length {count}: short of {limit}.", count=count, limit=limit),
    "far-from-length": lambda count, limit: tr("Length {count}: far from {limit}.", count=count, limit=limit),
    "missing-words": lambda words: tr("Required words are missing: {words}.", words=words),
    "ending": lambda endings: tr("It does not end in {endings}.", endings=endings),
    "not-extracted": lambda: tr("It is not copied exactly from the passage."),
    "not-kanji": lambda: tr("It is not written in kanji."),
    "not-kana": lambda: tr("It is not written in the kana that were asked for."),
}
# What each doubt says of the answer, in log-odds. The model can weigh meaning, but misses these cues.
_LEANS = {
    **dict.fromkeys(("reading", "spelling", "bracketed", "no-unit", "converted", "other-form"), 1.5),
    **dict.fromkeys(("in-sentence", "short-form", "figures", "in-range"), 1.0),
    **dict.fromkeys(("other-term", "unreadable", "some-items"), -1.5),
    **dict.fromkeys(("negated", "guesses", "other-number"), -2.5),
}
_LIKELY = 1.5
# The model learned mostly from sentences, so beside a rule's finding its score counts for this much.
_MODEL_WEIGHT = 0.6


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a rule decided. `str(reason)` words it in the user's language; it is false when there is none."""

    code: str = ""
    values: tuple[str, ...] = ()
    also: "Reason | None" = None

    def __bool__(self) -> bool:
        return bool(self.code)

    def __str__(self) -> str:
        words = _WORDING[self.code](*self.values) if self else ""
        return f"{words} {self.also}" if self.also else words


@dataclass(frozen=True, slots=True)
class Ruling:
    """No verdict leaves the answer to the model. An uncertain verdict stands, with the model's probability.

    A deduction, in points, turns an answer that would be correct into a partial one.
    """

    verdict: Verdict | None = None
    certain: bool = False
    needs_review: bool = False
    deduction: float = 0.0
    reason: Reason = Reason()
    lean: float = 0.0

    def log_odds(self, model: float) -> float:
        """That the content is right, given the model's log-odds."""
        return self.lean + model * (_MODEL_WEIGHT if self.verdict else 1)

    @property
    def is_right(self) -> bool:
        return self.certain and self.verdict == "correct"

    @property
    def is_vague(self) -> bool:
        """The answer is not the key, and nothing more is known of it."""
        return self.reason.code in ("other-term", "unreadable")


RIGHT = Ruling("correct", certain=True, reason=Reason("match"))


def wrong(code: str, *values: object) -> Ruling:
    return Ruling("incorrect", certain=True, reason=Reason(code, tuple(map(str, values))))


def doubt(code: str, *values: object, likely: bool = False) -> Ruling:
    """For the teacher to settle. Until then it is marked ×, or ○ where most teachers would pass it."""
    verdict: Verdict = "correct" if likely else "incorrect"
    lean = _LEANS.get(code, 0.0) + _LIKELY * likely
    return Ruling(verdict, needs_review=True, reason=Reason(code, tuple(map(str, values))), lean=lean)


def closeness(ruling: Ruling) -> tuple[bool, ...]:
    """Orders the rulings against a key's several spellings: the kindest and most telling wins."""
    return ruling.is_right, ruling.verdict == "correct", ruling.needs_review, not ruling.is_vague
