"""The teacher's marks as training examples. A rule's or a model's verdict never becomes one."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz

from marutsuke.errors import MarutsukeError
from marutsuke.exam import Exam, Question, load
from marutsuke.exam.grouping import fold, is_garbled, mark_of
from marutsuke.grading.rules import Key, identity, judge
from marutsuke.language import tr
from marutsuke.learning.examples import Example
from marutsuke.sheets import Mapping

Source = str | Path | Exam | Example
Sources = Source | Iterable[Source]

LEAST_ANSWERS = 30
LEAST_QUESTIONS = 3
_TEST_SHARE = 0.2
_CALIBRATION_SHARE = 0.15
_SPLITS_TRIED = 200


class Split(NamedTuple):
    training: list[Example]
    calibration: list[Example]
    test: list[Example]


def marked_examples(
    sources: Sources, key: str | Path | None = None, mapping: Mapping | None = None
) -> list[Example]:
    """Each file is a test of its own, since two tests both have a 問1."""
    examples = []
    for source in [sources] if isinstance(sources, Source) else sources:
        if isinstance(source, Example):
            examples.append(source)
            continue
        exam = source if isinstance(source, Exam) else _closed_exam(Path(source), key, mapping)
        examples += [example for question in exam.questions for example in _examples_of(question, exam)]
    said = {(each.group, each.answer, each.correct): each for each in examples}
    return [each for each in said.values() if (each.group, each.answer, not each.correct) not in said]


def require_enough(examples: Sequence[Example], least_questions: int = LEAST_QUESTIONS) -> None:
    if not examples:
        raise MarutsukeError(
            tr("There are no marks to learn from. Mark some answers, or put ○ and × in a 正誤 column.")
        )
    if not has_both_classes(examples):
        raise MarutsukeError(
            tr(
                "Every marked answer is {mark}. Training needs both right and wrong answers.",
                mark="○" if examples[0].correct else "×",
            )
        )
    if len(examples) < LEAST_ANSWERS or count_questions(examples) < least_questions:
        raise MarutsukeError(
            tr(
                "There is too little data (different marked answers: {answers}, questions: {questions}). "
                "Give at least {least_answers} answers to {least_questions} questions.",
                answers=len(examples),
                questions=count_questions(examples),
                least_answers=LEAST_ANSWERS,
                least_questions=least_questions,
            )
        )


def count_questions(examples: Iterable[Example]) -> int:
    return len({example.group for example in examples})


def has_both_classes(examples: Iterable[Example]) -> bool:
    return len({example.correct for example in examples}) == 2


def split_by_question(examples: Sequence[Example]) -> Split:
    """Three parts that share no question, each with right and wrong answers."""
    require_enough(examples)
    groups = {example.group for example in examples}
    tested = max(1, round(_TEST_SHARE * len(groups)))
    held_out = tested + max(1, round(_CALIBRATION_SHARE * len(groups)))
    for attempt in range(_SPLITS_TRIED):
        # By digest, so that a question held out this term mostly stays so when more are added.
        order = sorted(groups, key=lambda group: hashlib.sha256(ascii((attempt, group)).encode()).digest())
        parts = map(set, (order[held_out:], order[tested:held_out], order[:tested]))
        split = Split(*([each for each in examples if each.group in part] for part in parts))
        if all(map(has_both_classes, split)):
            return split
    raise too_few_mixed_questions()


def too_few_mixed_questions() -> MarutsukeError:
    return MarutsukeError(
        tr("Too few questions have both ○ and × marks to train on some and test on others. Mark more.")
    )


def _closed_exam(path: Path, key: str | Path | None, mapping: Mapping | None) -> Exam:
    exam = load(path, key, mapping=mapping)
    exam.close()
    if all(question.lacks_key for question in exam.questions):
        try:
            exam.require_keys()
        except MarutsukeError as error:
            raise MarutsukeError(f"{path.name}: {error}") from error
    return exam


def _examples_of(question: Question, exam: Exam) -> Iterator[Example]:
    if question.lacks_key or not question.key.references:
        return
    key, marks = question.key, exam.decisions.marks
    places: dict[str, int] = {}
    texts = dict.fromkeys(answer.answer for answer in question.answers)
    spellings = {text: places.setdefault(identity(text, key), len(places)) for text in texts}
    first_spelling = {place: text for text, place in reversed(spellings.items())}
    # The key names the question, so that one set again next year stays on the same side of a split.
    name = "".join(unicodedata.normalize("NFKC", key.references[0]).split()).rstrip("。.")
    for group in fold(question.answers, spellings, marks, ignore_file_marks=False):
        mark, text = mark_of(group, marks), first_spelling[group.distinct]
        if mark is None or mark.verdict == "held" or any(map(is_garbled, group.answers)):
            continue
        correct = mark.verdict == "correct"
        if _is_about_content(key, text, correct):
            nearest = max(key.references, key=lambda reference: fuzz.ratio(reference, text))
            yield Example(nearest, text, correct, question.record.text, name)


def _is_about_content(key: Key, answer: str, correct: bool) -> bool:
    """An answer marked down for its length or its ending may well mean the right thing."""
    ruling = judge(key, answer)
    broke_a_condition = ruling.deduction or (key.conditions and ruling.certain and not ruling.is_right)
    return ruling.verdict != "blank" and (correct or not broke_a_condition)
