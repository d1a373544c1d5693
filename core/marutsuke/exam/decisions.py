"""Everything that the teacher has decided, and the edits that change it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from marutsuke.exam.values import Mark
from marutsuke.sheets.records import QuestionRecord, Reading

DEFAULT_THRESHOLD = 0.5
WHOLE_EXAM = ()

# An answer is named by its question and exact text, which outlive new keys and corrected spreadsheets.
AnswerName = tuple[str, str]


class SpotCheck(NamedTuple):
    """What an answer showed when it was drawn at random."""

    error_chance: float
    verdict: str


class Edit(NamedTuple):
    """Sets one entry in one of the Decisions' tables. None removes it."""

    table: str
    name: tuple[str, ...]
    value: Any


@dataclass
class Decisions:
    readings: dict[tuple[()], Reading] = field(default_factory=dict)
    ignore_marks: dict[tuple[()], bool] = field(default_factory=dict)
    thresholds: dict[tuple[str, ...], float] = field(default_factory=dict)  # (question,) or WHOLE_EXAM
    keys: dict[tuple[str], QuestionRecord] = field(default_factory=dict)
    marks: dict[AnswerName, Mark] = field(default_factory=dict)
    comments: dict[AnswerName, str] = field(default_factory=dict)
    spot_checks: dict[AnswerName, SpotCheck] = field(default_factory=dict)
    submissions: dict[tuple[str, str], int] = field(default_factory=dict)  # by (class, student)

    def current(self, edit: Edit) -> Edit:
        """The edit that would take `edit` back."""
        return edit._replace(value=getattr(self, edit.table).get(edit.name))

    def apply(self, edit: Edit) -> None:
        table = getattr(self, edit.table)
        if edit.value is None:
            table.pop(edit.name, None)
        else:
            table[edit.name] = edit.value

    def as_edits(self) -> list[Edit]:
        return [Edit(table, *entry) for table, entries in vars(self).items() for entry in entries.items()]
