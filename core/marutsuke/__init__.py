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
    from marutsuke.learning.fine_tuning import train
    from marutsuke.learning.masking_experiment import compare_maskings
    from marutsuke.learning.pretraining import pretrain
    from marutsuke.learning.recipe_experiment import compare_recipes

__all__ = [
    "Exam",
    "MarutsukeError",
    "Scorer",
    "compare_maskings",
    "compare_recipes",
    "load",
    "pretrain",
    "train",
]

# Imported on first use, so that the window can show before NumPy and the rules have loaded.
_HOMES = {
    "Exam": "marutsuke.exam",
    "load": "marutsuke.exam",
    "Scorer": "marutsuke.grading.scorer",
    "train": "marutsuke.learning.fine_tuning",
    "pretrain": "marutsuke.learning.pretraining",
    "compare_recipes": "marutsuke.learning.recipe_experiment",
    "compare_maskings": "marutsuke.learning.masking_experiment",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
