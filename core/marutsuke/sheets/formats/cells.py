"""What the workbook formats share."""

import re
from pathlib import Path

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets.grid import Altered
from marutsuke.sheets.records import NOTICE_ERROR

_ARITHMETIC = re.compile(r"=[\d\s+\-*/^().%]+")


def typed_formula(formula: str, has_value: bool) -> Altered | None:
    """A student's `=1+2` is the answer itself; a teacher's lookup stands for the value that it gives."""
    if _ARITHMETIC.fullmatch(formula):
        return Altered(formula, "")
    return None if has_value else Altered(formula, NOTICE_ERROR)


def password_protected(path: Path) -> MarutsukeError:
    return MarutsukeError(
        tr(
            "{file} is protected by a password. Save a copy without the password, and open that.",
            file=path.name,
        )
    )
