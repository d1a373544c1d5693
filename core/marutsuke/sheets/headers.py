"""Finding a sheet's header row, and taking apart headers that name a question."""

import hashlib
import re
import unicodedata
from functools import lru_cache

from marutsuke.sheets.columns import IDENTITY_ROLES, KEY_ROLES, Role, fold, role_of

HEADER_SEARCH_ROWS = 30
_CIRCLED = {0x2460 + index: f"({index + 1})" for index in range(20)}
_BOXED = re.compile(r"^[【\[〔<《]([^【\[〔<《]{1,8}?)[】\]〕>》]")
_NUMBERED = re.compile(
    r"(?P<word>大問|設問|問題|質問|問い?|第|question|q|no)?\.?\s*"
    r"(?P<number>(?:\d{1,3}(?![\d.]\d)|[一二三四五六七八九十]{1,3}|\(\d{1,3}\))問?"
    r"(?:\s*(?:[-_.]\d{1,2}(?!\d)|問\d{1,2}|-?\((?!\d点)\w{1,2}\)|[a-zア-ン]$))*)(?P<rest>.*)",
    re.S,
)
# A column about one question: "X [スコア]", "点数 - X", "問1 正誤", "正解 1".
_TITLE_THEN_WORD = re.compile(r"(?P<title>.+?)\s*[\[(（【](?P<word>[^\[\]()（）【】]+)[\])）】]", re.S)
_WORD_THEN_TITLE = re.compile(r"(?P<word>[^-]{1,12}) - (?P<title>.+)", re.S)
_WORD_THEN_NUMBER = re.compile(r"(?P<word>\D+?)\s*[(（]?(?P<number>\d+)[)）]?")
_ASKS = re.compile(r"(?:なさい|ください|[せえけべめ]よ|書け|か|[?？])[。.\s]*$")
_PART_ROLES = (*KEY_ROLES, Role.ANSWER, Role.MARK, Role.SCORE, Role.COMMENT)


@lru_cache(maxsize=8192)
def question_number(title: str) -> tuple[str, str] | None:
    """("1-2", the rest) for 問1(2), Q1-2 or "1-2. Why…"; None for a title that begins with no number."""
    title = unicodedata.normalize("NFKC", title.translate(_CIRCLED)).casefold().strip()
    found = _NUMBERED.match(_BOXED.sub(r"\1 ", title).strip())
    if not found:
        return None
    number, rest = found["number"], found["rest"]
    if rest and not found["word"] and not number.endswith(")") and not re.match(r"[.):、]\D|\s", rest):
        return None  # "3つの理由を…" and "0.25を…" are sentences
    if re.match("[一二三四五六七八九十]", number):
        from kanjize import kanji2number

        try:
            number = re.sub("^[一二三四五六七八九十]+", lambda kanji: str(kanji2number(kanji[0])), number)
        except ValueError:
            return None
    parts = re.findall(r"\d+|[a-zア-ン]", number)
    return "-".join(part.lstrip("0") or "0" for part in parts), rest.lstrip(".):、_- \n")


def asks_something(text: str) -> bool:
    return bool(_ASKS.search(text))


def is_numbered(title: str) -> bool:
    return question_number(title) is not None


@lru_cache(maxsize=8192)
def question_part(header: str) -> tuple[str, Role, str] | None:
    """For a column about one question: its title, what the column holds, and the word that says so."""
    header = header.strip()
    for pattern in (_TITLE_THEN_WORD, _WORD_THEN_TITLE):
        found = pattern.fullmatch(header)
        if found and fold(found["word"]) in ("フィードバック", "feedback"):
            return found["title"], Role.OTHER, found["word"]
        if found and role_of(found["word"]) in (Role.SCORE, Role.POINTS) and not is_numbered(found["title"]):
            return found["title"], Role.OTHER, found["word"]
        if found and is_numbered(found["title"]) and (role := role_of(found["word"])) in _PART_ROLES:
            # Microsoft's "Points - X" holds the points that were given.
            return found["title"], Role.OTHER if pattern is _WORD_THEN_TITLE else Role(role), found["word"]
    found = _WORD_THEN_NUMBER.fullmatch(header)
    if found and (role := role_of(found["word"])) in _PART_ROLES:
        return f"問{int(found['number'])}", Role(role), found["word"]
    numbered = question_number(header)
    word = numbered[1].removeprefix("の") if numbered else ""
    if (role := role_of(word)) in _PART_ROLES and header.casefold().endswith(word):
        return header[: -len(word)].rstrip(" 　_-の:：\n"), Role(role), header[-len(word) :]
    return None


