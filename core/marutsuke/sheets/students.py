"""Who each row belongs to: classes, and students who share a number."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from marutsuke.language import tr
from marutsuke.sheets import values
from marutsuke.sheets.classes import class_headings
from marutsuke.sheets.columns import Role, fold
from marutsuke.sheets.outline import Layout, Outline
from marutsuke.sheets.records import AnswerRecord

# Columns where a teacher notes an absence.
_REMARKS = ("備考", "備考欄", "メモ", "合計", "合計点", "得点", "点数", "remarks", "note", "notes", "total")
_FIELDS = (
    Role.STUDENT,
    Role.NAME,
    Role.GIVEN_NAME,
    Role.CLASS,
    Role.YEAR,
    Role.EMAIL,
    Role.TIME,
    Role.ATTENDANCE,
)


@dataclass(slots=True)
class Sitting:
    """One row's student, and the answers on that row."""

    class_name: str
    student: str
    name: str
    email: str
    time: str
    absent: bool
    table: int
    answers: list[AnswerRecord] = field(default_factory=list)


class RowOwners:
    """Reads the student from each row of a sheet, in order."""

    def __init__(self, outline: Outline, table: int) -> None:
        self._columns = [outline.column(role) for role in _FIELDS]
        self._table = table
        self._verdict = outline.column(Role.VERDICT) if outline.layout is Layout.GRADED else None
        self._remarks = [index for index, cell in enumerate(outline.header) if fold(cell) in _REMARKS]
        # A form with a section for each class asks for the number once in each.
        self._twins = [
            (place, twin)
            for place, column in enumerate(self._columns)
            if column is not None and outline.header[column]
            for twin in outline.columns(Role.OTHER)
            if outline.header[twin] == outline.header[column]
        ]
        attendance = outline.column(Role.ATTENDANCE)
        self._ticks_absence = attendance is not None and fold(outline.header[attendance]) in (
            "欠席",
            "absent",
        )
        self._above = {role: "" for role in (Role.CLASS, Role.YEAR) if _is_written_once(outline, role)}
        self._may_continue = outline.layout is Layout.LONG
        self._last: Sitting | None = None
        self._asked: set[str] = set()
        self._headings = {} if self._verdict is not None else class_headings(outline)
        self._section = self._headings.get(0, "")

    def is_heading(self, number: int) -> bool:
        """Whether this row names the class of the rows below it. Ask of every row, in order."""
        self._section = self._headings.get(number, self._section)
        return number in self._headings

    def read(self, row: list[str], question: str = "") -> Sitting:
        cells = ["" if column is None else row[column].strip() for column in self._columns]
        if self._verdict is not None:  # an export, which names every student exactly
            student, name, _, group, *_ = cells
            absent = values.code_of(row[self._verdict]) == "absent"
            return Sitting(group, student, name, "", "", absent, self._table)
        for place, twin in self._twins:
            cells[place] = cells[place] or row[twin].strip()
        student, name, given, group, year, email, time, attendance = cells
        absent = bool(attendance) and self._means_absent(attendance)
        for column in self._remarks:
            absent |= values.says_absent(row[column])
        if "欠" in name or "転" in name:
            bare, remark = (*re.split(r"\s*[(（]", name, maxsplit=1), name)[:2]
            if values.says_absent(remark):
                name, absent = bare, True
        name = "" if values.says_nobody(name) else name
        email = "" if values.says_nobody(email) else email
        if given:
            name = f"{given} {name}" if name.isascii() else f"{name} {given}"
        if self._above:
            group, year = self._or_above(Role.CLASS, group), self._or_above(Role.YEAR, year)
        group = group or self._section
        last = self._last
        if not (student or name or email) and self._may_continue and last and question not in self._asked:
            # A student's number is written once, over all their questions.
            student, name, email, group, year = last.student, last.name, last.email, last.class_name, ""
        sitting = Sitting(_class_name(year, group), student, name.strip(), email, time, absent, self._table)
        if last is None or (last.student, last.name) != (sitting.student, sitting.name):
            self._asked.clear()
        self._asked.add(question)
        self._last = sitting
        return sitting

    def _means_absent(self, cell: str) -> bool:
        ticked = fold(cell) in ("○", "〇", "◯", "1", "true", "yes", "✓", "レ")
        crossed = fold(cell) in ("×", "✕")
        return values.says_absent(cell) or (ticked if self._ticks_absence else crossed)

    def _or_above(self, role: Role, cell: str) -> str:
        if role in self._above:
            cell = self._above[role] = cell or self._above[role]
        return cell


