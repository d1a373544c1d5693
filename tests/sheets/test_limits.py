"""Input past a limit is refused by a process that has little memory and processor time to spend."""

import subprocess
import sys

import pytest
import xlsxwriter

from marutsuke import MarutsukeError, sheets
from marutsuke.sheets import limits
from tests.sheets.files import ods, ods_row, repack, write

CAPPED_READER = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (800_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from marutsuke import MarutsukeError, sheets
try:
    sheets.read(sys.argv[1])
except MarutsukeError as error:
    print(error)
"""


def too_many_rows(folder):
    (folder / "a.csv").write_text("Answer,Key\n" + "a,b\n" * 2_000_000)
    return folder / "a.csv"


def too_many_rows_in_a_workbook(folder):
    def lengthen(parts):
        rows = "".join(f'<row r="{n}"><c r="A{n}"><v>1</v></c></row>' for n in range(2, 510_000))
        name = "xl/worksheets/sheet1.xml"
        parts[name] = parts[name].replace("</sheetData>", f"{rows}</sheetData>")

    return repack(write(folder / "a.xlsx", "解答"), lengthen)


def too_many_answers_across(folder):
    return write(folder / "a.csv", [["番号", *(f"問{n}" for n in range(1, 901))], *[["1"] * 901] * 600])


def too_many_columns(folder):
    return write(folder / "a.csv", [["解答"] * 100_000])


def too_long_a_cell(folder):
    return write(folder / "a.csv", [["模範解答", "解答"], ["a", "b" * 5_000_000]])


def too_large_a_file(folder):
    with (folder / "a.csv").open("wb") as file:
        file.truncate(5_000_000_000)
    return folder / "a.csv"


def a_stray_cell_in_the_last_corner(folder):
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "解答")
        sheet.write("XFD1048576", "x")
    return folder / "a.xlsx"


def too_large_unpacked(folder):
    path = write(folder / "a.xlsx", "模範解答|解答\na|b")
    data = bytearray(path.read_bytes())
    size = data.rindex(b"PK\x01\x02") + 24  # where the zip's directory states its last part's size
    data[size : size + 4] = (2_000_000_000).to_bytes(4, "little")
    path.write_bytes(data)
    return path


def one_long_text_in_many_cells(folder):
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["text"] * 2000)

    def lengthen(parts):
        parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace("text", "x" * 1_000_000)

    return repack(folder / "a.xlsx", lengthen)


def a_cell_repeated_over_the_sheet(folder):
    row = ods_row(
        ('table:number-columns-repeated="1000"', "x"), attributes='table:number-rows-repeated="1000000"'
    )
    return ods(folder / "a.ods", row)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (too_many_rows, "limit of 500,000"),
        (too_many_rows_in_a_workbook, "limit of 500,000"),
        (too_many_answers_across, "limit of 500,000"),
        (too_many_columns, "2,000 columns"),
        (too_long_a_cell, "row 2: a cell is longer"),
        (too_large_a_file, "limit of 200 MB"),
        (a_stray_cell_in_the_last_corner, "Delete stray cells"),
        (too_large_unpacked, "limit of 500 MB"),
        (one_long_text_in_many_cells, "limit of 500 MB"),
        (a_cell_repeated_over_the_sheet, "12,000,000 cells"),
    ],
)
def test_refused_under_caps(tmp_path, make, message):
    path = make(tmp_path)
    reader = subprocess.run([sys.executable, "-c", CAPPED_READER, path], capture_output=True, text=True)
    path.unlink()
    assert message in reader.stdout, reader.stderr


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_the_longest_cell(tmp_path, name):
    longest = "あ" * limits.MAX_CELL_CHARACTERS
    assert sheets.read(write(tmp_path / name, f"模範解答|解答\na|{longest}")).answers[0].answer == longest
    with pytest.raises(MarutsukeError, match="row 2: a cell is longer"):
        sheets.read(write(tmp_path / name, f"模範解答|解答\na|{longest}あ"))