def header_score(row: list[str]) -> int:
    """How much a row looks like a header. A title merged across the sheet counts once."""
    cells = {cell for cell in row if cell.strip()}
    roles = {role_of(cell) for cell in cells} - {None}
    numbered = [cell for cell in cells if is_numbered(cell) or question_part(cell)]
    named = [cell for cell in numbered if not cell.strip().isdigit()]
    # Bare numbers are more often answers than titles.
    questions = len(named) if len(named) > 1 or roles & {*IDENTITY_ROLES} else 0
    if roles == {Role.KEY} and len(cells) == 1 and not row[0].strip():
        return 2  # a key whose column of numbers has no header
    if not roles & {*IDENTITY_ROLES, Role.ANSWER, Role.QUESTION} and len(roles) < 2:
        return 1 if len(named) > 1 or (named and len(cells) == 1 and len(named[0]) < 6) else 0
    return 2 * len(roles) + min(questions, 3) + (len(cells) > 1) + (Role.ANSWER in roles)


def signature(header: list[str]) -> str:
    """Names a set of headers without holding their text."""
    return hashlib.sha256("\n".join(map(fold, header)).rstrip().encode(errors="replace")).hexdigest()[:16]


def join_levels(above: list[str], header: list[str], below: list[str]) -> tuple[list[str], bool]:
    """One header from two rows (問1 over (1) and (2)), and whether the row below was its second row."""
    identity = [index for index, cell in enumerate(header) if role_of(cell) in IDENTITY_ROLES]
    rest = [index for index in range(len(header)) if index not in identity]
    parts = [below[index].strip() for index in rest if below[index].strip() and below[index] != header[index]]
    if identity and parts and all(below[index] in ("", header[index]) for index in identity):
        is_merged = any(below[index] for index in identity)
        are_subtitles = all(map(is_numbered, parts)) or (
            any(map(is_numbered, header))
            and all(is_numbered(part) or role_of(part) or len(part) == 1 for part in parts)
        )
        if is_merged or (are_subtitles and _has_gaps(header, below, rest)):
            return _join(header, below), True
    if any(is_numbered(cell) and len(cell) < 8 for cell in above) and _has_gaps(header, [], rest):
        return _join(above, header), False
    return header, False


def _has_gaps(row: list[str], other: list[str], columns: list[int]) -> bool:
    """Whether the row alone fails to tell the columns in use apart."""
    titles = [row[index] for index in columns if row[index] or (other and other[index])]
    return "" in titles or len(set(titles)) < len(titles)


def _join(upper: list[str], lower: list[str]) -> list[str]:
    joined = []
    group = ""
    for top, bottom in zip(upper, lower, strict=True):
        group = (top if is_numbered(top) else "") if top.strip() else group
        if (
            not bottom.strip()
            or not group
            or bottom == group
            or role_of(bottom) in (*IDENTITY_ROLES, Role.OTHER)
        ):
            joined.append(bottom if bottom.strip() else top)
        else:
            is_label = (is_numbered(bottom) or len(bottom.strip()) == 1) and not role_of(bottom)
            separator = "-" if bottom.strip().isdigit() else "" if is_label else " "
            joined.append(group.strip() + separator + bottom.strip())
    return joined
