"""A corpus as sentences, from text files, folders and spreadsheet columns."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets import EXTENSIONS
from marutsuke.sheets.columns import IDENTITY_ROLES, Role, role_of
from marutsuke.sheets.formats import read_bytes, read_file
from marutsuke.sheets.formats.delimited import decode
from marutsuke.sheets.grid import Grid, column_letter
from marutsuke.sheets.headers import HEADER_SEARCH_ROWS

Corpus = str | Path | Iterable[str | Path]

_PLAIN_TEXT = (".txt", ".md", ".text")
CORPUS_EXTENSIONS = tuple(dict.fromkeys((*_PLAIN_TEXT, *EXTENSIONS)))
_TEXT_ROLES = (Role.TEXT, Role.KEY, Role.ALTERNATIVES, Role.ANSWER)
_SENTENCE_END = re.compile(r"(?<=。)(?![」』)])|(?<=[a-z][.?!]) (?=[A-Z])")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f\ufeff]+")
_LONGEST_SENTENCE = 1000  # characters; a longer one is cut into several


def read_corpus(corpus: Corpus, columns: Sequence[str] = ()) -> list[str]:
    """Each distinct sentence. `columns` are headers or letters, and apply to spreadsheets."""
    paths = [Path(corpus)] if isinstance(corpus, str | Path) else [Path(path) for path in corpus]
    found = sentences(text for path in paths for file in _files(path) for text in _texts(file, columns))
    if not found:
        names = ", ".join(map(str, paths))
        raise MarutsukeError(
            tr("There is no text in {corpus}. Give text files or spreadsheets.", corpus=names)
        )
    return found


def sentences(texts: Iterable[str]) -> list[str]:
    lines = (line for text in texts for line in unicodedata.normalize("NFKC", text).splitlines())
    whole = (part.strip() for line in lines for part in _SENTENCE_END.split(_UNPRINTABLE.sub(" ", line)))
    parts = (
        sentence[start : start + _LONGEST_SENTENCE]
        for sentence in whole
        for start in range(0, len(sentence), _LONGEST_SENTENCE)
    )
    return list(dict.fromkeys(part for part in parts if sum(map(str.isalpha, part)) > 1))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and file.suffix.lower() in CORPUS_EXTENSIONS
        and not file.name.startswith((".", "~$"))
    ]


def _texts(file: Path, columns: Sequence[str]) -> Iterator[str]:
    if file.suffix.lower() in (*_PLAIN_TEXT, ""):
        yield decode(file, read_bytes(file))
        return
    if file.suffix.lower() not in EXTENSIONS:
        raise MarutsukeError(
            tr("{file} is neither text nor a spreadsheet. Save its text as a .txt file.", file=file.name)
        )
    grids = [grid for grid in read_file(file) if not grid.hidden]
    if not columns:
        yield from (cell for grid in grids for cell in _cells(grid, *_text_columns(grid)))
    for column in columns:
        places = [(grid, place) for grid in grids if (place := _find_column(grid, column))]
        if not places:
            raise MarutsukeError(
                tr("{file} has no column {column}. Check the header.", file=file.name, column=column)
            )
        yield from (cell for grid, place in places for cell in _cells(grid, *place))


def _cells(grid: Grid, first_row: int, places: set[int]) -> Iterator[str]:
    return (cell for row in grid.rows[first_row:] for place, cell in enumerate(row) if place in places)


def _find_column(grid: Grid, name: str) -> tuple[int, set[int]] | None:
    for number, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS], 1):
        if named := {place for place, cell in enumerate(row) if cell.strip() == name}:
            return number, named
    lettered = {place for place in _every_column(grid) if column_letter(place) == name.upper()}
    return (0, lettered) if lettered else None


def _text_columns(grid: Grid) -> tuple[int, set[int]]:
    """The first row of text, and its columns. A model must not learn students' names from an answer sheet."""
    for number, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS], 1):
        roles = {place: role for place, cell in enumerate(row) if (role := role_of(cell))}
        if any(role in (*_TEXT_ROLES, *IDENTITY_ROLES) for role in roles.values()):
            known = {place for place, role in roles.items() if role in _TEXT_ROLES}
            others = set() if Role.ANSWER in roles.values() else _every_column(grid) - roles.keys()
            return number, known | others
    return 0, _every_column(grid)


def _every_column(grid: Grid) -> set[int]:
    return set(range(max(map(len, grid.rows))))
