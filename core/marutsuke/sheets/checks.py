"""Refusing files whose meaning is unclear, before any answer is read from them."""

import re

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets.columns import Role, role_of
from marutsuke.sheets.grid import column_letter
from marutsuke.sheets.headers import is_numbered, signature
from marutsuke.sheets.mapping import Mapping
from marutsuke.sheets.outline import Layout, Outline
from marutsuke.sheets.plan import Plan
from marutsuke.sheets.sources import Sources


def check_plan(sources: Sources, mapping: Mapping, plan: Plan) -> None:
    if not sources.grids:
        raise MarutsukeError(
            tr("There is nothing to read. Choose a file, or copy the cells with their header row.")
        )
    first = sources.grids[0].where()
    for sheet in mapping.sheets:
        if all(grid.sheet != sheet for grid in sources.grids):
            sheets = ", ".join(grid.sheet for grid in sources.grids)
            raise MarutsukeError(
                tr('There is no sheet "{sheet}". The sheets are: {sheets}', sheet=sheet, sheets=sheets)
            )
    for name in mapping.columns:
        if not any(outline.named_columns(name) for outline in plan.outlines):
            raise MarutsukeError(
                tr(
                    '{where}: there is no column "{name}". Give its header or its letter.',
                    where=first,
                    name=name,
                )
            )
    for outline in plan.answer_sheets():
        if mapping.header_row and mapping.header_row not in outline.grid.numbers:
            where = outline.grid.where(mapping.header_row)
            raise MarutsukeError(
                tr("{where}: that row is empty. Choose the row that holds the headers.", where=where)
            )
    if sources.key_grids and not any(
        question.key or question.alternatives for question in plan.given_key.questions
    ):
        raise MarutsukeError(
            tr(
                "{where}: no model answers were found. A key needs the columns 問題ID and 模範解答.",
                where=sources.key_grids[0].where(),
            )
        )
    if not plan.answer_sheets():
        raise MarutsukeError(
            tr(
                "{where}: it holds model answers, but no students' answers were found. Open "
                "it together with them, "
                "or say which column holds the answers. A sheet with a column for each student "
                "must be transposed first.",
                where=first,
            )
        )
    for outline in plan.outlines + plan.key_outlines:
        if outline.layout is Layout.KEY:
            _check_rivals(outline)


def check_sheet(outline: Outline) -> None:
    grid = outline.grid
    if outline.layout is Layout.UNKNOWN or not outline.answer_columns():
        raise MarutsukeError(
            tr(
                "{where}: no column of answers was found. Head it 解答 (or 問1, 問2… for a row a student), "
                "or say which it is in the preview or with --column.",
                where=grid.where(grid.numbers[outline.header_index]),
            )
        )
    _check_rivals(outline)
    if address := _table_beside(outline) or _table_below(outline):
        message = tr(
            "{where}: a second table seems to begin at {cell}. Move it to a sheet of its own.",
            where=grid.where(),
            cell=address,
        )
        raise MarutsukeError(message)
    _check_row_labels(outline)
    width = max(len(row) for row in grid.rows[outline.header_index : outline.body_index])
    if grid.delimited and width < len(outline.header):
        for number, row in outline.body():
            if any(cell.strip() for cell in row[width:]):
                raise MarutsukeError(
                    tr(
                        "{where}: there are more cells than headers. Put an answer that holds a comma in "
                        "quotation marks, or add the missing header.",
                        where=grid.where(number),
                    )
                )


def _check_row_labels(outline: Outline) -> None:
    """問1 is no student."""
    people = outline.columns(Role.STUDENT) + outline.columns(Role.NAME)
    for number, row in outline.body() if outline.layout is Layout.WIDE else ():
        for cell in (row[column] for column in people):
            if re.match("[設大]?問", cell) and is_numbered(cell):
                message = tr(
                    '{where}: "{value}" stands where a student should. If there is a column for each '
                    "student, transpose the table. If it begins another table, move that to a sheet "
                    "of its own.",
                    where=outline.grid.where(number),
                    value=cell[:20],
                )
                raise MarutsukeError(message)


def _table_beside(outline: Outline) -> str | None:
    """Where other students begin, to the right. A 番号 repeated for the eye has other questions after it."""
    header, answers = outline.header, outline.answer_columns()
    for column in outline.columns(Role.STUDENT) + outline.columns(Role.NAME):
        for twin in range(max(column, answers[0]) + 1, answers[-1]):
            if header[twin] == header[column] != "" and header[answers[0]] in header[twin:]:
                return f"{column_letter(twin)}{outline.grid.numbers[outline.header_index]}"
    return None


def _table_below(outline: Outline) -> str | None:
    """Where a header comes again with other questions, whose answers would pass for second submissions."""
    column = next(iter(outline.columns(Role.STUDENT) + outline.columns(Role.NAME)), None)
    if column is None or not outline.header[column] or outline.layout is Layout.GRADED:
        return None
    rows, title = outline.grid.rows, [outline.header[column]]
    known = set(map(signature, outline.top()))
    is_untitled = outline.layout is Layout.LONG and {Role.QUESTION, Role.KEY}.isdisjoint(outline.roles)
    for at in range(outline.body_index + 1, len(rows)):
        if rows[at][column : column + 1] == title != rows[at - 1][column : column + 1]:
            titles = [row[0] for row in rows[at - 2 : at] if is_untitled and signature(row) not in known]
            if signature(rows[at]) not in known or any(map(_names_a_question, titles)):
                return f"{column_letter(column)}{outline.grid.numbers[at]}"
    return None


def _names_a_question(cell: str) -> bool:
    return role_of(re.split("[:：]", cell)[0]) is Role.KEY or (is_numbered(cell) and not cell[0].isdigit())


def _check_rivals(outline: Outline) -> None:
    if outline.rivals:
        first, second = map(outline.describe_column, sorted(outline.rivals))
        raise MarutsukeError(
            tr(
                "{where}: columns {first} and {second} seem to hold the same thing. Rename one, or say which "
                "to use in the preview or with --column.",
                where=outline.grid.where(outline.grid.numbers[outline.header_index]),
                first=first,
                second=second,
            )
        )
