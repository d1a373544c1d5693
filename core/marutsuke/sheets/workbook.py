"""Writing workbooks that print well. Text is always written as text, never as a formula or a link."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from marutsuke.sheets.columns import Role, heading


class Column(NamedTuple):
    header: str
    width: float
    style: str  # names from _STYLES, separated by spaces


class Styled(NamedTuple):
    value: str | float | None
    style: str  # on top of its column's


Cell = str | float | None | Styled

_STYLES: dict[str, dict[str, Any]] = {
    "header": {"bold": True, "bg_color": "#E3EAF3", "text_wrap": True, "border": 1, "align": "center"},
    "box": {"border": 1, "border_color": "#A6A6A6"},
    "text": {"num_format": "@"},  # so that Excel leaves 0101 and 1/2 as they are typed
    "wrap": {"text_wrap": True},
    "centre": {"align": "center"},
    "total": {"bold": True, "bg_color": "#F2F2F2"},
    "decimal": {"num_format": "0.0"},
    "ratio": {"num_format": "0.00"},
    "percent": {"num_format": "0%"},
    # The suffix shows in black and white too, and the cell stays a number.
    "unconfirmed": {"num_format": 'General"?"', "bg_color": "#FFF2CC", "italic": True},
    "doubt": {"bg_color": "#FFF2CC"},
}
_LOOKS = {
    **dict.fromkeys((Role.KEY, Role.ANSWER), (36, "text wrap")),
    Role.TEXT: (24, "text"),  # wrapped, a reading passage would make every row a page tall
    **dict.fromkeys((Role.ALTERNATIVES, Role.ELEMENTS, Role.REASON, Role.COMMENT), (28, "text wrap")),
    **dict.fromkeys((Role.NAME, Role.EMAIL, Role.TIME), (18, "text")),
    **dict.fromkeys((Role.MARK, Role.VERDICT, Role.SUGGESTION, Role.DECIDED_BY), (11, "text centre")),
    **dict.fromkeys((Role.SCORE, Role.SUBMISSION, Role.NEEDS_REVIEW), (11, "centre")),
    Role.PROBABILITY: (12, "centre percent"),
}
_A4 = 9
_LINE_POINTS = 16
_MOST_LINES = 8
# In characters. A wider sheet is printed sideways; one wider still, over several pages.
_UPRIGHT_WIDTH = 150
_PAGE_WIDTH = 280
_SHEET_NAME_LENGTH = 31
_NOT_IN_SHEET_NAMES = re.compile(r"[\[\]:*?/\\'\x00-\x1f\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def column_for(role: Role, header: str | None = None) -> Column:
    return Column(heading(role) if header is None else header, *_LOOKS.get(role, (12, "text")))


class Workbook:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[str, Any] = {}

    def add_sheet(
        self,
        name: str,
        columns: Sequence[Column],
        rows: Iterable[Sequence[Cell]],
        *,
        frozen: int = 0,
        breaks: Iterable[int] = (),
        note: str = "",
        filtered: bool = False,
    ) -> None:
        """The first `frozen` columns repeat on every page, and each row in `breaks` begins a new one."""
        sheet = self._book.add_worksheet(_NOT_IN_SHEET_NAMES.sub("", name)[:_SHEET_NAME_LENGTH].strip())
        for index, (header, width, style) in enumerate(columns):
            # A border on the whole column would run down a million rows.
            sheet.set_column(index, index, width, self._format(style.replace("box", "").replace("total", "")))
            _write(sheet, 0, index, header, self._format("header"))
        sheet.set_row(0, _height(columns, (column.header for column in columns)))
        boxes = [self._format(column.style) if "box" in column.style else None for column in columns]
        is_fitted = any("box" in column.style and "wrap" in column.style for column in columns)
        last = 0
        for last, row in enumerate(rows, 1):
            if is_fitted:
                sheet.set_row(last, _height(columns, row))
            for index, cell in enumerate([*row, *[None] * (len(columns) - len(row))]):
                if isinstance(cell, Styled):
                    style = self._format(f"{columns[index].style} {cell.style}")
                    _write(sheet, last, index, cell.value, style)
                elif boxes[index] or (cell != "" and cell is not None):
                    _write(sheet, last, index, cell, boxes[index])
        if filtered:
            sheet.autofilter(0, 0, last, len(columns) - 1)
        if note:
            sheet.write_string(last + 2, 0, note, self._format(""))
        sheet.set_h_pagebreaks([row + 1 for row in breaks])
        _set_up_pages(sheet, sum(column.width for column in columns), frozen)

    def _format(self, style: str) -> Any:
        if style not in self._formats:
            properties = {key: value for name in style.split() for key, value in _STYLES[name].items()}
            self._formats[style] = self._book.add_format({"valign": "top", **properties})
        return self._formats[style]


def _height(columns: Sequence[Column], cells: Iterable[Cell]) -> float:
    """For a row that is meant to be printed, since LibreOffice does not fit one to its text."""
    most = 1
    for column, cell in zip(columns, cells, strict=False):
        if isinstance(cell, str):
            # Shift_JIS has as many bytes as a character is wide.
            widths = (len(line.encode("cp932", "replace")) for line in cell.split("\n"))
            most = max(most, sum(math.ceil(width / column.width) or 1 for width in widths))
    return _LINE_POINTS * min(most, _MOST_LINES) + 4


def _set_up_pages(sheet: Any, width: float, frozen: int) -> None:
    sheet.freeze_panes(1, frozen)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.set_paper(_A4)
    sheet.set_margins(0.5, 0.5, 0.7, 0.7)
    sheet.repeat_rows(0)
    if frozen:
        sheet.repeat_columns(0, frozen - 1)
    if width > _UPRIGHT_WIDTH:
        sheet.set_landscape()
    sheet.fit_to_pages(int(width // _PAGE_WIDTH) + 1, 0)
    sheet.set_footer("&L&A&R&P / &N")


def _write(sheet: Any, row: int, column: int, value: str | float | None, style: Any) -> None:
    if value is None or value == "":
        sheet.write_blank(row, column, None, style)
    elif isinstance(value, str):
        # Half of an emoji, which a cut paste can leave, has no UTF-8 form.
        sheet.write_string(row, column, _SURROGATE.sub("\ufffd", value), style)
    else:
        sheet.write_number(row, column, value, style)


@contextmanager
def new_workbook(file: IO[bytes]) -> Iterator[Workbook]:
    import xlsxwriter

    class FreedOnceWritten(xlsxwriter.worksheet.Worksheet):
        def _assemble_xml_file(self) -> None:
            super()._assemble_xml_file()
            while self.table:  # left to the garbage collector, a million cells would hold every thread
                self.table.popitem()

    # In memory, since XlsxWriter would otherwise spool pupils' text to the temp folder.
    packed = io.BytesIO()
    font = {"font_name": "Yu Gothic", "font_size": 10}
    book = xlsxwriter.Workbook(packed, {"in_memory": True, "default_format_properties": font})
    book.worksheet_class = FreedOnceWritten
    yield Workbook(book)
    book.close()
    file.write(packed.getbuffer())
