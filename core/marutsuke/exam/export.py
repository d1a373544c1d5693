"""Writing a grading out as .xlsx, .csv or .jsonl."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

from marutsuke.bulk import collector_paused
from marutsuke.exam import report_sheets
from marutsuke.exam.export_table import AnswerTable, Field
from marutsuke.exam.report import Report
from marutsuke.language import tr
from marutsuke.sheets.columns import Role, role_of
from marutsuke.sheets.records import Table
from marutsuke.sheets.workbook import Cell, Column, Styled, Workbook, column_for, new_workbook
from marutsuke.sheets.writing import check_extension, replacing, write_csv

if TYPE_CHECKING:
    from marutsuke.exam.exam import Exam

# JSON allows these raw, but many readers take them for the end of a line.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


@collector_paused()
def export(exam: "Exam", path: Path) -> None:
    write = _WRITERS[check_extension(path, EXTENSIONS)]
    with replacing(path, exam.reading.paths) as file:
        report = Report.of(exam)
        write(file, AnswerTable(exam, report.rows), report, exam.reading.tables)


def _write_csv(file: IO[bytes], table: AnswerTable, *_: object) -> None:
    fields = table.fields()
    rows = zip(*(field.values for field in fields), strict=True)
    write_csv(file, chain([[field.header for field in fields]], rows))


def _write_jsonl(file: IO[bytes], table: AnswerTable, *_: object) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    keys: list[str] = []
    for at, result in enumerate(table.results):
        if result is None:
            continue
        record = {"class": result.class_name, **result._asdict(), "reason": str(result.reason)}
        del record["class_name"], record["group"], record["source"]
        keys = keys or list(_free_keys(table.carried, record))
        record |= {key: field.values[at] for key, field in zip(keys, table.carried, strict=True)}
        line = _LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", encode(record))
        file.write(line.encode(errors="backslashreplace") + b"\n")


def _free_keys(fields: Sequence[Field], reserved: Iterable[str]) -> Iterator[str]:
    """Each input column's header, unless that key is taken."""
    taken = {"", *reserved}
    for field in fields:
        key = field.header
        while key in taken:
            key = f"input:{key}"
        taken.add(key)
        yield key


def _write_workbook(file: IO[bytes], table: AnswerTable, report: Report, inputs: list[Table]) -> None:
    with new_workbook(file) as book:
        _add_answers(book, table.fields())
        report_sheets.add_totals(book, report)
        report_sheets.add_grid(book, report)
        report_sheets.add_item_analysis(book, report)
        # The first sheet has a row an answer, so a sheet with a row a student is also kept as it was.
        for number, source in enumerate((source for source in inputs if source.layout == "wide"), 1):
            columns = [*map(column_for, map(Role, source.roles), source.header)]
            book.add_sheet(
                f"{tr('Input')}{number} {source.sheet or Path(source.path).stem}", columns, source.rows
            )


def _add_answers(book: Workbook, fields: list[Field]) -> None:
    columns: list[Column] = []
    values: list[Sequence[Cell]] = []
    for header, role, cells in fields:
        columns.append(column_for(role_of(header) or role, header))
        doubts = role is Role.NEEDS_REVIEW
        values.append([cell and Styled(cell, "doubt") for cell in cells] if doubts else cells)
    book.add_sheet(tr("Graded answers"), columns, zip(*values, strict=True), filtered=True)


_WRITERS: dict[str, Callable[..., None]] = {
    ".xlsx": _write_workbook,
    ".csv": _write_csv,
    ".jsonl": _write_jsonl,
}
EXTENSIONS = tuple(_WRITERS)
