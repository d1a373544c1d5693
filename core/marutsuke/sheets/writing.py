"""Writing files so that a failure leaves the old one whole, and users' text stays text."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from marutsuke.errors import MarutsukeError
from marutsuke.folders import new_draft
from marutsuke.language import tr

# Excel runs a CSV cell that begins with one of these, full-width forms included. A plain number is harmless.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


@contextmanager
def replacing(path: Path, inputs: Iterable[str | Path] = ()) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete. It never replaces one of `inputs`."""
    draft = None
    try:
        if path.exists() and any(Path(source).is_file() and path.samefile(source) for source in inputs):
            raise MarutsukeError(
                tr(
                    "{file} is one of the files being graded, so it is not overwritten. Choose another name.",
                    file=path.name,
                )
            )
        draft = new_draft(path.parent)
        with draft.open("w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            draft.chmod(path.stat().st_mode | 0o200)
        draft.replace(path)
    except OSError as error:
        raise _write_failure(path, error) from error
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()


def _write_failure(path: Path, error: OSError) -> MarutsukeError:
    if isinstance(error, PermissionError):
        return MarutsukeError(
            tr(
                "{file} is open in another program, or its folder is read-only. Close it, or "
                "choose another place.",
                file=path.name,
            )
        )
    return MarutsukeError(
        tr(
            "{path} could not be written ({reason}). Check the folder and its free space, or "
            "choose another place.",
            path=path,
            reason=error.strerror,
        )
    )


def write_csv(file: IO[bytes], rows: Iterable[Sequence[object]]) -> None:
    # Japanese Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace", newline="")
    csv.writer(text).writerows(
        [_guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text.detach()


def _guard(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguard(cell: str) -> str:
    """A cell of one of our own CSV files, without the apostrophe that kept it from running."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def check_extension(path: Path, extensions: Sequence[str]) -> str:
    if path.suffix.lower() not in extensions:
        raise MarutsukeError(
            tr(
                "{file} cannot be written. End its name with one of: {extensions}",
                file=path.name,
                extensions=", ".join(extensions),
            )
        )
    return path.suffix.lower()
