"""The tables in the files, or in pasted cells, that make up one test."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from marutsuke.language import tr
from marutsuke.sheets.formats import read_file
from marutsuke.sheets.formats.delimited import read_delimited
from marutsuke.sheets.grid import Grid
from marutsuke.sheets.inset_key import split_off_key
from marutsuke.sheets.limits import MAX_BYTES, check_size

Paths = str | Path | Sequence[str | Path]


@dataclass
class Sources:
    """Files as read from disk, so that trying another mapping does not read them again."""

    grids: list[Grid]
    key_grids: list[Grid] = field(default_factory=list)

    @classmethod
    def from_files(cls, paths: Paths, key: str | Path | None = None) -> "Sources":
        given = [paths] if isinstance(paths, str | Path) else paths
        files = dict.fromkeys(Path(path).resolve() for path in given)
        return cls._of((grid for path in files for grid in read_file(path)), key)

    @classmethod
    def from_pasted(cls, text: str, key: str | Path | None = None) -> "Sources":
        check_size(tr("The pasted cells"), len(text), MAX_BYTES)
        return cls._of([read_delimited(text, "")], key)

    @classmethod
    def _of(cls, sheets: Iterable[Grid], key: str | Path | None) -> "Sources":
        return cls([table for sheet in sheets if sheet.rows for table in split_off_key(sheet)]).with_key(key)

    def with_key(self, key: str | Path | None) -> "Sources":
        sheets = read_file(Path(key).resolve()) if key else []
        return replace(self, key_grids=[table for sheet in sheets for table in split_off_key(sheet)])
