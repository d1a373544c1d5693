"""The plain values that an exam hands out."""

from typing import NamedTuple, Protocol

from marutsuke.grading.rules import Reason
from marutsuke.language import tr

# Arrays hold a verdict as its position here.
VERDICTS = ("correct", "incorrect", "partial", "blank", "held")
CORRECT, INCORRECT, PARTIAL, BLANK, HELD = range(len(VERDICTS))
MARK_VERDICTS = ("correct", "incorrect", "partial", "held")


class Mark(NamedTuple):
    """A teacher's decision. Only a partial mark has points of its own."""

    verdict: str
    points: float | None = None
    spares_file_marks: bool = False  # made on the unmarked among identical answers whose file marks differ


# Recorded when the teacher takes a mark back, so that it also overrules a mark in the spreadsheet.
NO_MARK = Mark("")


class Answer(Protocol):
    """Whatever names an answer: an AnswerGroup, a Result or an AnswerRecord."""

    @property
    def question(self) -> str: ...

    @property
    def answer(self) -> str: ...


class AnswerGroup(NamedTuple):
    """The identical answers to one question, as they stood when this was made."""

    question: str
    answer: str  # as the first of its students wrote it
    student: str  # that first student
    class_name: str
    position: int  # among the question's groups
    size: int  # how many students wrote it
    probability: float
    verdict: str
    points: float
    decided_by: str
    needs_review: bool
    confirmed: bool
    comment: str


class Result(NamedTuple):
    """One student's answer to one question."""

    class_name: str
    student: str
    name: str
    question: str
    answer: str
    probability: float
    verdict: str
    points: float | None  # None for an absent student; 0 for a submission that does not count
    max_points: float
    decided_by: str
    needs_review: bool
    confirmed: bool  # the teacher's ○, × or △, or a certain rule's
    absent: bool
    submission: int
    counted: bool  # false where another submission of this student's counts instead
    reference: str | None  # the file's own mark, while that is only compared with
    reason: Reason  # a rule's; str() words it
    comment: str
    group: int  # identical answers to one question share this number
    source: tuple[int, int]


class Tally(NamedTuple):
    """How many students' answers to one question stand at each verdict."""

    correct: int
    incorrect: int
    partial: int
    blank: int
    held: int
    needs_review: int
    confirmed: int
    total: int


def verdict_symbol(verdict: str) -> str:
    return {"correct": "○", "incorrect": "×", "partial": "△", "blank": tr("Blank"), "held": tr("Held")}[
        verdict
    ]
