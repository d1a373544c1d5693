"""The exported table: a row an answer, with the input's own columns and then the results.

The input's headers and cells are never altered. Where they do not say what the grading knows (a class taken
from a sheet's name, a key edited since), a column is added, so that the table reads back as this very test.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from marutsuke.errors import MarutsukeError
from marutsuke.exam.values import Result
from marutsuke.sheets.columns import KEY_ROLES, OWN_SUFFIX, RESULT_ROLES, Role, heading, meaning
from marutsuke.sheets.headers import question_part
from marutsuke.sheets.questions import key_cells, question_from
from marutsuke.sheets.records import NOTICE_DATE, NOTICE_ERROR, AnswerRecord, Table
from marutsuke.sheets.values import parse_mark, word

if TYPE_CHECKING:
    from marutsuke.exam.exam import Exam

Value = str | float | None
_ALWAYS = (Role.STUDENT, Role.QUESTION, Role.KEY, Role.ANSWER, Role.SUGGESTION, Role.NEEDS_REVIEW)
_Name = tuple[str, int]  # a header, and how many columns before it have the same one


class Field(NamedTuple):
    header: str
    role: Role
    values: Sequence[Value]


class _Line(NamedTuple):
    table: int
    cells: list[str]
    answer: AnswerRecord | None  # None for a footnote, which is kept in its place
    result: Result | None


class AnswerTable:
    def __init__(self, exam: "Exam", rows: Sequence[Result]) -> None:
        self._exam = exam
        self._lines = list(_lines(exam.reading.tables, exam.reading.answers, rows))
        self.results = [line.result for line in self._lines]
        self.carried = self._carried()

    def fields(self) -> list[Field]:
        fields = list(self.carried)
        for role, values in (*self._described(), *self._graded()):
            rivals = [
                (found[1], place)
                for place, field in enumerate(self.carried)
                if (found := meaning(field.header)) and found[0] is role
            ]
            if not rivals:
                if role in _ALWAYS or any(value not in ("", None) for value in values):
                    fields.append(Field(heading(role), role, values))
                continue
            rank, place = min(rivals)
            if role not in RESULT_ROLES and self._says(fields[place].values, role, values):
                fields[place] = fields[place]._replace(role=role)
            else:
                fields.append(Field(heading(role) + OWN_SUFFIX * (rank < 2), role, values))
        return fields

    def _carried(self) -> list[Field]:
        tables = self._exam.reading.tables
        names = cache(lambda table, column: _carried_names(tables[table], column))
        columns: dict[_Name, list[str]] = {}
        for at, line in enumerate(self._lines):
            for index, name in names(line.table, line.answer.column if line.answer else 0):
                if name not in columns:
                    columns[name] = [""] * len(self._lines)
                columns[name][at] = line.cells[index]
        return [
            Field(header, Role.OTHER, cells) for (header, _), cells in columns.items() if header or any(cells)
        ]

    def _column(self, value: Callable[[Result], Value]) -> list[Value]:
        return [None if result is None else value(result) for result in self.results]

    def _described(self) -> Iterator[tuple[Role, list[Value]]]:
        keys = {question.id: key_cells(question.record) for question in self._exam.questions}
        yield Role.CLASS, self._column(lambda result: result.class_name)
        yield Role.STUDENT, self._column(lambda result: result.student)
        yield Role.NAME, self._column(lambda result: result.name)
        for role in (Role.QUESTION, *KEY_ROLES):
            yield role, [result and keys[result.question][role] for result in self.results]
        yield Role.ANSWER, self._column(lambda result: result.answer)
        yield Role.MARK, [self._file_mark(line) for line in self._lines]

    def _file_mark(self, line: _Line) -> str:
        """A mark that the teacher has taken back must not return with the file."""
        if not (line.answer and line.answer.mark and line.result):
            return ""
        stands = self._exam.ignore_marks or line.result.absent or line.result.decided_by == "teacher"
        return word(line.answer.mark) if stands else ""

    def _says(self, cells: Sequence[Value], role: Role, values: Sequence[Value]) -> bool:
        """Whether an input column would be read back as these values."""
        rows = zip(self.results, cells, values, strict=True)
        pairs = {(result.question, str(cell), value) for result, cell, value in rows if result}
        if role is Role.MARK:
            return all(_as_read(role, cell) == value for _, cell, value in pairs)
        if role not in KEY_ROLES:
            return all(value == (cell if role is Role.ANSWER else cell.strip()) for _, cell, value in pairs)
        # A question need be described on only one of its rows.
        stated = {question for question, cell, _ in pairs if cell.strip()}
        return all(
            _as_read(role, cell) == value
            for question, cell, value in pairs
            if cell.strip() or question not in stated
        )

    def _graded(self) -> Iterator[tuple[Role, list[Value]]]:
        say, explain = cache(word), cache(lambda reason: str(reason) if reason else "")

        def sat(value: Callable[[Result], Value]) -> list[Value]:
            return self._column(lambda result: None if result.absent else value(result))

        yield Role.PROBABILITY, sat(lambda result: _shown_probability(result.probability))
        yield Role.VERDICT, self._column(lambda result: self._verdict(result, say))
        yield Role.SCORE, self._column(lambda result: result.points)
        yield Role.DECIDED_BY, [say(result.decided_by if result else "nobody") for result in self.results]
        yield Role.NEEDS_REVIEW, sat(lambda result: say("review") if result.needs_review else "")
        # A verdict that differs from this one on loading was changed in Excel, by the teacher.
        yield (
            Role.SUGGESTION,
            sat(lambda result: "" if result.decided_by == "teacher" else say(result.verdict)),
        )
        yield (
            Role.REASON,
            sat(lambda result: "" if result.decided_by == "teacher" else explain(result.reason)),
        )
        yield Role.COMMENT, self._column(lambda result: result.comment)
        notices = [line.answer and line.answer.notice for line in self._lines]
        yield (
            Role.NOTICE,
            [say(notice) if notice in (NOTICE_DATE, NOTICE_ERROR) else "" for notice in notices],
        )
        yield from self._submissions(say)

    def _verdict(self, result: Result, say: Callable[[str], str]) -> str:
        if result.verdict == "partial" and result.decided_by == "teacher" and not result.counted:
            # Its score column reads 0, so the mark carries its own points.
            question = self._exam.question(result.question)
            groups = map(question.group, question.positions_of(result.answer))
            return f"△{next(group.points for group in groups if group.verdict == 'partial'):g}"
        return say("absent" if result.absent else result.verdict)

    def _submissions(self, say: Callable[[str], str]) -> Iterator[tuple[Role, list[Value]]]:
        repeated, chosen = self._exam.repeated_submissions(), self._exam.decisions.submissions

        def standing(result: Result) -> str:
            if chosen.get((result.class_name, result.student)) == result.submission:
                return say("chosen")
            return say("latest" if result.counted else "superseded")

        def if_repeated(value: Callable[[Result], Value]) -> list[Value]:
            return self._column(lambda row: value(row) if (row.class_name, row.student) in repeated else None)

        yield Role.SUBMISSION, if_repeated(lambda result: result.submission)
        yield Role.COUNTED, if_repeated(standing)


def _lines(tables: list[Table], answers: list[AnswerRecord], rows: Sequence[Result]) -> Iterator[_Line]:
    on_row: dict[tuple[int, int], list[tuple[AnswerRecord, Result]]] = {}
    for answer, result in zip(answers, rows, strict=True):
        on_row.setdefault(answer.source, []).append((answer, result))
    for index, table in enumerate(tables):
        for place, cells in enumerate(table.rows):
            if (index, place) in on_row:
                yield from (_Line(index, cells, *pair) for pair in on_row[index, place])
            elif table.layout != "wide":
                yield _Line(index, cells, None, None)


def _carried_names(table: Table, answer_column: int) -> list[tuple[int, _Name]]:
    """The columns that go with the answer in this one, and their headers in the export."""
    seen: Counter[str] = Counter()
    names = []
    for index, (header, role, owner) in enumerate(zip(table.header, table.roles, table.owners, strict=True)):
        if table.layout == "graded" and (role in RESULT_ROLES or header.endswith(OWN_SUFFIX)):
            continue  # an earlier export's, and written afresh
        if owner:
            if owner != table.owners[answer_column] or role == Role.ANSWER:
                continue
            part = question_part(header)
            header = heading(Role(role)) if role in (*KEY_ROLES, Role.MARK) else part[2] if part else header
        names.append((index, (header, seen[header])))
        seen[header] += 1
    return names


def _as_read(role: Role, cell: str) -> str | None:
    try:
        if role is Role.MARK:
            return word(mark) if (mark := parse_mark(cell)[0]) else ""
        return key_cells(question_from("", [(role, cell)], ""))[role]
    except (MarutsukeError, ValueError):
        return None


def _shown_probability(probability: float) -> float:
    """Rounded, but never to the 0 or 1 that only a certain rule may give."""
    return probability if probability in (0, 1) else min(max(round(probability, 4), 0.0001), 0.9999)
