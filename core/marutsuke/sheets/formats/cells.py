"""What the workbook formats share: a number as Excel shows it, and what a formula was typed as."""

import re
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path

from xlfmt import format_value

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets.grid import Altered
from marutsuke.sheets.records import NOTICE_ERROR

# The formats that a workbook names by number alone, as Japanese Excel shows them (ECMA-376, 18.8.30).
BUILT_IN_FORMATS = {
    number: code
    for code, numbers in {
        "0": (1,),
        "0.00": (2,),
        "#,##0": (3, 37, 38),
        "#,##0.00": (4, 39, 40),
        "0%": (9,),
        "0.00%": (10,),
        "0.00E+00": (11,),
        "# ?/?": (12,),
        "# ??/??": (13,),
        "yyyy/m/d": (14,),
        "d-mmm-yy": (15,),
        "d-mmm": (16,),
        "mmm-yy": (17,),
        "h:mm AM/PM": (18,),
        "h:mm:ss AM/PM": (19,),
        "h:mm": (20,),
        "h:mm:ss": (21,),
        "yyyy/m/d h:mm": (22,),
        "ge.m.d": (27, 36, 50, 57),
        'ggge"年"m"月"d"日"': (28, 29, 51, 54, 58),
        "m/d/yy": (30,),
        'yyyy"年"m"月"d"日"': (31,),
        'h"時"mm"分"': (32,),
        'h"時"mm"分"ss"秒"': (33,),
        'yyyy"年"m"月"': (34, 52, 55),
        'm"月"d"日"': (35, 53, 56),
        "mm:ss": (45,),
        "[h]:mm:ss": (46,),
        "mm:ss.0": (47,),
        "##0.0E+0": (48,),
    }.items()
    for number in numbers
}
PLAIN_FORMATS = ("General", "GENERAL", "G/標準", "@", "")
_LITERALS = r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|E[+-]'
_ERAS = (
    (date(2019, 5, 1), "R令和"),
    (date(1989, 1, 8), "H平成"),
    (date(1926, 12, 25), "S昭和"),
    (date(1912, 7, 30), "T大正"),
    (date(1868, 1, 1), "M明治"),
)
_ARITHMETIC = re.compile(r"=[\d\s+\-*/^().%]+")


def plain_number(value: float) -> str:
    # All 15 digits that Excel keeps, since a narrow column must not shorten a student's number.
    return f"{value:.15g}".upper()


@lru_cache(maxsize=256)
def is_date_format(code: str) -> bool:
    return bool(re.search("[ymdhs]", re.sub(_LITERALS, "", code, flags=re.I), re.I))


@lru_cache(maxsize=4096)
def shown_number(value: float, code: str, date1904: bool) -> str:
    if code in PLAIN_FORMATS:
        return plain_number(value)
    try:
        if is_date_format(code):
            day = (date(1904, 1, 1) if date1904 else date(1899, 12, 30)) + timedelta(days=int(value))
            code = BUILT_IN_FORMATS[31] if "$-F800" in code else _spell_japanese_fields(code, day)
        return str(format_value(value, code, date1904=date1904)).strip() or plain_number(value)
    except (ArithmeticError, ValueError):
        return plain_number(value)  # Excel shows ####


def _spell_japanese_fields(code: str, day: date) -> str:
    """Put the era (g), its year (e) and the weekday (aaa) in as literals, since xlfmt lacks them."""
    start, era = next((entry for entry in _ERAS if day >= entry[0]), _ERAS[-1])
    year, weekday = day.year - start.year + 1, "月火水木金土日"[day.weekday()]
    fields = {"g": era[0], "gg": era[1], "ggg": era[1:], "e": year, "ee": f"{year:02}", ".": "."}
    fields |= {"aaa": weekday, "aaaa": weekday + "曜日"}
    pattern = _LITERALS + r"|g{1,3}|e{1,2}|a{3,4}|\.(?!0)"
    return re.sub(pattern, lambda found: f'"{fields[found[0]]}"' if found[0] in fields else found[0], code)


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
