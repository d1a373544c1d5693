"""Writing workbooks that print well. Text is always written as text, never as a formula or a link."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

_A4 = 9


class Styled(NamedTuple):
    value: str | float | None
    style: str  # names from _STYLES, separated by spaces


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


class Workbook:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[str, Any] = {}

    def add_sheet(
        self,
        name: str,
        header: Sequence[str],
        rows: Iterable[Sequence[Cell]],
        columns: Sequence[tuple[float, str]],
        frozen: int = 0,
        footnote: str = "",
    ) -> Any:
        """`columns` gives each column's width and style. The first `frozen` repeat on every page."""
        sheet = self._book.add_worksheet(name)
        for index, (width, style) in enumerate(columns):
            sheet.set_column(index, index, width, self._format(style.replace("box", "")))
        for index, title in enumerate(header):
            sheet.write_string(0, index, title, self._format("header"))
        formats = [self._format(style) if "box" in style else None for _, style in columns]
        last = 0
        for last, row in enumerate(rows, 1):
            for index, cell in enumerate(row):
                if isinstance(cell, Styled):
                    _write(sheet, last, index, cell.value, self._format(f"{columns[index][1]} {cell.style}"))
                elif formats[index] or (cell != "" and cell is not None):
                    _write(sheet, last, index, cell, formats[index])
        if footnote:
            sheet.write_string(last + 2, 0, footnote, self._format(""))
        self._set_up_pages(sheet, sum(width for width, _ in columns), frozen)
        return sheet

    @staticmethod
    def _set_up_pages(sheet: Any, width: float, frozen: int) -> None:
        sheet.freeze_panes(1, frozen)
        sheet.set_paper(_A4)
        sheet.set_margins(0.5, 0.5, 0.7, 0.7)
        sheet.repeat_rows(0)
        if frozen:
            sheet.repeat_columns(0, frozen - 1)
        if width > 100:
            sheet.set_landscape()
        sheet.fit_to_pages(int(width // 240) + 1, 0)
        sheet.set_footer("&L&A&R&P / &N")

    def _format(self, style: str) -> Any:
        if style not in self._formats:
            properties = {key: value for name in style.split() for key, value in _STYLES[name].items()}
            self._formats[style] = self._book.add_format({"valign": "vcenter", **properties})
        return self._formats[style]


def _write(sheet: Any, row: int, column: int, value: str | float | None, style: Any) -> None:
    if value is None or value == "":
        sheet.write_blank(row, column, None, style)
    elif isinstance(value, str):
        sheet.write_string(row, column, value, style)
    else:
        sheet.write_number(row, column, value, style)


@contextmanager
def new_workbook(file: IO[bytes]) -> Iterator[Workbook]:
    import xlsxwriter

    # In memory, since XlsxWriter would otherwise spool pupils' text to the temp folder.
    packed = io.BytesIO()
    font = {"font_name": "Yu Gothic", "font_size": 10}
    book = xlsxwriter.Workbook(packed, {"in_memory": True, "default_format_properties": font})
    yield Workbook(book)
    book.close()
    file.write(packed.getbuffer())
