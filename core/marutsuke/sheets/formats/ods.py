"""OpenDocument spreadsheets. They store each cell as it is shown; calamine gives neither that nor merges."""

from pathlib import Path
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from marutsuke.sheets import limits
from marutsuke.sheets.formats import cells
from marutsuke.sheets.grid import Altered, Grid
from marutsuke.sheets.records import NOTICE_DATE, NOTICE_ERROR

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_WHITE_SPACE = {_TEXT + "s": " ", _TEXT + "tab": "\t", _TEXT + "line-break": "\n"}


def read_ods(path: Path, archive: ZipFile) -> list[Grid]:
    manifest = "META-INF/manifest.xml"
    if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
        raise cells.password_protected(path)
    sheets: list[_Sheet] = []
    hiding_styles = set()
    with archive.open("content.xml") as content:
        for event, node in iterparse(content, ("start", "end")):
            if event == "start" and node.tag == _TABLE + "table":
                hidden = node.get(_TABLE + "style-name") in hiding_styles
                sheets.append(_Sheet(Grid(str(path), node.get(_TABLE + "name", ""), hidden), sheets[-1:]))
            elif event == "end" and node.tag == _STYLE + "style":
                if any(child.get(_TABLE + "display") == "false" for child in node):
                    hiding_styles.add(node.attrib[_STYLE + "name"])
            elif event == "end" and node.tag == _TABLE + "table-row":
                sheets[-1].add_row(node)
                node.clear()
    return [sheet.finish() for sheet in sheets]


class _Sheet:
    def __init__(self, grid: Grid, previous: list["_Sheet"]) -> None:
        self._grid = grid
        self._next_row = 1
        self._width = 0
        self._merged: list[tuple[int, int, int, int]] = []
        # The limits are on the whole file.
        self._earlier_cells: int = sum(sheet._cells(0) for sheet in previous)
        self._characters: int = sum(sheet._characters for sheet in previous)

    def add_row(self, row: Element) -> None:
        texts: list[str] = []
        column, number = 0, self._next_row
        for cell in row:
            repeat = _count(cell, "number-columns-repeated")
            if text := self._cell_text(cell):
                limits.check_extent(self._grid.where(), 0, column + repeat)
                texts += [""] * (column - len(texts)) + [text] * repeat
                self._note_cell(cell, text, range(column, column + repeat))
            column += repeat
        # Empty rows are repeated to the end of the sheet, a million times.
        repeat = _count(row, "number-rows-repeated")
        self._next_row += repeat
        if texts:
            self._width = max(self._width, len(texts))
            self._characters += repeat * sum(map(len, texts))
            limits.check_extent(self._grid.where(), self._cells(repeat))
            limits.check_size(self._grid.where(), self._characters, limits.MAX_UNPACKED_BYTES)
            for copy in range(number, number + repeat):
                self._grid.append(copy, list(texts))
            for column in range(len(texts)) if repeat > 1 else ():
                if altered := self._grid.altered.get((number, column)):
                    self._grid.altered |= {(copy, column): altered for copy in range(number, number + repeat)}

    def finish(self) -> Grid:
        width = min(max([self._width, *(right + 1 for *_, right in self._merged)]), 2 * self._width)
        for row in self._grid.rows:
            row += [""] * (width - len(row))
        self._grid.fill_merged(self._merged)
        return self._grid

    def _cells(self, more_rows: int) -> int:
        return self._earlier_cells + (len(self._grid.rows) + more_rows) * self._width

    def _cell_text(self, cell: Element) -> str:
        text = "\n".join(self._paragraph_text(paragraph) for paragraph in cell.iterfind(_TEXT + "p"))
        number = cell.get(_OFFICE + "value") or cell.get(_OFFICE + "date-value")
        return text if number is None else text.strip() or number

    def _paragraph_text(self, node: Element) -> str:
        if node.tag in _WHITE_SPACE:
            return _WHITE_SPACE[node.tag] * min(int(node.get(_TEXT + "c", 1)), limits.MAX_CELL_CHARACTERS + 1)
        text = node.text or ""
        for child in node:
            text += ("" if child.tag == _TEXT + "ruby-text" else self._paragraph_text(child)) + (
                child.tail or ""
            )
            if len(text) > limits.MAX_CELL_CHARACTERS:
                raise limits.cell_too_long(self._grid.where(self._next_row))
        return text

    def _note_cell(self, cell: Element, text: str, columns: range) -> None:
        top, left = self._next_row - 1, columns[0]
        height, width = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
        if height * width > 1:
            self._merged.append((top, left, top + height - 1, left + width - 1))
        failed = cell.get(_CALC_TYPE) == "error"
        altered = Altered(text, NOTICE_ERROR) if failed else None
        if cell.get(_OFFICE + "value-type") in ("date", "time"):
            altered = Altered(text, NOTICE_DATE)
        if formula := cell.get(_TABLE + "formula"):
            altered = cells.typed_formula(formula.removeprefix("of:"), not failed) or altered
        if altered:
            self._grid.altered |= {(self._next_row, column): altered for column in columns}


def _count(node: Element, attribute: str) -> int:
    return max(1, int(node.get(_TABLE + attribute, 1)))
