"""Which of a question's answers the overview lists, and in what order."""

import unicodedata
from collections.abc import Callable

import numpy as np

from marutsuke.exam import Question
from marutsuke.exam.review import similarities
from marutsuke.exam.values import BLANK, CORRECT, HELD, INCORRECT, PARTIAL
from marutsuke.language import tr
from marutsuke_app.window.workspace.answer_table import Column, file_marks_text, first_student

Filter = Callable[[Question], np.ndarray]


def filters() -> dict[str, Filter]:
    def marked(*verdicts: int) -> Filter:
        return lambda question: np.isin(question.outcome.verdicts, verdicts)

    return {
        tr("All answers"): lambda question: np.ones(len(question.groups), bool),
        tr("Doubtful"): lambda question: question.outcome.needs_review,
        tr("Unconfirmed"): lambda question: ~question.standing.confirmed,
        tr("Marked by you"): lambda question: question.standing.marked,
        "○ " + tr("Correct"): marked(CORRECT),
        "△ " + tr("Partial"): marked(PARTIAL),
        "× " + tr("Incorrect"): marked(INCORRECT, BLANK),
        tr("On hold"): marked(HELD),
        tr("Differs from the file"): _differs_from_file,
    }


def listed(question: Question, order: np.ndarray, keep: Filter, search: str, hide_names: bool) -> list[int]:
    positions = order[keep(question)[order]].tolist()
    if not (wanted := _folded(search.strip())):
        return positions
    return [position for position in positions if wanted in _searched(question, position, hide_names)]


def sorted_by(question: Question, column: Column, descending: bool) -> np.ndarray:
    outcome, standing = question.outcome, question.standing
    numbers = {
        Column.MARK: outcome.points,
        Column.COUNT: question.basis.counts,
        Column.CHANCE: question.probabilities,
        Column.STATUS: 1 - outcome.needs_review + standing.confirmed + standing.marked,
    }
    if column in numbers:
        return np.argsort(-numbers[column] if descending else numbers[column], kind="stable")
    text = {Column.STUDENTS: first_student, Column.FILE_MARK: file_marks_text}.get(column, Question.text)
    order = sorted(range(len(question.groups)), key=lambda p: text(question, p), reverse=descending)
    return np.array(order, np.int64)


def most_like(question: Question, position: int) -> np.ndarray:
    likeness = similarities(question, position)
    likeness[position] = np.inf
    return np.argsort(-likeness, kind="stable")


def _differs_from_file(question: Question) -> np.ndarray:
    passed = question.outcome.verdicts == CORRECT
    return (
        np.where(passed, question.labels[:, 0], question.labels[:, 1]).astype(bool)
        & ~question.standing.marked
    )


def _searched(question: Question, position: int, hide_names: bool) -> str:
    students = () if hide_names else question.groups[position].answers
    return _folded(
        "\n".join([question.text(position), *(f"{each.student}\n{each.name}" for each in students)])
    )


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
