"""The words and numbers that cells hold besides answers: marks, points, absences and times."""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache

from marutsuke.language import language
from marutsuke.sheets.columns import fold

# What an export writes, in Japanese and English. Like the headers, these are part of the file format.
_WORDS = {
    "correct": ("○", "○"),
    "incorrect": ("×", "×"),
    "partial": ("△", "△"),
    "blank": ("無答", "blank"),
    "held": ("保留", "held"),
    "absent": ("欠席", "absent"),
    "teacher": ("教員", "teacher"),
    "rule": ("ルール", "rule"),
    "model": ("AI", "model"),
    "nobody": ("―", "―"),  # who decided a row that is no answer
    "review": ("要確認", "check"),
    "chosen": ("採用", "chosen"),
    "latest": ("最新", "latest"),
    "superseded": ("対象外", "not counted"),
    "date": ("日付に変換", "became a date"),
    "error": ("エラー値", "error value"),
}
_CODES = {word: code for code, words in _WORDS.items() for word in words}
_MARKS = {
    word: mark
    for mark, words in {
        "correct": "○ 〇 ◯ ◎ ⭕ o ✓ ✔ 1 1.0 1.00 正 正解 正答 まる マル 丸 true correct right yes y ok はい",
        "incorrect": "× ✕ ✖ ✗ ✘ ☓ ❌ x 0 0.0 0.00 誤 不正解 誤答 ばつ バツ false incorrect "
        "wrong no n ng いいえ",
        "partial": "△ ▲ ∆ 部分点 部分正解 さんかく partial",
        "held": "保留 ? held hold",
        None: "- − ― — ー / 未 未採点 無答 無解答 無回答 blank 欠 欠席 absent na n/a null none nan #n/a",
    }.items()
    for word in words.split()
}
_ABSENT = re.compile(
    r"(?:(?:[公病]|当日|本日)?欠席?|けっせき|欠[番試課]|出停|出席停止|忌引き?|[未不]受験|未提出|お?休み?|転出|absent)"
    r"(?:のため未受験|です|でした|者|\([^()]*\)?)?"
)
_AMOUNT = r"(\d{1,6}(?:\.\d+|,\d\d?)?|\.\d+) ?(?:点|pts?|points?)?"


def word(code: str) -> str:
    return _WORDS[code][language() == "en"]


def code_of(cell: str) -> str:
    return _CODES.get(cell.strip(), "")


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).casefold().replace("\ufe0f", "").replace("\ufe0e", "").strip()


@lru_cache(maxsize=256)
def parse_mark(cell: str) -> tuple[str | None, float | None]:
    """A mark, and the points written after a △. Raises ValueError for anything else."""
    text = _plain(cell)
    if not text or text in _MARKS:
        return _MARKS.get(text), None
    if _MARKS.get(text[0]) == "partial":
        return "partial", parse_points(text[1:])
    raise ValueError(cell)


@lru_cache(maxsize=256)
def parse_points(cell: str) -> float | None:
    """Raises ValueError unless the cell is empty or a number from zero up."""
    text = _plain(cell).strip("()[]【】 ")
    if not text:
        return None
    found = re.fullmatch(_AMOUNT, text)
    if not found:
        raise ValueError(cell)
    return float(found[1].replace(",", "."))


def says_absent(cell: str) -> bool:
    return 0 < len(cell) < 16 and _folds_to_absent(cell)


@lru_cache(maxsize=4096)
def _folds_to_absent(cell: str) -> bool:
    return bool(_ABSENT.fullmatch(fold(cell).strip("()[]【】<>")))


def says_nobody(cell: str) -> bool:
    """What a form records of someone who did not sign in."""
    return cell.casefold() in ("anonymous", "匿名")


def parse_time(cell: str) -> datetime | None:
    from dateutil import parser

    text = re.sub(r"GMT.*|\(.\)|.曜日", "", unicodedata.normalize("NFKC", cell))
    text = re.sub(r"(\d+)年\s*(\d+)月\s*(\d+)日", r"\1/\2/\3 ", text)
    half = " PM" if "午後" in text else " AM" if "午前" in text else ""
    try:
        return parser.parse(re.sub("午[前後]", " ", text) + half, ignoretz=True)
    except (ValueError, OverflowError):
        return None
