"""A sheet's cells as text, before anything is known about their meaning."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from marutsuke.language import tr
from marutsuke.sheets import limits


class Altered(NamedTuple):
    """A cell that the spreadsheet did not leave as it was typed."""

    typed: str  # as near to what was typed as the file allows
    notice: str


@dataclass
class Grid:
    path: str  # empty for pasted cells
    sheet: str = ""
    hidden: bool = False
    delimited: bool = False  # from text, where a row longer than the header means a misplaced separator
    rows: list[list[str]] = field(default_factory=list)  # only those that hold something
    numbers: list[int] = field(default_factory=list)  # each row's number in the sheet, from 1
    altered: dict[tuple[int, int], Altered] = field(default_factory=dict)  # by (row number, column index)
    # A plain sheet repeats the question and its key on every row; one copy of each is kept.
    _texts: dict[str, str] = field(default_factory=dict, repr=False, compare=False)

    def append(self, number: int, cells: list[str]) -> None:
        text = "".join(cells)
        if not text or text.isspace():
            return
        if len(text) > limits.MAX_CELL_CHARACTERS and max(map(len, cells)) > limits.MAX_CELL_CHARACTERS:
            raise limits.cell_too_long(self.where(number))
        if len(self.rows) == limits.MAX_ROWS:
            raise limits.too_many_answers(self.where())
        self.rows.append(list(map(self._texts.setdefault, cells, cells)))
        self.numbers.append(number)

    def fill_merged(self, ranges: list[tuple[int, int, int, int]]) -> None:
        """Repeat each merged cell over its (top, left, bottom, right), counted from 0 and inclusive."""
        filled = 0
        for top, left, bottom, right in ranges:
            first, end = bisect_left(self.numbers, top + 1), bisect_left(self.numbers, bottom + 2)
            if first == end or self.numbers[first] != top + 1 or left >= len(self.rows[first]):
                continue
            value = self.rows[first][left]
            for row in self.rows[first:end]:
                width = max(0, min(right + 1, len(row)) - left)
                row[left : left + width] = [value] * width
                filled += width + 1
            limits.check_extent(self.where(), filled // 2)

    def where(self, row_number: int | None = None) -> str:
        """The file, sheet and row, as a message begins."""
        place = Path(self.path).name if self.path else tr("The pasted cells")
        if self.sheet:
            place = tr('{place}, sheet "{sheet}"', place=place, sheet=self.sheet)
        return place if not row_number else tr("{place}, row {row}", place=place, row=row_number)


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@lru_cache(maxsize=limits.MAX_COLUMNS)
def column_index(letters: str) -> int:
    return (column_index(letters[:-1]) + 1) * 26 + ord(letters[-1]) - ord("A") if letters else -1
