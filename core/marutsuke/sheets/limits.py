"""How much input is accepted. Each limit is far above real use, and is checked before the work it bounds."""

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr

MAX_ANSWERS = 500_000
MAX_CELL_CHARACTERS = 5_000
MAX_CELLS = 12_000_000  # in one file, counting the empty cells between those in use
MAX_COLUMNS = 2_000
MAX_ROWS = MAX_ANSWERS + 100  # that hold anything, in one sheet
MAX_BYTES = 200_000_000  # of a file
MAX_UNPACKED_BYTES = 500_000_000  # of a workbook's parts, and of its text once repeated cells are spelled out


def check_size(where: str, size: int, limit: int) -> None:
    if size > limit:
        raise MarutsukeError(
            tr(
                "{where}: its contents are over the limit of {limit} MB. Split it into smaller files.",
                where=where,
                limit=limit // 1_000_000,
            )
        )


def check_extent(where: str, cells: int, columns: int = 0) -> None:
    if cells > MAX_CELLS or columns > MAX_COLUMNS:
        raise MarutsukeError(
            tr(
                "{where}: the range in use is over the limit of {cells:,} cells or {columns:,} columns. "
                "Delete stray cells far from the table, or split the file.",
                where=where,
                cells=MAX_CELLS,
                columns=MAX_COLUMNS,
            )
        )


def too_many_answers(where: str) -> MarutsukeError:
    return MarutsukeError(
        tr(
            "{where}: there are more answers than the limit of {limit:,}. Split the test into smaller files.",
            where=where,
            limit=MAX_ANSWERS,
        )
    )


def cell_too_long(where: str) -> MarutsukeError:
    return MarutsukeError(
        tr(
            "{where}: a cell is longer than the limit of {limit:,} characters. Shorten it.",
            where=where,
            limit=MAX_CELL_CHARACTERS,
        )
    )
