"""Excel workbooks (.xlsx, .xlsm).

calamine reads the values quickly, but gives no number formats or formulas, and lays out the whole range in
use in memory. So each sheet's XML is first searched for its extent, its formatted numbers and its formulas.
"""

import html
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from marutsuke.sheets import limits
from marutsuke.sheets.formats import cells, number_formats
from marutsuke.sheets.grid import Altered, Grid, column_index
from marutsuke.sheets.records import NOTICE_DATE, NOTICE_ERROR

_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_SHEET_DATA = re.compile(rb"<((?:\w+:)?)sheetData")
_CELL = (
    rb"%s(?=\s)(?![^<>]*t=.(?:s|inlineStr)[\"'])(?P<before>[^<>]*?)"
    rb"\sr=[\"'](?P<column>[A-Z]+)(?P<row>\d+)(?P<after>[^<>]*+)(?<!/)>"
    rb"(?P<body>(?:[^<]*+<(?!/?%sc[\s>]))*+[^<]*+)"
)
# Up to Z199999 a sheet is well within the limits, and need not be measured cell by cell.
_FAR_ADDRESS = re.compile(rb"r=.[A-Z](?:[A-Z]|[2-9]\d{5}|\d{7})")
_TYPE = re.compile(rb"\st=[\"'](\w+)")
_STYLE = re.compile(rb"\ss=[\"'](\d+)")
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f(?:\s[^<>]*)?(?<!/)>([^<]+)")
_STRING_REFERENCE = re.compile(rb"t=[\"']s[\"'][^<>]*>\s*<(?:\w+:)?v>(\d+)")
_STRING_START = re.compile(rb"<(?:\w+:)?si[\s/>]")
_CHUNK_BYTES = 4_000_000
_MOST_CACHED = 20_000


def read_xlsx(path: Path, archive: ZipFile, data: bytes) -> list[Grid]:
    book = _Package(path, archive)
    grids = []
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.typ != SheetTypeEnum.WorkSheet:
                continue
            grid = Grid(str(path), sheet.name, hidden=sheet.visible != SheetVisibleEnum.Visible)
            shown = book.survey(grid)
            book.cells += _fill(grid, workbook.get_sheet_by_name(sheet.name, load_merged_cells=True), shown)
            limits.check_extent(grid.where(), book.cells)
            grids.append(grid)
    return grids


def _fill(grid: Grid, sheet: Any, shown: dict[int, dict[int, str]]) -> int:
    """Gives the number of cells in the range in use."""
    if sheet.start is None and not shown:
        return 0
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    width = max([len(margin) + sheet.width, *(max(row) + 1 for row in shown.values())])
    # iter_rows begins at the sheet's first row, but at the first column in use.
    rows = sheet.iter_rows(preserve_errors=True) if sheet.start else iter(())
    height = max([sheet.end[0] + 1 if sheet.end else 0, *shown])
    for number in range(1, height + 1):
        values = next(rows, ())
        row = margin + [value if type(value) is str else _text(value) for value in values]
        row += [""] * (width - len(row))
        for column, text in shown.get(number, {}).items():
            row[column] = text
        grid.append(number, row)
    grid.fill_merged([(*start, *end) for start, end in sheet.merged_cell_ranges])
    return height * width


_plain_number = lru_cache(maxsize=_MOST_CACHED)(number_formats.plain_number)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _plain_number(value)
    return value.value if isinstance(value, CellError) else str(value)


