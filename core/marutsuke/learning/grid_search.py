"""The paper's section 5.2: JGLUE's rate and batch size first, then the drills', by mean validation AUC."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from marutsuke.learning.recipe import require_positive
from marutsuke.learning.schedule import Schedule

if TYPE_CHECKING:
    from marutsuke.learning.folds import Plan

_PROVISIONAL = (0.0025, 16)  # the drills' rate and batch size while JGLUE's are searched


@dataclass(frozen=True)
class Grid:
    """By default the paper's tables 3 and 4, which are for SGD."""

    drill_rates: Sequence[float] = (0.00005, 0.0001, 0.0002, 0.0004, 0.0008, 0.0016, 0.0032, 0.0064, 0.0125)
    jglue_rates: Sequence[float] = (0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
    batch_sizes: Sequence[int] = (4, 8, 16, 32, 64)

    def __post_init__(self) -> None:
        for name, values in vars(self).items():
            for value in values or [0]:
                require_positive(**{name: value})

    @classmethod
    def for_preset(cls, preset: str) -> "Grid":
        adamw_rates = (0.00001, 0.00002, 0.00005, 0.0001)
        return cls() if preset == "paper" else cls(adamw_rates, adamw_rates, (8, 16, 32))


class Trial(NamedTuple):
    augment: str
    stage: str  # "jglue" or "drills"
    learning_rate: float
    batch_size: int
    validation_auc: float


def search(plan: "Plan", grid: Grid, validate: Callable[["Plan"], float]) -> tuple["Plan", list[Trial]]:
    trials: list[Trial] = []

    def best(start: "Plan", stage: str, rates: Sequence[float]) -> "Plan":
        scored = []
        for point in product(rates, grid.batch_sizes):
            changes: dict = {stage: _at(getattr(start, stage), *point)}
            candidate = start._replace(**changes)
            trials.append(Trial(plan.recipe.augment, stage, *point, validate(candidate)))
            scored.append((trials[-1].validation_auc, candidate))
        return max(scored, key=lambda each: each[0])[1]

    if plan.jglue:
        if plan.drills.optimizer == "sgd":
            plan = plan._replace(drills=_at(plan.drills, *_PROVISIONAL))
        plan = best(plan, "jglue", grid.jglue_rates)
    return best(plan, "drills", grid.drill_rates), trials


def _at(schedule: Schedule, learning_rate: float, batch_size: int) -> Schedule:
    return replace(schedule, learning_rate=learning_rate, batch_size=batch_size)