def _is_written_once(outline: Outline, role: Role) -> bool:
    """Whether a class is named only on its first row, and blank below."""
    column = outline.column(role)
    if column is None:
        return False
    written = list(outline.cells(column))
    return (
        len(written) == len(set(written)) and 2 * len(written) <= len(outline.grid.rows) - outline.body_index
    )


def is_one_paper(outline: Outline, sittings: list[Sitting]) -> bool:
    """Whether a sheet holds one unnamed student's answers, as when each hands in a file."""
    asked = [answer.question for sitting in sittings for answer in sitting.answers]
    nameless = not any(sitting.student or sitting.name or sitting.email for sitting in sittings)
    return Role.QUESTION in outline.roles and nameless and len(set(asked)) == len(asked) > 1


def _class_name(year: str, group: str) -> str:
    if not year or "年" in group:
        return group
    return f"{year}{'年' * year.isdigit()}{group}{'組' * (0 < len(group) < 3 and '組' not in group)}"


def name_students(sittings: list[Sitting], classes: list[str], notes: list[str]) -> None:
    """Give every answer its class and student. One number with two names is two students."""
    notes += _nameless_note(sittings)
    spellings: dict[str, str] = {}
    holders: dict[tuple[str, str], list[Sitting]] = {}
    taken: set[tuple[str, str]] = set()
    settled: dict[tuple[str, str, str, str], Sitting] = {}
    for count, sitting in enumerate(sittings, 1):
        written = sitting.class_name or classes[sitting.table]
        group = sitting.class_name = spellings.setdefault(same_as(written), written)
        student = sitting.student or sitting.email or sitting.name or f"#{count}"
        details = (group, student, sitting.name, sitting.email)
        if details not in settled:
            others = holders.setdefault((group, same_as(student)), [])
            # Only the first few are compared: a placeholder such as "-" may stand for thousands.
            holder = next((other for other in others[:20] if _is_same_person(other, sitting)), None)
            if holder is None:
                sitting.student = f"{student} #{len(others) + 1}" if (group, student) in taken else student
                taken.add((group, student))
                if len(others) == 1 and (sitting.name or sitting.email):
                    notes.append(
                        tr(
                            '"{first}" and "{second}" share the number {student}, so they '
                            "are kept as two students.",
                            first=others[0].name or others[0].email,
                            second=sitting.name or sitting.email,
                            student=f"{group} {student}".strip(),
                        )
                    )
                others.append(holder := sitting)
            holder.name = holder.name or sitting.name
            settled[details] = holder
        holder = settled[details]
        for answer in sitting.answers:
            answer.class_name, answer.student, answer.name = group, holder.student, holder.name


def _nameless_note(sittings: list[Sitting]) -> list[str]:
    """Among named students, a row with no name may be nobody's: a row of titles, or an unlabelled key."""
    nameless = [count for count, one in enumerate(sittings, 1) if not (one.student or one.email or one.name)]
    if not 0 < len(nameless) < len(sittings):
        return []
    message = tr(
        "Rows with no number or name: {count}. They are kept as students, such as {student}. If one holds "
        "the key or the questions, write 模範解答 or 問題文 in its name's place.",
        count=len(nameless),
        student=f"#{nameless[0]}",
    )
    return [message]


@lru_cache(maxsize=4096)
def same_as(text: str) -> str:
    """１, 1, 01 and 1番 may be one number, and 1 and 1組 one class."""
    return _narrow(text).rstrip("組番").lstrip("0") or text


def _narrow(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def _is_same_person(first: Sitting, second: Sitting) -> bool:
    if "@" in first.email and "@" in second.email:
        return first.email.casefold() == second.email.casefold()
    if first.name and second.name:
        return fold(first.name) == fold(second.name)
    # Pupils type 01 or 1 in a form, and Excel drops a whole file's zeros. In one list they are meant.
    is_one_list = first.table == second.table and not second.time
    return not (is_one_list and second.student and _narrow(first.student) != _narrow(second.student))
