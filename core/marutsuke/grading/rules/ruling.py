"""A rule's decision on one answer."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["correct", "incorrect", "blank"]


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a rule decided. `str(reason)` words it in the user's language; it is false when there is none."""

    code: str = ""
    values: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.code)

    def __str__(self) -> str:
        return self.code


@dataclass(frozen=True, slots=True)
class Ruling:
    """No verdict leaves the answer to the model. An uncertain verdict stands, with the model's probability.

    A deduction, in points, turns an answer that would be correct into a partial one.
    """

    verdict: Verdict | None = None
    certain: bool = False
    needs_review: bool = False
    deduction: float = 0.0
    reason: Reason = Reason()
