"""Folding one question's identical answers into groups that share a mark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from marutsuke.exam.decisions import AnswerName
from marutsuke.exam.values import Mark
from marutsuke.sheets.records import NOTICE_RESUBMITTED, AnswerRecord


@dataclass(slots=True)
class Group:
    distinct: int  # its place in the Findings
    file_mark: Mark | None
    answers: list[AnswerRecord] = field(default_factory=list)

    @property
    def names(self) -> list[AnswerName]:
        """Each spelling in the group."""
        return list(dict.fromkeys((answer.question, answer.answer) for answer in self.answers))


def file_mark(answer: AnswerRecord) -> Mark | None:
    if answer.mark is None:
        return None
    return Mark(answer.mark, answer.mark_points if answer.mark == "partial" else None)


def is_garbled(answer: AnswerRecord) -> bool:
    """Whether the spreadsheet may have changed what the student typed."""
    return answer.notice not in ("", NOTICE_RESUBMITTED)


def fold(
    answers: Sequence[AnswerRecord],
    spellings: Mapping[str, int],
    marks: Mapping[AnswerName, Mark],
    ignore_file_marks: bool,
) -> list[Group]:
    """One group a distinct answer, unless its marks differ: then one for each mark, so that each is kept."""
    by_distinct: dict[int, list[AnswerRecord]] = {}
    for answer in answers:
        by_distinct.setdefault(spellings[answer.answer], []).append(answer)

    groups: list[Group] = []
    for distinct, same in by_distinct.items():
        in_file = [None if ignore_file_marks else file_mark(answer) for answer in same]
        if len(same) == 1:
            groups.append(Group(distinct, in_file[0], same))
            continue
        by_teacher = [marks.get((answer.question, answer.answer)) for answer in same]
        split: dict[tuple[Mark | None, Mark | None], Group] = {}
        for answer, *both in zip(same, _shared(in_file), _shared(by_teacher), strict=True):
            split.setdefault((both[0], both[1]), Group(distinct, both[0])).answers.append(answer)
        groups += split.values()
    return groups


def mark_of(group: Group, marks: Mapping[AnswerName, Mark]) -> Mark | None:
    """The mark made here if there is one, else the spreadsheet's."""
    for answer in group.answers:
        if (mark := marks.get((answer.question, answer.answer))) is not None:
            if mark.spares_file_marks and group.file_mark:
                break
            return mark if mark.verdict else None
    return group.file_mark


def _shared(marks: list[Mark | None]) -> list[Mark | None]:
    """Where all the marks given agree, the unmarked answers take that mark too."""
    given = set(marks) - {None}
    return [given.pop()] * len(marks) if len(given) == 1 else marks
