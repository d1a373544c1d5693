"""A number as Japanese Excel shows it under a format code (ECMA-376, 18.8.31), which no reader gives."""

import operator
import re
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache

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
_ERAS = (
    (date(2019, 5, 1), "R令和"),
    (date(1989, 1, 8), "H平成"),
    (date(1926, 12, 25), "S昭和"),
    (date(1912, 7, 30), "T大正"),
    (date(1868, 1, 1), "M明治"),
)
_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|G/標準|e[+-]|am/pm|a/p|a{3,4}|([ymdhsge])\1*|(?<=[s\]])\.0+|.',
    re.I | re.S,
)
_DATE_FIELD = re.compile(r"([ymdhsge])\1*|\[(h+|m+|s+)\]|a{3,4}", re.I)
_CONDITION = re.compile(r"\[([<>=]+)(-?[\d.]+)\]")
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_LONGEST_CODE = 255  # Excel's own limit

Tokens = list[str]


def plain_number(value: float) -> str:
    # All 15 digits that Excel keeps, since a narrow column must not shorten a student's number.
    return f"{value:.15g}".upper()


@lru_cache(maxsize=256)
def is_date_format(code: str) -> bool:
    return any(map(_DATE_FIELD.fullmatch, _sections(code)[0]))


@lru_cache(maxsize=4096)
def shown_number(value: float, code: str, date1904: bool) -> str:
    """Where the format would hide the number or show ####, it is given plainly."""
    if code in PLAIN_FORMATS:
        return plain_number(value)
    try:
        tokens, signed = _section_for(value, BUILT_IN_FORMATS[31] if "$-F800" in code else code)
        if any(map(_DATE_FIELD.fullmatch, tokens)):
            text = _date(value, tokens, date1904) if value >= 0 else ""
        else:
            text = "-" * (signed and value < 0) + _number(Decimal(plain_number(abs(value))), tokens).strip()
    except (ArithmeticError, LookupError, ValueError):
        text = ""
    return text.strip() or plain_number(value)


@lru_cache(maxsize=256)
def _sections(code: str) -> list[Tokens]:
    sections: list[Tokens] = [[]]
    for token in _TOKEN.finditer(code[:_LONGEST_CODE]):
        if token[0] == ";":
            sections.append([])
        else:
            sections[-1].append(token[0])
    return sections[:1] + [section for section in sections[1:3] if "@" not in section]


def _section_for(value: float, code: str) -> tuple[Tokens, bool]:
    """The section that applies, and whether it leaves the minus sign to be added."""
    sections = _sections(code)
    if _CONDITION.search(code):
        for section in sections:
            condition = next(filter(None, map(_CONDITION.fullmatch, section)), None)
            if condition is None or _TESTS[condition[1]](value, float(condition[2])):
                return section, True
        return [], False
    index = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[index], index == 0) if index < len(sections) else (sections[0], True)


def _literal(token: str) -> str:
    if token[0] == "[":  # a colour or a condition, unless it is a currency such as [$¥-411]
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _number(value: Decimal, tokens: Tokens) -> str:
    value *= 100 ** tokens.count("%")
    if not any(token in _DIGITS for token in tokens):
        general = ("general", "g/標準", "@")
        return "".join(plain_number(float(value)) if t.lower() in general else _literal(t) for t in tokens)
    for at, token in enumerate(tokens):
        if token == "/" and at and tokens[at - 1] in _DIGITS:
            return _fraction(value, tokens[:at], tokens[at + 1 :])
        if token.upper() in ("E+", "E-"):
            return _scientific(value, tokens[:at], token, tokens[at + 1 :])
    return _fixed(value, tokens)


def _around_point(tokens: Tokens) -> tuple[Tokens, Tokens]:
    point = tokens.index(".") if "." in tokens else len(tokens)
    return tokens[:point], tokens[point:]


def _places(tokens: Tokens) -> int:
    return sum(token in _DIGITS for token in tokens)


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)


def _fixed(value: Decimal, tokens: Tokens) -> str:
    # A comma between digits groups thousands; each one after the last digit divides by 1,000.
    last = max(at for at, token in enumerate(tokens) if token in _DIGITS)
    value /= 1000 ** tokens[last:].count(",")
    before, after = _around_point([token for token in tokens if token != ","])
    places = _places(after)
    whole, _, part = f"{_rounded(value, places):.{places}f}".partition(".")
    whole = whole.lstrip("0").zfill(before.count("0"))
    if "," in tokens[:last]:
        whole = re.sub(r"\B(?=(\d{3})+$)", ",", whole)
    digits = iter(part.rstrip("0").ljust(after.count("0"), "0"))
    decimals = "".join(next(digits, "") if token in _DIGITS else _literal(token) for token in after)
    return _right_aligned(whole, before) + decimals


