"""Calling a late file's questions, students and submissions by the names that the grading knows them by."""

from dataclasses import replace
from datetime import datetime
from functools import cache

from marutsuke.sheets.columns import Role, fold
from marutsuke.sheets.questions import Key
from marutsuke.sheets.records import NOTICE_RESUBMITTED, AnswerRecord, Reading
from marutsuke.sheets.students import same_as
from marutsuke.sheets.values import parse_time

_Student = tuple[str, str]  # class and student
_Timed = dict[_Student, list[tuple[datetime, AnswerRecord]]]


def aligned(new: Reading, old: Reading) -> Reading:
    ids = _known_questions(new, old)
    students = _known_students(new.answers, old.answers)
    answers = []
    for answer in new.answers:
        group, student = students[answer.class_name, answer.student, answer.name]
        answers.append(replace(answer, class_name=group, student=student, question=ids[answer.question]))
    questions = [replace(question, id=ids[question.id]) for question in new.questions]
    new = replace(new, answers=answers, questions=questions)
    _number_later_submissions(new, old)
    return new


def _known_questions(new: Reading, old: Reading) -> dict[str, str]:
    """Q1 and 問１ are 問1, unless they have another key."""
    known, own = Key(old.questions), {question.id for question in new.questions}
    ids = {}
    for question in new.questions:
        found = known.find(question.id)
        if found and found.id not in own and question.key in ("", found.key):
            own.add(found.id)
            ids[question.id] = found.id
    return {question.id: ids.get(question.id, question.id) for question in new.questions}


def _known_students(new: list[AnswerRecord], old: list[AnswerRecord]) -> dict[tuple[str, str, str], _Student]:
    """02 in １組 is 2 in 1組. Where only one side has classes, the number and the name tell the student."""
    before = {(answer.class_name, answer.student): fold(answer.name) for answer in old}
    classes = {same_as(group): group for group, _ in before}
    by_number: dict[str, list[_Student]] = {}
    for known in before:
        by_number.setdefault(same_as(known[1]), []).append(known)
    arriving = dict.fromkeys((answer.class_name, answer.student, answer.name) for answer in new)
    taken = {(group, student) for group, student, _ in arriving}
    placed = {}
    for written, student, name in arriving:
        group = classes.get(same_as(written), written)
        same_number = [known for known in by_number.get(same_as(student), ()) if known not in taken]
        same_name = [known for known in same_number if before[known] == fold(name)]
        found = [known for known in same_number if known[0] == group] or [
            known for known in same_name if not group or (name and not known[0])
        ]
        is_known = len(found) == 1 and (group, student) not in before
        placed[written, student, name] = found[0] if is_known else (group, student)
        taken.add(placed[written, student, name])
    return placed


def _number_later_submissions(new: Reading, old: Reading) -> None:
    """Other answers sent at a later time are a further submission, and no correction of the first."""
    earlier = _timed_answers(old)
    for student, sent in _timed_answers(new).items():
        before = earlier.get(student, [])
        given = {(answer.question, answer.answer) for _, answer in before}
        asked = {question for question, _ in given}
        again = [answer for _, answer in sent if answer.question in asked]
        changed = [answer for answer in again if (answer.question, answer.answer) not in given]
        last = max((answer.submission for _, answer in before), default=0)
        if changed and min(time for time, _ in sent) > max(time for time, _ in before):
            for answer in changed:
                answer.notice = answer.notice or NOTICE_RESUBMITTED
            for answer in again:
                answer.submission += last
        elif again and not changed and {time for time, _ in sent} == {max(time for time, _ in before)}:
            shift = last - max(answer.submission for answer in again)  # that later file, loaded again
            for answer in again:
                answer.submission += shift


def _timed_answers(reading: Reading) -> _Timed:
    columns = [table.roles.index(Role.TIME) if Role.TIME in table.roles else None for table in reading.tables]
    parse = cache(parse_time)
    timed: _Timed = {}
    for answer in reading.answers:
        table, row = answer.source
        column = columns[table]
        if (
            column is not None
            and not answer.absent
            and (time := parse(reading.tables[table].rows[row][column]))
        ):
            # Excel drops the seconds when it saves a CSV file.
            timed.setdefault((answer.class_name, answer.student), []).append((time.replace(second=0), answer))
    return timed
