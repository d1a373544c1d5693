"""How one sheet is laid out: where its header is, and what each column holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from marutsuke.sheets.columns import IDENTITY_ROLES, KEY_ROLES, Role, fold, is_bare_number
from marutsuke.sheets.grid import Grid, column_letter
from marutsuke.sheets.headers import HEADER_SEARCH_ROWS

_DITTO = ("〃", "同上")


class Layout(StrEnum):
    LONG = "long"  # a row an answer
    WIDE = "wide"  # a row a student
    GRADED = "graded"  # our own export
    KEY = "key"  # a row a question, and no answers
    UNKNOWN = "unknown"


@dataclass
class Outline:
    grid: Grid
    header: list[str]
    header_index: int  # into grid.rows
    body_index: int
    signature: str
    layout: Layout = Layout.UNKNOWN
    roles: list[Role] = field(default_factory=list)
    owners: list[str] = field(default_factory=list)  # in a wide sheet, the question that a column is about
    chosen: set[int] = field(default_factory=set)  # columns whose role the teacher set
    rivals: list[int] = field(default_factory=list)  # columns with an equal claim to a role that matters
    used: bool = True

    def column(self, role: Role) -> int | None:
        """The column that has this role for the whole row."""
        return next(iter(self.columns(role)), None)

    def columns(self, role: Role, owner: str = "") -> list[int]:
        return [index for index, own in enumerate(self.roles) if own is role and self.owners[index] == owner]

    def answer_columns(self) -> list[int]:
        return [index for index, role in enumerate(self.roles) if role is Role.ANSWER]

    def people(self) -> list[int]:
        """The columns that can only be about a student. A bare 番号 may number the questions."""
        return [
            index
            for index, role in enumerate(self.roles)
            if role in (Role.STUDENT, Role.NAME, Role.EMAIL) and not is_bare_number(self.header[index])
        ]

    def named_columns(self, name: str) -> list[int]:
        """The columns with this header, else the one with this letter."""
        by_header = [index for index, cell in enumerate(self.header) if cell and fold(cell) == fold(name)]
        return by_header or [
            index for index in range(len(self.header)) if column_letter(index) == name.upper()
        ]

    def cells(self, index: int) -> Iterator[str]:
        """What is written in a column, under its header."""
        rows = self.grid.rows[self.body_index :]
        return filter(None, (row[index].strip() for row in rows if index < len(row)))

    def top(self) -> list[list[str]]:
        """The header, and the titles above it."""
        return self.grid.rows[: self.body_index][-HEADER_SEARCH_ROWS:]

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """Each row under the header, with its number: a copy, as long as the header."""
        width, top, above = len(self.header), self.top(), None
        for number, cells in zip(
            self.grid.numbers[self.body_index :], self.grid.rows[self.body_index :], strict=True
        ):
            if cells in top:  # repeated on each printed page, or where files were joined
                continue
            row = cells + [""] * (width - len(cells))
            if above and self.layout is not Layout.GRADED and (_DITTO[0] in row or _DITTO[1] in row):
                for index, role in enumerate(self.roles):
                    if row[index] in _DITTO and role in (*IDENTITY_ROLES, Role.QUESTION, *KEY_ROLES):
                        row[index] = above[index]
            above = row
            yield number, row

    def describe_column(self, index: int) -> str:
        return f"{column_letter(index)} ({self.header[index].strip()})"
