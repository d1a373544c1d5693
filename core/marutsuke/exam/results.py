"""One row an answer, for exports, reports and `Exam.results()`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from marutsuke.exam.question import Question
from marutsuke.exam.values import VERDICTS, Result
from marutsuke.grading.rules import Reason
from marutsuke.sheets.records import NOTICE_RESUBMITTED, AnswerRecord

if TYPE_CHECKING:
    import pandas as pd

Student = tuple[str, str]  # class and student


def repeated_submissions(answers: Sequence[AnswerRecord]) -> dict[Student, list[AnswerRecord]]:
    """All the answers of each student who submitted more than once."""
    repeated: dict[Student, list[AnswerRecord]] = {
        (answer.class_name, answer.student): [] for answer in answers if answer.submission > 1
    }
    for answer in answers if repeated else ():
        if (student := (answer.class_name, answer.student)) in repeated:
            repeated[student].append(answer)
    return repeated


def chosen_submissions(answers: Sequence[AnswerRecord]) -> dict[Student, int]:
    """The choices that an earlier export recorded."""
    return {(answer.class_name, answer.student): answer.submission for answer in answers if answer.chosen}


def result_rows(
    answers: Sequence[AnswerRecord],
    questions: Iterable[Question],
    chosen: Mapping[Student, int],
    ignore_marks: bool,
) -> Iterator[Result]:
    max_points = {}
    graded: dict[int, tuple] = {}
    for question in questions:
        max_points[question.id] = question.max_points
        graded.update(_graded(question))
    superseded = _superseded(answers, chosen)
    absent = (0.0, "blank", None, "rule", False, True, Reason(), "", -1)

    for answer in answers:
        probability, verdict, points, decided_by, review, confirmed, reason, comment, group = graded.get(
            id(answer), absent
        )
        counted = id(answer) not in superseded
        unresolved = answer.notice == NOTICE_RESUBMITTED and (answer.class_name, answer.student) not in chosen
        yield Result(
            answer.class_name,
            answer.student,
            answer.name,
            answer.question,
            answer.answer,
            probability,
            verdict,
            points if counted or answer.absent else 0.0,
            max_points[answer.question],
            decided_by,
            review or unresolved,
            confirmed and not unresolved,
            answer.absent,
            answer.submission,
            counted,
            answer.mark if ignore_marks else None,
            reason,
            answer.comment if comment is None else comment,
            group,
            answer.source,
        )


def as_frame(rows: Sequence[Result]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=Result._fields).drop(columns=["source", "group"])
    frame["reason"] = frame["reason"].map(
        {reason: str(reason) if reason else "" for reason in set(frame["reason"])}
    )
    return frame.rename(columns={"class_name": "class"})


def _graded(question: Question) -> Iterator[tuple[int, tuple]]:
    assert question.findings is not None
    outcome = question.outcome
    columns = (question.probabilities, outcome.verdicts, outcome.points, outcome.needs_review)
    rows = zip(*(column.tolist() for column in (*columns, question.standing.confirmed)), strict=True)
    for position, (probability, verdict, points, review, confirmed) in enumerate(rows):
        group = question.groups[position]
        decided_by = question.decided_by(position)
        reason = question.findings.rulings[group.distinct].reason
        shared = (probability, VERDICTS[verdict], points, decided_by, review, confirmed, reason)
        shared_with_notes = (*shared, question.written_comment(position), group.distinct)
        for answer in group.answers:
            yield id(answer), shared_with_notes


def _superseded(answers: Sequence[AnswerRecord], chosen: Mapping[Student, int]) -> set[int]:
    """The chosen submission counts for each question; without a choice, the latest that the student sat."""
    superseded = set()
    for student, own in repeated_submissions(answers).items():
        ranked = sorted(own, key=lambda a: (a.submission == chosen.get(student), not a.absent, a.submission))
        best = {answer.question: answer for answer in ranked}
        superseded |= {id(answer) for answer in own if best[answer.question] is not answer}
    return superseded
