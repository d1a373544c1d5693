"""Grade Japanese short answers offline.

>>> exam = marutsuke.load("answers.xlsx")
>>> exam.grade()
>>> exam.export("graded.xlsx")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from marutsuke.errors import MarutsukeError

if TYPE_CHECKING:
    from marutsuke.exam import Exam, load
    from marutsuke.grading.scorer import Scorer

__all__ = ["Exam", "MarutsukeError", "Scorer", "load"]

# Imported on first use, so that the window can show before NumPy and the rules have loaded.
_HOMES = {"Exam": "marutsuke.exam", "load": "marutsuke.exam", "Scorer": "marutsuke.grading.scorer"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
