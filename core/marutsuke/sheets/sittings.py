"""Students who sat the test less than once, or more: absences and repeated submissions."""

from functools import lru_cache

from marutsuke.language import tr
from marutsuke.sheets import values
from marutsuke.sheets.records import NOTICE_RESUBMITTED, AnswerRecord, QuestionRecord
from marutsuke.sheets.students import Sitting


def settle_absences(
    sittings: list[Sitting], questions: dict[str, QuestionRecord], wide: list[bool], notes: list[str]
) -> None:
    """A student is absent where a column says so, or where 欠席 is all that they wrote."""
    named_tables = {sitting.table for sitting in sittings if sitting.name}
    papers: dict[object, list[AnswerRecord]] = {}
    for sitting in sittings:
        for answer in sitting.answers:
            answer.absent = sitting.absent
            paper = id(sitting) if wide[sitting.table] else (sitting.table, answer.class_name, answer.student)
            papers.setdefault(paper, []).append(answer)
    is_zero: dict[str, bool] = {}
    for answers in papers.values():
        first, written = answers[0], [answer for answer in answers if answer.answer.strip()]
        table = first.source[0]
        is_spare_number = not written and not first.name and wide[table] and table in named_tables
        is_noted_once = not written and any(answer.absent for answer in answers)
        for answer in answers if is_spare_number or is_noted_once else _said_absent(answers, questions):
            answer.absent = True
        student = f"{first.class_name} {first.student}".strip()
        is_zero[student] = is_zero.get(student, True) and len(answers) > 1 and not (written or first.absent)
    if zeros := [student for student, zero in is_zero.items() if zero]:
        notes.append(
            tr(
                "These students wrote nothing, so they score 0: {students}. If they were absent, write 欠席 "
                "in their answers and open the file again.",
                students=first_few(zeros),
            )
        )


def _said_absent(paper: list[AnswerRecord], questions: dict[str, QuestionRecord]) -> list[AnswerRecord]:
    """The whole paper where 欠席 is all that it holds, else a part of it that is filled with 欠席."""
    said = [answer for answer in paper if values.says_absent(answer.answer)]
    # 欠席 may be the very word that a question asks for.
    keys = (questions[answer.question] for answer in said)
    if all(any(map(values.says_absent, (key.key, *key.alternatives))) for key in keys):
        return []
    if len(said) == 1 and "休" in said[0].answer:
        return []  # an everyday word, and as likely an answer
    if len(said) == sum(any(map(str.isalnum, answer.answer.replace("ー", ""))) for answer in paper):
        return paper
    return said if len(said) > 1 else []


def first_few(names: list[str]) -> str:
    return ", ".join(names[:10]) + "…" * (len(names) > 10)


def number_submissions(sittings: list[Sitting], notes: list[str]) -> None:
    """Number each student's answers to one question in time order, and flag those that differ."""
    given: dict[tuple[str, str, str], list[tuple[Sitting, AnswerRecord]]] = {}
    for sitting in sittings:
        for answer in sitting.answers:
            given.setdefault((answer.class_name, answer.student, answer.question), []).append(
                (sitting, answer)
            )
    repeaters: dict[str, None] = {}
    parse_time = lru_cache(maxsize=None)(values.parse_time)
    for (group, student, _), repeats in given.items():
        if len(repeats) == 1:
            continue
        if all(sitting.time and parse_time(sitting.time) for sitting, _ in repeats):
            repeats.sort(key=lambda repeat: parse_time(repeat[0].time) or 0)
        repeats.sort(key=lambda repeat: repeat[0].time != "-")  # Moodle's attempt that was never handed in
        repeats.sort(key=lambda repeat: repeat[1].submission)  # as an earlier export numbered them
        differ = len({answer.answer for _, answer in repeats if not answer.absent}) > 1
        for number, (_, answer) in enumerate(repeats, 1):
            answer.submission = number
            if differ and not answer.notice:
                answer.notice = NOTICE_RESUBMITTED
        repeaters[f"{group} {student}".strip()] = None
    if repeaters:
        notes.append(
            tr(
                "These students submitted more than once: {students}. Every submission is "
                "kept, and the latest "
                "counts unless you choose another.",
                students=first_few(list(repeaters)),
            )
        )
