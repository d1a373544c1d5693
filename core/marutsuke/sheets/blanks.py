"""Files for the next test: an empty template, and a key to use again."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from marutsuke.sheets.columns import KEY_ROLES, Role, heading
from marutsuke.sheets.questions import key_cells
from marutsuke.sheets.records import QuestionRecord
from marutsuke.sheets.workbook import Workbook, column_for, new_workbook
from marutsuke.sheets.writing import check_extension, replacing, write_csv

_STUDENT_ROLES = (Role.CLASS, Role.STUDENT, Role.NAME)
_KEY_HEADER = (Role.QUESTION, *KEY_ROLES)


def write_template(path: str | Path, questions: int | None = None) -> None:
    """A row an answer; or, given the number of questions, a row a student with the key apart."""
    path = Path(path)
    extension = check_extension(path, (".xlsx", ".csv"))
    titles = [f"問{number}" for number in range(1, (questions or 0) + 1)]
    roles = _STUDENT_ROLES if titles else (*_STUDENT_ROLES, *_KEY_HEADER[:-2], Role.ANSWER, Role.MARK)
    header = [*map(heading, roles), *titles]
    with replacing(path) as file:
        if extension == ".csv":
            labels = [
                [heading(role)] + [""] * (len(header) - 1) for role in (Role.KEY, Role.POINTS) if titles
            ]
            write_csv(file, [header, *labels])
            return
        with new_workbook(file) as book:
            columns = [*map(column_for, roles), *(column_for(Role.ANSWER, title) for title in titles)]
            book.add_sheet(heading(Role.ANSWER), columns, [], frozen=len(_STUDENT_ROLES))
            if titles:
                _add_key_sheet(book, [QuestionRecord(title) for title in titles])


def write_key(
    questions: Sequence[QuestionRecord], path: str | Path, inputs: Iterable[str | Path] = ()
) -> None:
    """Everything about the questions and nothing about the students, to be given as the next class's key."""
    path = Path(path)
    extension = check_extension(path, (".xlsx", ".csv"))
    with replacing(path, inputs) as file:
        if extension == ".csv":
            write_csv(file, [[*map(heading, _KEY_HEADER)], *_key_rows(questions)])
        else:
            with new_workbook(file) as book:
                _add_key_sheet(book, questions)


def _add_key_sheet(book: Workbook, questions: Sequence[QuestionRecord]) -> None:
    book.add_sheet(heading(Role.KEY), [*map(column_for, _KEY_HEADER)], _key_rows(questions), frozen=1)


def _key_rows(questions: Sequence[QuestionRecord]) -> list[list[str]]:
    return [[cells[role] for role in _KEY_HEADER] for cells in map(key_cells, questions)]
