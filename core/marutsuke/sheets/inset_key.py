"""Lifting out a key's table that shares a sheet: beside, above or below the answers, or beside another."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from marutsuke.sheets.columns import KEY_ROLES, Role, heading, is_bare_number, role_of
from marutsuke.sheets.grid import Grid
from marutsuke.sheets.headers import HEADER_SEARCH_ROWS, is_numbered
from marutsuke.sheets.layouts import outline_of
from marutsuke.sheets.mapping import Mapping
from marutsuke.sheets.outline import Layout

_PEOPLE = {Role.STUDENT, Role.NAME, Role.EMAIL}
_MOST_TABLES = 6


class _Inset(NamedTuple):
    top: int  # its header's index in the grid's rows
    span: slice  # its columns
    is_across: bool = False  # a column a question
    header: tuple[str, ...] = ()  # for one that has only a title


def split_off_key(grid: Grid) -> list[Grid]:
    """The answers and the key's tables as grids, each cell still at its own address; else the sheet whole."""
    keys: list[Grid] = []
    rest = grid
    while len(keys) < _MOST_TABLES and (inset := next(_insets(rest), None)):
        key, rest = _cut(rest, inset)
        keys.append(key)
        if rest.rows and _needs_key(rest, key, inset) and not any(_insets(rest)):
            return [rest, *keys]
    # What a key of several tables leaves is its title.
    return keys if len(keys) > 1 and all(len({*row, ""}) < 3 for row in rest.rows) else [grid]


def _insets(grid: Grid) -> Iterator[_Inset]:
    numbers = grid.numbers
    after_gaps = [at for at in range(1, len(numbers)) if numbers[at] > numbers[at - 1] + 1]
    # A table further down follows an empty row, and perhaps a title.
    lower = (at + title for at in after_gaps[-HEADER_SEARCH_ROWS:] for title in (0, 1))
    for at in sorted({*range(HEADER_SEARCH_ROWS), *lower}):
        if at + 1 >= len(numbers):
            return
        row, below = grid.rows[at : at + 2]
        for span in _runs(row):
            cells, under = row[span], [*below[span.start : span.start + 2], "", ""]
            label = below[span.start - 1 : span.start]
            if _heads_a_key(cells):
                yield _Inset(at, span)
            elif {*map(role_of, cells)} == {Role.KEY} and _is_title(under[0]) and not _is_title(under[1]):
                header = heading(Role.QUESTION), heading(Role.KEY)
                yield _Inset(at, slice(span.start, span.start + 2), header=header)
            elif all(map(_is_title, cells)) and Role.KEY in map(role_of, label):
                yield _Inset(at, slice(span.start - 1, span.stop), is_across=True)


def _runs(row: list[str]) -> Iterator[slice]:
    """The written cells between empty ones. After 問2 or 配点, a header such as 問題 begins another table."""
    for is_written, run in groupby(range(len(row)), key=lambda column: bool(row[column].strip())):
        first, *others = run
        starts = [
            column
            for column in others
            if role_of(row[column]) in (Role.QUESTION, Role.TEXT)
            and (row[column] == row[first] or _is_title(row[column - 1]))
        ]
        if is_written:
            yield from (slice(*ends) for ends in pairwise([first, *starts, first + len(others) + 1]))


def _is_title(cell: str) -> bool:
    """Of a question. A bare number is more often a student's."""
    return is_numbered(cell) and not cell.strip().isdecimal()


def _heads_a_key(cells: list[str]) -> bool:
    if not (is_bare_number(cells[0]) or role_of(cells[0]) in (Role.QUESTION, Role.TEXT)):
        return False
    roles = [role_of(cell) for cell in cells[1:]]
    if is_bare_number(cells[0]) and Role.KEY not in roles and Role.POINTS not in roles:
        return False  # 番号 and 解答 are a student's
    has_key = (Role.KEY in roles) != (Role.ANSWER in roles)  # answer books call the key 解答
    return has_key and {*roles} <= {*KEY_ROLES, Role.ANSWER, Role.QUESTION, Role.SCORE, Role.OTHER}


def _cut(grid: Grid, inset: _Inset) -> tuple[Grid, Grid]:
    top, span = inset.top, inset.span
    key, rest = (replace(grid, rows=[], numbers=[]) for _ in range(2))
    around = slice(max(span.start - 1, 0), span.stop + 1)
    above = grid.rows[top - 1] if top else []
    # The number of a student who wrote nothing is no title.
    words = [cell for cell in {*above[around]} if cell]
    has_title = len(words) == 1 and words[0] in above[span] and not words[0][-1].isdigit()
    is_inside = False
    for at, (number, row) in enumerate(zip(grid.numbers, grid.rows, strict=True)):
        is_inside |= at == top - has_title
        if is_inside and at > top and inset.is_across:
            is_inside = role_of("".join(row[span][:1])) in KEY_ROLES
        elif is_inside and at > top:
            is_inside = _PEOPLE.isdisjoint(map(role_of, row[around]))  # the answers' header, under the key
        if is_inside:
            key.append(
                number, [""] * span.start + ([*inset.header] if at == top and inset.header else row[span])
            )
            row = row[: span.start] + [""] * len(row[span]) + row[span.stop :]
        rest.append(number, row)
    return key, rest


def _needs_key(rest: Grid, key: Grid, inset: _Inset) -> bool:
    """Whether what is left is a whole table of answers, which names its own students and questions."""
    outline = outline_of(rest, Mapping())
    if not _PEOPLE & {*outline.roles} or Role.KEY in outline.roles:
        return False
    if outline.layout is Layout.LONG:
        return Role.QUESTION in outline.roles and outline.header not in key.rows[:2]  # no mere repeat
    named = {cell for row in key.rows for cell in row}
    titles = list(filter(None, outline.owners))
    if inset.is_across or inset.header:  # else it is the answers' own second header row, or their key row
        return bool(titles) and named >= {*titles}
    return any(is_numbered(title) or title in named for title in titles)
