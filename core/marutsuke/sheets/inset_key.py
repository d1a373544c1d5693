"""Lifting out a key's table that shares a sheet with the answers: beside, above or below them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from marutsuke.sheets.columns import KEY_ROLES, Role, is_bare_number, role_of
from marutsuke.sheets.grid import Grid
from marutsuke.sheets.headers import HEADER_SEARCH_ROWS, is_numbered
from marutsuke.sheets.layouts import outline_of
from marutsuke.sheets.mapping import Mapping
from marutsuke.sheets.outline import Layout

_PEOPLE = {Role.STUDENT, Role.NAME, Role.EMAIL}


def split_off_key(grid: Grid) -> list[Grid]:
    """The answers and the key as two grids, each cell still at its own address; else the sheet whole."""
    if found := next(_key_headers(grid), None):
        key, rest = _cut(grid, *found)
        if rest.rows and _needs_key(rest, key):
            return [rest, key]
    return [grid]


def _key_headers(grid: Grid) -> Iterator[tuple[int, slice]]:
    """Each run of headers such as 問題ID, 模範解答, 配点 that has an empty cell or the edge on both sides."""
    numbers = grid.numbers
    after_gaps = [at for at in range(1, len(numbers)) if numbers[at] > numbers[at - 1] + 1]
    # A table further down follows an empty row, and perhaps a title.
    lower = (at + title for at in after_gaps[-HEADER_SEARCH_ROWS:] for title in (0, 1))
    for at in sorted({*range(HEADER_SEARCH_ROWS), *lower}):
        row = grid.rows[at] if at < len(numbers) else []
        for is_written, run in groupby(range(len(row)), key=lambda column: bool(row[column].strip())):
            columns = list(run)
            span = slice(columns[0], columns[-1] + 1)
            if is_written and _heads_a_key(row[span]):
                yield at, span


def _heads_a_key(cells: list[str]) -> bool:
    if not (is_bare_number(cells[0]) or role_of(cells[0]) in (Role.QUESTION, Role.TEXT)):
        return False
    roles = [role_of(cell) for cell in cells[1:]]
    if is_bare_number(cells[0]) and Role.KEY not in roles and Role.POINTS not in roles:
        return False  # 番号 and 解答 are a student's
    has_key = (Role.KEY in roles) != (Role.ANSWER in roles)  # answer books call the key 解答
    return has_key and {*roles} <= {*KEY_ROLES, Role.ANSWER, Role.QUESTION, Role.SCORE, Role.OTHER}


def _cut(grid: Grid, top: int, span: slice) -> tuple[Grid, Grid]:
    key, rest = (replace(grid, rows=[], numbers=[]) for _ in range(2))
    above = grid.rows[top - 1] if top else []
    has_title = len({*above} - {""}) == 1 and any(above[span])
    is_inside = False
    for at, (number, row) in enumerate(zip(grid.numbers, grid.rows, strict=True)):
        is_inside |= at == top - has_title
        near = row[max(span.start - 1, 0) : span.stop + 1]
        if is_inside and at > top and _PEOPLE & {*map(role_of, near)}:
            is_inside = False  # the answers' header, under the key
        if is_inside:
            key.append(number, [""] * span.start + row[span])
            row = row[: span.start] + [""] * len(row[span]) + row[span.stop :]
        rest.append(number, row)
    return key, rest


def _needs_key(rest: Grid, key: Grid) -> bool:
    """Whether what is left is a whole table of answers, which names its own students and questions."""
    outline = outline_of(rest, Mapping())
    if not _PEOPLE & {*outline.roles} or Role.KEY in outline.roles:
        return False
    if outline.layout is Layout.LONG:
        return Role.QUESTION in outline.roles and outline.header not in key.rows[:2]  # no mere repeat
    named = {cell for row in key.rows for cell in row}
    return any(is_numbered(title) or title in named for title in filter(None, outline.owners))
