"""Trains one recipe on each fold, from a JGLUE stage that the folds share."""

import gc
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from marutsuke.language import tr
from marutsuke.learning.examples import Example
from marutsuke.learning.grader import Grader
from marutsuke.learning.notebook import Notebook
from marutsuke.learning.recipe import Recipe
from marutsuke.learning.schedule import OnStatus, Schedule, begin
from marutsuke.learning.stages import fit_grader, open_grader
from marutsuke.learning.workspace import digest, fingerprint


class Plan(NamedTuple):
    recipe: Recipe
    jglue: Schedule | None
    drills: Schedule

    @classmethod
    def of(cls, recipe: Recipe) -> "Plan":
        jglue = None if recipe.augment == "none" else recipe.jglue_schedule()
        return cls(recipe, jglue, recipe.drill_schedule())

    def seeded(self, seed: int) -> "Plan":
        jglue = self.jglue and replace(self.jglue, seed=seed)
        return Plan(replace(self.recipe, seed=seed), jglue, replace(self.drills, seed=seed))


class FoldRunner:
    """Fold i is the test set of run i, the next one its validation set, and the rest its training set."""

    def __init__(self, folds: Sequence[list[Example]], notebook: Notebook, on_status: OnStatus) -> None:
        self._folds, self._notebook, self._on_status = folds, notebook, on_status
        self._started: tuple[str, Grader, dict] | None = None

    def score(
        self, plan: Plan, part: Literal["validation", "test"]
    ) -> list[tuple[list[float], list[Example]]]:
        """For each run, the log-odds of this part and its examples."""
        recipe, jglue = plan.recipe, plan.recipe.jglue_examples()
        start = digest(fingerprint(recipe.start), recipe.hints, recipe.seed, jglue, plan.jglue)
        results = []
        for number in range(len(self._folds)):
            test, validation, *rest = *self._folds[number:], *self._folds[:number]
            training = [example for fold in rest for example in fold]
            scored = test if part == "test" else validation

            def run(number: int = number, training: list = training, scored: list = scored) -> list[float]:
                grader = self._grader(start, plan, jglue)
                title = tr(
                    "{recipe}, seed {seed}, fold {fold}, rate {rate:g}, batch {batch}",
                    recipe=recipe.augment,
                    seed=recipe.seed,
                    fold=number + 1,
                    rate=plan.drills.learning_rate,
                    batch=plan.drills.batch_size,
                )
                grader.fit(training, plan.drills, None, begin(title, self._on_status))
                # The grid's highest rates can diverge; such a model knows nothing.
                return np.nan_to_num(grader.predict(scored)[:, -1]).tolist()

            results.append((self._notebook.remember((start, plan.drills, training, scored), run), scored))
        return results

    def _grader(self, start: str, plan: Plan, jglue: list[Example]) -> Grader:
        """The model as it stands before the drills."""
        if self._started and self._started[0] == start:
            _, grader, weights = self._started
            grader.classifier.load_state_dict(weights)
            return grader
        self._started = None
        gc.collect()
        grader = open_grader(plan.recipe.start, plan.recipe.hints, plan.recipe.seed)
        if plan.jglue:
            folder = self._notebook.scratch(start)
            fit_grader(grader, jglue, plan.jglue, folder, tr("Learning from JGLUE"), self._on_status)
        weights = {
            name: weight.to("cpu", copy=True) for name, weight in grader.classifier.state_dict().items()
        }
        self._started = start, grader, weights
        return grader