class _Package:
    """The parts of a workbook that calamine does not show."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self._path, self._archive = path, archive
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        workbook = self._tree("xl/workbook.xml")
        targets = {
            link.get("Id"): link.get("Target", "") for link in self._tree("xl/_rels/workbook.xml.rels")
        }
        self._sheet_parts = {
            sheet.get("name"): "xl/" + targets[link].lstrip("/").removeprefix("xl/")
            for sheet in workbook.iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and link in targets
        }
        self._date1904 = any(
            node.get("date1904") in ("1", "true") for node in workbook.iterfind("{*}workbookPr")
        )
        self._formats = self._number_formats()
        strings = _STRING_START.split(self._read("xl/sharedStrings.xml"), limits.MAX_CELLS + 1)[1:]
        limits.check_extent(path.name, len(strings))
        self._string_sizes = list(map(len, strings))
        self._text_bytes = 0
        self.cells = 0  # in the sheets read so far

    def survey(self, grid: Grid) -> dict[int, dict[int, str]]:
        """Check the sheet against the limits, and give the text of the cells that calamine would misread."""
        xml = self._read(self._sheet_parts[grid.sheet])
        start = _SHEET_DATA.search(xml)
        if start is None:
            return {}
        self._check_limits(grid, xml, re.escape(start[1]) + b"c")
        read = lru_cache(maxsize=_MOST_CACHED)(self._read_special)
        shown: dict[int, dict[int, str]] = {}
        for cell in self._special_cells(xml, start[1]):
            text, altered = read(cell["before"] + cell["after"], cell["body"])
            row, column = int(cell["row"]), column_index(cell["column"].decode())
            if text is not None:
                shown.setdefault(row, {})[column] = text
            if altered:
                grid.altered[row, column] = altered
        return shown

    def _special_cells(self, xml: bytes, prefix: bytes) -> Iterator[re.Match[bytes]]:
        """Those that are no plain string, and have a number format, an error, a date or a formula."""
        tag = b"<" + prefix + b"c"
        cell = re.compile(_CELL % (re.escape(tag), re.escape(prefix)))
        styles = b"|".join(b"%d" % style for style in self._formats)
        # Each sign begins with fixed text, which is found far faster than every cell could be tried.
        signs = [rb"t=[\"'][ed][\"']", rb"<%sf[\s>]" % re.escape(prefix)]
        for sign in signs + [rb"s=[\"'](?:%s)[\"']" % styles] * bool(styles):
            last = 0
            for found in re.finditer(sign, xml):
                if match := cell.match(xml, max(xml.rfind(tag, last, found.start()), 0)):
                    yield match
                last = found.end()

    def _check_limits(self, grid: Grid, xml: bytes, tag: bytes) -> None:
        written = xml.count(b"</%s>" % tag)
        limits.check_extent(grid.where(), self.cells + written)
        in_use = re.compile(rb"<%s(?=\s)[^<>]*?\sr=[\"']([A-Z]{1,9})(\d+)[^<>]*+(?<!/)>(?!</)" % tag)
        may_swell = (
            self._text_bytes + written * max(self._string_sizes, default=0) > limits.MAX_UNPACKED_BYTES
        )
        if not may_swell and not _FAR_ADDRESS.search(xml):
            return
        height = width = rows_in_use = start = 0
        while start < len(xml):
            row_end = _ROW_END.search(xml, start + _CHUNK_BYTES)
            end = row_end.end() if row_end else len(xml)
            addresses = in_use.findall(xml, start, end)
            rows = {row for _, row in addresses}
            rows_in_use += len(rows)
            if rows_in_use > limits.MAX_ROWS:
                raise limits.too_many_answers(grid.where())
            height = max([height, *map(int, rows)])
            width = max(
                [width, *(column_index(name.decode()) + 1 for name in {name for name, _ in addresses})]
            )
            limits.check_extent(grid.where(), self.cells + height * width, width)
            if may_swell:
                references = _STRING_REFERENCE.findall(xml, start, end)
                self._text_bytes += sum(self._string_sizes[int(index)] for index in references)
                limits.check_size(self._path.name, self._text_bytes, limits.MAX_UNPACKED_BYTES)
            start = end

    def _read_special(self, attributes: bytes, body: bytes) -> tuple[str | None, Altered | None]:
        kind, style = _group(_TYPE, attributes) or "n", _group(_STYLE, attributes)
        value, formula = _group(_VALUE, body), _group(_FORMULA, body)
        code = self._formats.get(int(style or 0))
        text = (
            number_formats.shown_number(float(value), code, self._date1904)
            if value and code and kind == "n"
            else None
        )
        has_value = kind != "e" and bool(value or kind == "str")
        if formula and (typed := cells.typed_formula("=" + html.unescape(formula), has_value)):
            return text if has_value else typed.typed, typed
        if kind == "e":
            return None, Altered(value, NOTICE_ERROR)
        if kind == "d" or (text and code and number_formats.is_date_format(code)):
            text = text or value.removesuffix("T00:00:00")
            return text, Altered(text, NOTICE_DATE)
        return text, None

    def _number_formats(self) -> dict[int, str]:
        """By cell style, leaving out those that show a number plainly."""
        if "xl/styles.xml" not in self._names:
            return {}
        styles = self._tree("xl/styles.xml")
        codes = number_formats.BUILT_IN_FORMATS | {
            int(node.attrib["numFmtId"]): node.get("formatCode", "")
            for node in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        used = (codes.get(int(node.get("numFmtId", 0)), "") for node in styles.iterfind("{*}cellXfs/{*}xf"))
        return {style: code for style, code in enumerate(used) if code not in number_formats.PLAIN_FORMATS}

    def _tree(self, name: str) -> ElementTree.Element:
        xml = self._read(name)
        # A tree takes many times the memory of its text.
        limits.check_size(self._path.name, len(xml), limits.MAX_UNPACKED_BYTES // 20)
        return ElementTree.fromstring(xml)

    def _read(self, name: str) -> bytes:
        part = self._names.get(name.lower())
        return self._archive.read(part) if part else b""


def _group(pattern: re.Pattern[bytes], text: bytes) -> str:
    found = pattern.search(text)
    return found[1].decode() if found else ""
