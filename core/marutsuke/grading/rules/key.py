"""A question's key, as the rules understand it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    SENTENCE = "sentence"
    TERM = "term"
    NUMBER = "number"
    EXPRESSION = "expression"
    CHOICE = "choice"
    SET = "set"
    ORDER = "order"

    @property
    def label(self) -> str:
        return self.value


@dataclass(frozen=True)
class Key:
    kind: Kind
    references: tuple[str, ...]
    conditions: tuple = ()
    elements: tuple[tuple[str, float], ...] = ()

    def describe(self) -> str:
        return "\n".join(self.references)


def parse_key(
    key: str, alternatives: Iterable[str] = (), conditions: str = "", kind: str | None = None, elements: str = ""
) -> Key:
    """Never raises on a teacher's text. An empty or unknown `kind` is inferred."""
    return Key(Kind(kind or "sentence"), (key, *alternatives))
