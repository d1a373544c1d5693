"""The 採点要素 text: the things that an answer must say, each with its points."""

import re
from collections.abc import Iterable

from marutsuke.grading.rules.text import fold

DEFAULT_POINTS = 1.0
_POINTS = r"\d{1,3}(?:\.\d{1,2})?"
_WORTH = re.compile(
    rf"[(\[〔【] ?\+?({_POINTS}) ?(?:点|pts?|points?) ?[)\]〕】]"
    rf"|(?:[:=→ ]|\.\.\.|・・・) ?\+?({_POINTS}) ?(?:点|pts?|points?)(?=$|[ 、,。/])"
    rf"|(?:[(\[]|(?<!\d): ?)({_POINTS})(?:[)\]](?= ?$| ?[、,/])|$)"
)
_BULLET = re.compile(r"^(?:[・•●*①-⑳]|- |\(\d\)|\d[.)](?!\d)|[A-Z][:)]) ?")


def parse_elements(text: str) -> tuple[tuple[str, float], ...]:
    """One element a line, or parted by ; or ①②, or each followed by its points: 水が蒸発する(2点)."""
    elements = []
    for line in map(fold, re.split(r"[\r\n;；|｜]|(?<![^\s。、)）点])(?=[①-⑳])", text)):
        start = 0
        for worth in _WORTH.finditer(line):
            wording = _wording(line[start : worth.start()])
            points = float(worth[worth.lastindex or 0])
            start = worth.end()
            if not wording and not _WORTH.search(line, start):  # the points came first
                wording, start = _wording(line[start:]), len(line)
            elements.append((wording, points))
        elements += [(_wording(rest), DEFAULT_POINTS) for rest in re.split(" / |(?<=。)/", line[start:])]
    return tuple((wording, points) for wording, points in elements if wording)


def format_elements(elements: Iterable[tuple[str, float]]) -> str:
    return "\n".join(f"{wording}({points:g}点)" for wording, points in elements)


def _wording(text: str) -> str:
    return _BULLET.sub("", text.lstrip(" 、,/。+").rstrip(" 、,/:"))
