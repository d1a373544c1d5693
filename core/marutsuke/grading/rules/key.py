"""A question's key, as the rules understand it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from marutsuke.grading.rules.breaches import breach
from marutsuke.grading.rules.conditions import Condition, Rule, parse_conditions, quoted
from marutsuke.grading.rules.elements import parse_elements
from marutsuke.grading.rules.kinds import ARROW, Kind, infer_kind, list_items
from marutsuke.grading.rules.notation import Notation
from marutsuke.grading.rules.text import bare, fold, tidy
from marutsuke.language import tr

LISTS = (Kind.SET, Kind.ORDER)
_MOST_SHOWN = 8


@dataclass(frozen=True)
class Key:
    kind: Kind
    inferred_kind: Kind
    kind_is_chosen: bool
    references: tuple[str, ...]  # the accepted answers, as the model should see them
    spellings: tuple[str, ...]  # every accepted way of writing them
    conditions: tuple[Condition, ...]
    elements: tuple[tuple[str, float], ...]
    bracketed: tuple[str, ...]
    refused: tuple[str, ...]
    unread: tuple[str, ...]  # conditions and notes that no rule checks
    is_example: bool

    @cached_property
    def tidy_spellings(self) -> tuple[str, ...]:
        return tuple(bare(tidy(spelling)) for spelling in self.spellings)

    def condition(self, rule: Rule) -> Condition | None:
        return next((condition for condition in self.conditions if condition.rule is rule), None)

    def describe(self) -> str:
        """How the key was understood, in plain lines."""
        return "\n".join(self.summary() + self.warnings())

    def summary(self) -> list[str]:
        if not self.spellings:
            return [tr("There is no key yet.")]
        lines = [self._method(), tr("Accepted: {answers}", answers=self._accepted())]
        if self.refused:
            lines.append(tr("Not accepted: {answers}", answers=quoted(self.refused)))
        lines += [_with_penalty(condition) for condition in self.conditions]
        lines += [
            tr("Element: {text} ({points:g} pt)", text=text, points=points) for text, points in self.elements
        ]
        return lines

    def warnings(self) -> list[str]:
        found = [tr("Not checked, because it was not understood: {text}", text=text) for text in self.unread]
        is_sentence = self.kind is Kind.SENTENCE
        for condition in self.conditions if self.spellings else ():
            breaches = (breach(condition, each, self.tidy_spellings, is_sentence) for each in self.spellings)
            if all(breaches):
                found.append(tr("The key itself breaks a condition: {text}", text=condition.describe()))
        return found

    def _method(self) -> str:
        if self.condition(Rule.EXTRACT):
            return tr("An extract: it must match the key character for character.")
        return {
            Kind.SENTENCE: tr("A sentence: the model judges each answer by its meaning."),
            Kind.TERM: tr("A term: a match is ○. Any other answer is × and is shown to you once."),
            Kind.NUMBER: tr(
                "A number: value and unit must match. The same amount in another form is shown to you."
            ),
            Kind.EXPRESSION: tr("Algebra: a match is ○. The same value in another form is shown to you."),
            Kind.CHOICE: tr("One choice: its label must match."),
            Kind.SET: tr("Several items, in any order."),
            Kind.ORDER: tr("Several items, in this order."),
        }[self.kind]

    def _accepted(self) -> str:
        shown = self.references
        if self.kind in LISTS:
            between = " → " if self.kind is Kind.ORDER else " + "
            shown = tuple(between.join(list_items(each, is_list=True)) for each in shown)
        return quoted(shown[:_MOST_SHOWN]) + ("…" if len(shown) > _MOST_SHOWN else "")


def parse_key(
    key: str,
    alternatives: Iterable[str] = (),
    conditions: str = "",
    kind: str | None = None,
    elements: str = "",
) -> Key:
    """Never raises on a teacher's text. An empty or unknown `kind` is inferred."""
    alternatives = tuple(alternatives)
    chosen = Kind.named(kind or "")
    is_list = chosen in LISTS or (not chosen and bool(re.search("順不同|順序不問|完答", conditions + key)))
    notation = Notation()
    notation.read(key, is_list)
    own = list(notation.spellings)
    for alternative in alternatives:
        notation.read(alternative, is_list)
    if not notation.spellings:  # a note alone, such as （例）, still has to stand for a key
        notation.spellings = [fold(cell) for cell in (key, *alternatives) if tidy(cell)]
        notation.written = list(notation.spellings)
    stated, unread = parse_conditions("\n".join([conditions, *notation.conditions]))
    # A pupil's sentence added as a 別解 must not turn a term into a sentence.
    inferred = _infer(own[:1] or notation.spellings[:1], is_list, {each.rule for each in stated})
    final = chosen or inferred
    spellings = notation.spellings
    if final is Kind.TERM:  # a 別解 that lists terms
        listed = [each for each in notation.written[1:] if each in spellings and infer_kind(each) is Kind.SET]
        spellings = spellings + [item for each in listed for item in list_items(each)]
    references = notation.written if final is Kind.SENTENCE else spellings
    return Key(
        kind=final,
        inferred_kind=inferred,
        kind_is_chosen=chosen is not None,
        references=_as_typed(references, [key, *alternatives]),
        spellings=tuple(dict.fromkeys(spellings + notation.written)),
        conditions=stated,
        elements=parse_elements(elements),
        bracketed=tuple(notation.bracketed),
        refused=tuple(bare(tidy(each)) for each in notation.refused),
        unread=(*unread, *notation.remarks),
        is_example=notation.is_example,
    )


def _infer(first_spelling: list[str], is_list: bool, rules: set[Rule]) -> Kind:
    if not first_spelling:
        return Kind.SENTENCE
    kind = infer_kind(first_spelling[0], is_list)
    if kind is Kind.ORDER and Rule.ANY_ORDER in rules and not ARROW.search(first_spelling[0]):
        return Kind.SET
    if Rule.EXTRACT in rules and kind is Kind.SENTENCE:
        return Kind.TERM
    return Kind.SENTENCE if kind is Kind.TERM and rules & {Rule.ENDING, Rule.WORDS} else kind


def _as_typed(references: list[str], cells: list[str]) -> tuple[str, ...]:
    """A key that holds no notation reaches the model untouched."""
    typed = {fold(cell): cell.strip() for cell in cells}
    return tuple(dict.fromkeys(typed.get(reference, reference) for reference in references))


def _with_penalty(condition: Condition) -> str:
    text = condition.describe()
    if condition.rule is Rule.ANY_ORDER:
        return tr("Condition: {text}", text=text)
    if condition.rule is Rule.ABOUT:
        return tr("Condition: {text} (else shown to you)", text=text)
    if condition.deduction is None:
        return tr("Condition: {text} (else ×)", text=text)
    return tr("Condition: {text} (else −{points:g} pt)", text=text, points=condition.deduction)
