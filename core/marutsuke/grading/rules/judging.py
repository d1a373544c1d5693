"""Judging one answer against a key."""

from marutsuke.grading.rules.key import Key
from marutsuke.grading.rules.ruling import Ruling


def judge(key: Key, answer: str) -> Ruling:
    if not answer.strip():
        return Ruling("blank", certain=True)
    return Ruling("correct", certain=True) if answer in key.references else Ruling()


def identity(answer: str, key: Key | None = None) -> str:
    """Answers with one identity get one ruling, and may share a row and a mark.

    Pass the key: it lets a final 。 be folded away wherever no length limit turns on it. Identities
    can then change when the key is edited, so store a mark with the answer's own text.
    """
    return answer.strip()
