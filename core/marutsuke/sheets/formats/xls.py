"""Excel 97-2003 workbooks, through xlrd, which gives their number formats."""

import io
from pathlib import Path
from typing import Any

import xlrd

from marutsuke.sheets import limits
from marutsuke.sheets.formats import cells, number_formats
from marutsuke.sheets.grid import Altered, Grid
from marutsuke.sheets.records import NOTICE_DATE, NOTICE_ERROR


def read_xls(path: Path, data: bytes) -> list[Grid]:
    # An encrypted .xlsx is a stream of this name in the same kind of container as an .xls.
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise cells.password_protected(path)
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise cells.password_protected(path) from error
        raise
    grids = []
    extent = 0
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        grid = Grid(str(path), sheet.name, hidden=bool(sheet.visibility))
        extent += sheet.nrows * sheet.ncols
        limits.check_extent(grid.where(), extent)
        for row in range(sheet.nrows):
            texts = [_text(book, cell, grid, (row + 1, column)) for column, cell in enumerate(sheet.row(row))]
            grid.append(row + 1, texts + [""] * (sheet.ncols - len(texts)))
        grid.fill_merged([(top, left, end - 1, stop - 1) for top, end, left, stop in sheet.merged_cells])
        book.unload_sheet(index)
        grids.append(grid)
    return grids


def _text(book: Any, cell: Any, grid: Grid, position: tuple[int, int]) -> str:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        grid.altered[position] = Altered(xlrd.error_text_from_code[cell.value], NOTICE_ERROR)
        return grid.altered[position].typed
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return cell.value
    number = book.xf_list[cell.xf_index].format_key
    code = number_formats.BUILT_IN_FORMATS.get(number) or book.format_map[number].format_str or ""
    text = number_formats.shown_number(cell.value, code, bool(book.datemode))
    if number_formats.is_date_format(code):
        grid.altered[position] = Altered(text, NOTICE_DATE)
    return text