def _right_aligned(digits: str, tokens: Tokens) -> str:
    """The first place takes all the digits that the others have no room for."""
    text, places = "", _places(tokens)
    for token in tokens:
        if token in _DIGITS:
            places -= 1
            cut = max(len(digits) - places, 0)
            text, digits = text + digits[:cut], digits[cut:]
        else:
            text += _literal(token)
    return text + digits


def _scientific(value: Decimal, mantissa: Tokens, letter: str, exponent: Tokens) -> str:
    before, after = _around_point(mantissa)
    step = max(_places(before), 1)
    power = value.adjusted() // step * step if value else 0
    if _rounded(value.scaleb(-power), _places(after)) >= 10**step:
        power += step
    sign = "-" if power < 0 else "+" * (letter[1] == "+")
    return _fixed(value.scaleb(-power), mantissa) + letter[0] + sign + _fixed(Decimal(abs(power)), exponent)


def _fraction(value: Decimal, above: Tokens, below: Tokens) -> str:
    size = next(
        (at for at, token in enumerate(below) if not token.isdigit() and token not in _DIGITS), len(below)
    )
    pattern, suffix = "".join(below[:size]), "".join(map(_literal, below[size:]))
    if pattern.isdigit() and int(pattern):
        numerator, denominator = int(_rounded(value * int(pattern), 0)), int(pattern)
    else:
        numerator, denominator = Fraction(value).limit_denominator(10**size - 1).as_integer_ratio()
    first = next(at for at, token in enumerate(above) if token in _DIGITS)
    prefix = "".join(map(_literal, above[:first]))
    if all(token in _DIGITS for token in above[first:]):
        return f"{prefix}{numerator}/{denominator}{suffix}"
    whole, numerator = divmod(numerator, denominator)
    mixed = f"{whole or ''} {numerator}/{denominator}".strip() if numerator else whole
    return f"{prefix}{mixed}{suffix}"


def _date(serial: float, tokens: Tokens, date1904: bool) -> str:
    names = [token.lower() for token in tokens]
    decimals = max((len(name) - 1 for name in names if name.startswith(".0")), default=0)
    seconds = round(serial * 86400, decimals)
    # Excel counts a 29 February 1900 that never was.
    start = datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30 if serial >= 60 else 31)
    moment = start + timedelta(seconds=seconds)
    began, era = next((entry for entry in _ERAS if moment.date() >= entry[0]), _ERAS[-1])
    month, day, weekday = (
        _MONTHS[moment.month - 1],
        _DAYS[moment.weekday()],
        "月火水木金土日"[moment.weekday()],
    )
    half = "PM" if moment.hour >= 12 else "AM"
    words = {"y": f"{moment.year % 100:02}", "yy": f"{moment.year % 100:02}", "am/pm": half, "a/p": half[0]}
    words |= {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day}
    words |= {"g": era[0], "gg": era[1], "ggg": era[1:], "aaa": weekday, "aaaa": weekday + "曜日"}
    hour = (moment.hour + 11) % 12 + 1 if {"am/pm", "a/p"} & {*names} else moment.hour
    numbers = {"y": moment.year, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    numbers["e"] = moment.year - began.year + 1

    fields = [at for at, name in enumerate(names) if _DATE_FIELD.fullmatch(name)]
    letters = " " + "".join(names[at].lstrip("[")[0] for at in fields) + " "
    shown = [words.get(name) or _literal(token) for name, token in zip(names, tokens, strict=True)]
    for order, at in enumerate(fields, 1):
        name, letter = names[at], letters[order]
        if name[0] == "[":
            shown[at] = str(int(seconds // {"h": 3600, "m": 60, "s": 1}[letter])).zfill(len(name) - 2)
        elif name not in words:
            is_minute = letter == "m" and (letters[order - 1] == "h" or letters[order + 1] == "s")
            shown[at] = str(moment.minute if is_minute else numbers[letter]).zfill(min(len(name), 2))
        if letter == "s" and decimals and at + 1 < len(shown):
            shown[at + 1] = f".{moment.microsecond:06}"[: decimals + 1]
    return "".join(shown)
