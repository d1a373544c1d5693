"""Files to grids of text. A file's first bytes say what it is, since extensions are often wrong."""

import io
import zipfile
from pathlib import Path

from marutsuke.bulk import collector_paused
from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets import limits
from marutsuke.sheets.formats.delimited import decode, read_delimited
from marutsuke.sheets.grid import Grid

EXTENSIONS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")
_ZIP = b"PK\x03\x04"
_COMPOUND_DOCUMENT = b"\xd0\xcf\x11\xe0"


@collector_paused()
def read_file(path: Path) -> list[Grid]:
    """The sheets that hold anything."""
    data, suffix = read_bytes(path), path.suffix.lower()
    if data.startswith((_ZIP, _COMPOUND_DOCUMENT)):
        grids = _read_workbook(path, data)
    elif (data and suffix in (".xlsx", ".xlsm", ".ods")) or (suffix == ".xls" and b"<" in data[:4]):
        # School systems name both tab-separated text and web pages .xls.
        raise _damaged(path)
    else:
        grids = [read_delimited(decode(path, data), str(path))]
    grids = [grid for grid in grids if grid.rows]
    if not grids:
        raise MarutsukeError(tr("{file} is empty. Choose the file that holds the answers.", file=path.name))
    return grids


def read_bytes(path: Path) -> bytes:
    if path.name.startswith("~$"):
        raise MarutsukeError(
            tr("{file} is Excel's lock file. Choose the one without ~$ in its name.", file=path.name)
        )
    try:
        if not path.is_file():
            raise MarutsukeError(tr("There is no file at {path}. Check its name and folder.", path=path))
        limits.check_size(path.name, path.stat().st_size, limits.MAX_BYTES)
        return path.read_bytes()
    except PermissionError as error:
        raise MarutsukeError(
            tr("{file} is locked, or you may not read it. Close it in Excel, or open a copy.", file=path.name)
        ) from error
    except OSError as error:
        raise MarutsukeError(
            tr(
                "{file} could not be read ({reason}). Copy it to this computer and try again.",
                file=path.name,
                reason=error.strerror,
            )
        ) from error


def _read_workbook(path: Path, data: bytes) -> list[Grid]:
    # Imported here, so that reading a CSV file loads none of them.
    from marutsuke.sheets.formats import ods, xls, xlsx

    try:
        if data.startswith(_COMPOUND_DOCUMENT):
            return xls.read_xls(path, data)
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
            unpacked = sum(part.file_size for part in archive.infolist())
            limits.check_size(path.name, unpacked, limits.MAX_UNPACKED_BYTES)
            if "content.xml" in archive.namelist():
                return ods.read_ods(path, archive)
            return xlsx.read_xlsx(path, archive, data)
    except (MarutsukeError, MemoryError):
        raise
    except Exception as error:
        # The parsers raise a dozen unrelated types on a damaged file, and the cure is the same for all.
        raise _damaged(path) from error


def _damaged(path: Path) -> MarutsukeError:
    return MarutsukeError(
        tr(
            "{file} is damaged, or is not a workbook. Open it in Excel and save it again as .xlsx.",
            file=path.name,
        )
    )
