"""Taking in a late or corrected spreadsheet."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from marutsuke.errors import MarutsukeError
from marutsuke.exam.alignment import aligned
from marutsuke.language import tr
from marutsuke.sheets.columns import fold
from marutsuke.sheets.records import NOTICE_RESUBMITTED, AnswerRecord, QuestionRecord, Reading, Table

# Among fewer students than this, it is no surprise that most have had their answers corrected.
_SMALLEST_CLASS = 5
AnswerPlace = tuple[str, str, str, int]


class MergeSummary(NamedTuple):
    added: int
    changed: int
    unchanged: int


def merge_readings(old: Reading, new: Reading) -> tuple[Reading, MergeSummary]:
    """The new file's answers replace the same students' old ones; everyone else's stay."""
    new = aligned(new, old)
    arriving = {_name(answer): answer for answer in new.answers}
    _refuse_other_students(old.answers, arriving, is_same_file=bool(new.paths and new.paths[0] in old.paths))
    offset = len(old.tables)
    answers, changed, unchanged = [], 0, 0
    for before in old.answers:
        after = arriving.get(_name(before))
        # A make-up test lists the rest of the class as absent, which must not erase what they wrote.
        if after is None or (after.absent and not before.absent):
            arriving.pop(_name(before), None)
            answers.append(before)
            continue
        after = _moved(arriving.pop(_name(before)), offset)
        if after.answer == before.answer and after.absent == before.absent:
            unchanged += 1
            if after.mark is None:
                after.mark, after.mark_points = before.mark, before.mark_points
            after.comment = after.comment or before.comment
            if before.notice == NOTICE_RESUBMITTED:
                after.notice = after.notice or before.notice
        else:
            changed += 1
        answers.append(after)
    answers += [_moved(answer, offset) for answer in arriving.values()]

    questions = {question.id: question for question in old.questions}
    for question in new.questions:
        questions[question.id] = _overlay(questions.get(question.id, question), question)
    answers, tables = _without_unused_rows(answers, [*old.tables, *new.tables])
    paths = list(dict.fromkeys([*old.paths, *new.paths]))
    merged = replace(old, questions=list(questions.values()), answers=answers, tables=tables, paths=paths)
    return replace(merged, notes=new.notes), MergeSummary(len(arriving), changed, unchanged)


def rebase_key(edited: QuestionRecord, before: QuestionRecord, after: QuestionRecord) -> QuestionRecord:
    """The teacher's edited key, with whatever the new file corrects. 別解 from both are kept."""
    fields = [name for name in QuestionRecord.__slots__ if getattr(before, name) != getattr(after, name)]
    corrected = replace(edited, **{name: getattr(after, name) for name in fields})
    added = [text for text in edited.alternatives if text not in before.alternatives]
    return replace(corrected, alternatives=tuple(dict.fromkeys((*corrected.alternatives, *added))))


def _overlay(below: QuestionRecord, above: QuestionRecord) -> QuestionRecord:
    """What `above` states, and the rest from `below`."""
    stated = {name: getattr(above, name) for name in QuestionRecord.__slots__}
    return replace(below, **{name: value for name, value in stated.items() if value not in ("", (), None)})


def _refuse_other_students(
    old: list[AnswerRecord], arriving: dict[AnswerPlace, AnswerRecord], is_same_file: bool
) -> None:
    """Number 1 of another class must not replace this class's number 1."""
    changed_less_kept: Counter[tuple[str, str]] = Counter()
    renamed = False
    for before in old:
        after = arriving.get(_name(before))
        if after and before.answer.strip() and not after.absent:
            differs = after.answer != before.answer
            is_named = bool(before.name and after.name)
            renamed |= differs and is_named and fold(before.name) != fold(after.name)
            if not is_named:
                changed_less_kept[before.class_name, before.student] += 1 if differs else -1
    students = len(changed_less_kept)
    rewritten = sum(balance >= 0 for balance in changed_less_kept.values())
    if not is_same_file and (renamed or (students >= _SMALLEST_CLASS and 2 * rewritten > students)):
        raise MarutsukeError(
            tr(
                "The new file seems to hold other students under the same numbers, so nothing was changed. "
                "Add a 組 column to it, or put its class in its name, such as 2組."
            )
        )


def _name(answer: AnswerRecord) -> AnswerPlace:
    return answer.class_name, answer.student, answer.question, answer.submission


def _moved(answer: AnswerRecord, tables: int) -> AnswerRecord:
    return replace(answer, source=(answer.source[0] + tables, answer.source[1]))


def _without_unused_rows(
    answers: list[AnswerRecord], tables: list[Table]
) -> tuple[list[AnswerRecord], list[Table]]:
    used: dict[int, set[int]] = {}
    for answer in answers:
        used.setdefault(answer.source[0], set()).add(answer.source[1])
    kept: list[Table] = []
    sources: dict[tuple[int, int], tuple[int, int]] = {}
    for table, rows in sorted((table, sorted(rows)) for table, rows in used.items()):
        sources |= {(table, row): (len(kept), place) for place, row in enumerate(rows)}
        kept.append(replace(tables[table], rows=[tables[table].rows[row] for row in rows]))
    return [replace(answer, source=sources[answer.source]) for answer in answers], kept
