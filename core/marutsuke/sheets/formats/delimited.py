"""CSV, TSV and cells pasted from the clipboard."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets import limits
from marutsuke.sheets.columns import Role, role_of
from marutsuke.sheets.grid import Grid
from marutsuke.sheets.headers import HEADER_SEARCH_ROWS, header_score
from marutsuke.sheets.writing import unguard

_SAMPLE_CHARACTERS = 50_000
_KEPT_DIGITS = re.compile(r'^="([\d/-]+)"$')  # how school systems keep Excel from changing 0101
_TAB_CELL_IN_QUOTES = re.compile(r'(?<![^\t\r\n])(?:("(?:[^"]++|"")*+")(?![^\t\r\n])|"[^\t\r\n]*)')


def decode(path: Path, data: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "cp932", "utf_16"], threshold=1.0).best()
    if match is None:
        raise MarutsukeError(
            tr(
                "{file} is not a table in UTF-8, Shift_JIS or UTF-16. Save it from Excel as "
                '.xlsx or "CSV UTF-8".',
                file=path.name,
            )
        )
    return str(match)


def read_delimited(text: str, path: str) -> Grid:
    grid = Grid(path, delimited=True)
    text = text.removeprefix("\ufeff")
    sample = text[:_SAMPLE_CHARACTERS]
    headers = {delimiter: _likeliest_header(sample, delimiter) for delimiter in "\t,;"}
    delimiter = max(headers, key=lambda delimiter: _fitness(delimiter, headers[delimiter], sample))
    is_spaced = all(cell.startswith(" ") for cell in headers[delimiter][1:] or [""])  # typed as "a, b, c"
    limits.check_extent(grid.where(), text.count(delimiter) + text.count("\n") + text.count("\r") // 2)
    if delimiter == "\t":
        text = _TAB_CELL_IN_QUOTES.sub(_requote, text)
    number = 0
    try:
        rows = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=is_spaced, strict=True
        )
        for number, row in enumerate(rows, 1):
            if len(row) > limits.MAX_COLUMNS:
                limits.check_extent(grid.where(number), 0, len(row))
            grid.append(number, row)
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.cell_too_long(grid.where(number + 1)) from error
        raise MarutsukeError(
            tr(
                "{where}: a quotation mark is unclosed or misplaced. Correct it, or save the "
                "file from Excel again.",
                where=grid.where(number + 1),
            )
        ) from error
    if _is_our_own(headers[delimiter]):
        grid.rows = [[unguard(cell) for cell in row] for row in grid.rows]
    elif '="' in text:
        grid.rows = [[_KEPT_DIGITS.sub(r"\1", cell) for cell in row] for row in grid.rows]
    return grid


def _is_our_own(header: list[str]) -> bool:
    """Whether this is an export or a saved key."""
    roles = set(map(role_of, header))
    return {Role.VERDICT, Role.DECIDED_BY} <= roles or {Role.KEY, Role.KIND} <= roles


def _plausibility(row: list[str]) -> tuple[int, int]:
    """Answers are full of commas, so the separator is the one that splits a header into known words."""
    return header_score(row[: limits.MAX_COLUMNS]), len(row)


def _fitness(delimiter: str, header: list[str], sample: str) -> tuple[int, int, int]:
    """Where no header word is known, the separator is the one that most lines have."""
    known, width = _plausibility(header)
    if known == width == 1:  # the whole of "問1,酸素" passes for a question's title
        known = 0
    return known, 0 if known else sum(delimiter in line for line in sample.splitlines()), width


def _likeliest_header(sample: str, delimiter: str) -> list[str]:
    best: list[str] = []
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
        for row in islice(rows, HEADER_SEARCH_ROWS):
            best = max(best, row, key=_plausibility)
    return best


def _requote(cell: re.Match[str]) -> str:
    """The clipboard quotes only cells with a line break, so a cell may simply begin with a quotation mark."""
    return cell[1] or '"' + cell[0].replace('"', '""') + '"'
