"""The first paper's experiment: drills alone against JSTS or JNLI first, by five-fold cross-validation."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from marutsuke.grading.curves import RocCurve
from marutsuke.language import tr
from marutsuke.learning.comparison import Figures, chi_square, with_spread
from marutsuke.learning.examples import Example, folds_by_question
from marutsuke.learning.extra import require_training
from marutsuke.learning.grid_search import Grid, Trial, search
from marutsuke.learning.markdown import table
from marutsuke.learning.marked import (
    Sources,
    count_questions,
    has_both_classes,
    marked_examples,
    require_enough,
    too_few_mixed_questions,
)
from marutsuke.learning.recipe import AUGMENTS, Recipe, require_positive
from marutsuke.learning.schedule import OnStatus, Schedule, ignore
from marutsuke.learning.workspace import writing_to
from marutsuke.sheets import Mapping

if TYPE_CHECKING:
    from marutsuke.learning.folds import Plan

FOLDS = 5
_DEALS_TRIED = 200

Scored = list[tuple[list[float], list[Example]]]


@dataclass
class RecipeReport:
    answers: int
    questions: int
    plans: dict[str, "Plan"]
    figures: dict[str, list[Figures]]  # by recipe, one for each repeat
    curves: dict[str, RocCurve]  # over the test folds of every repeat
    trials: list[Trial]

    def markdown(self) -> str:
        recipe = next(iter(self.plans.values())).recipe
        repeats = len(self.figures[recipe.augment])
        parts = [
            tr(
                "Base {base}, preset {preset}. Answers: {answers}, questions: {questions}, repeats: "
                "{repeats} from seed {seed}. Five folds by question; ± is the standard deviation of repeats.",
                base=Path(recipe.start).name,
                preset=recipe.preset,
                answers=self.answers,
                questions=self.questions,
                repeats=repeats,
                seed=recipe.seed,
            ),
            table(("--augment", "ACC", "AUC", "JGLUE", tr("Drills")), map(self._row, self.plans)),
        ]
        if len(self.plans) > 1:
            parts += [
                tr(
                    "Chi-square tests of accuracy. The pooled p counts each answer once a repeat, "
                    "which overstates the evidence."
                ),
                table(("", "χ²", "p", tr("Pooled p")), self._tests(repeats)),
            ]
        if self.trials:
            header = ("--augment", tr("Stage"), tr("Learning rate"), tr("Batch size"), tr("Validation AUC"))
            parts.append(table(header, [(*trial[:-1], f"{trial[-1]:.3f}") for trial in self.trials]))
        return "\n\n".join(parts)

    def as_json(self) -> dict[str, Any]:
        recipes = {
            name: {
                "jglue": plan.jglue and asdict(plan.jglue),
                "drills": asdict(plan.drills),
                "repeats": [figures._asdict() for figures in self.figures[name]],
                "roc": {"fpr": self.curves[name].fpr.tolist(), "tpr": self.curves[name].tpr.tolist()},
            }
            for name, plan in self.plans.items()
        }
        return {"recipes": recipes, "search": [trial._asdict() for trial in self.trials]}

    def _row(self, name: str) -> tuple[str, ...]:
        plan, columns = self.plans[name], zip(*self.figures[name], strict=True)
        return name, *map(with_spread, columns), _settings(plan.jglue), _settings(plan.drills)

    def _tests(self, repeats: int) -> list[tuple[str, ...]]:
        rows: list[tuple[str, ...]] = []
        for pair in combinations(self.figures, 2):
            first, second = (fmean(each.accuracy for each in self.figures[name]) for name in pair)
            statistic, p = chi_square(first, second, self.answers)
            pooled = chi_square(first, second, self.answers * repeats)[1]
            rows.append((" – ".join(pair), f"{statistic:.2f}", f"{p:.3g}", f"{pooled:.3g}"))
        return rows


def compare_recipes(
    sources: Sources,
    output: str | Path,
    *,
    key: str | Path | None = None,
    mapping: Mapping | None = None,
    augments: Sequence[str] = AUGMENTS,
    repeats: int = 3,
    grid: Grid | None = None,
    on_status: OnStatus = ignore,
    **settings: Any,
) -> RecipeReport:
    """Writes report.md and results.json. Call again to resume. With `grid`, rates are searched first."""
    require_positive(repeats=repeats, augments=len(augments))
    recipes = [Recipe(**settings, augment=augment) for augment in dict.fromkeys(augments)]
    examples = marked_examples(sources, key, mapping)
    folds = _deal(examples)
    require_training()
    for recipe in recipes:
        recipe.jglue_examples()  # a missing file must not show only after hours of training
    from marutsuke.learning.folds import FoldRunner, Plan
    from marutsuke.learning.notebook import Notebook

    report = RecipeReport(len(examples), count_questions(examples), {}, {}, {}, [])
    with writing_to(Path(output)):
        notebook = Notebook(Path(output))
        runner = FoldRunner(folds, notebook, on_status)
        for recipe in recipes:
            plan = Plan.of(replace(recipe, download_jglue=False))
            if grid:
                plan, trials = search(plan, grid, lambda each: _mean_auc(runner.score(each, "validation")))
                report.trials += trials
            runs = [runner.score(plan.seeded(recipe.seed + repeat), "test") for repeat in range(repeats)]
            report.plans[recipe.augment] = plan
            report.figures[recipe.augment] = [
                Figures(Figures.of(*_pooled(run)).accuracy, _mean_auc(run)) for run in runs
            ]
            log_odds, scored = _pooled([fold for run in runs for fold in run])
            report.curves[recipe.augment] = RocCurve(log_odds, [each.correct for each in scored])
        notebook.finish(report.markdown(), report.as_json())
    return report


def _deal(examples: list[Example]) -> list[list[Example]]:
    require_enough(examples, FOLDS)
    for seed in range(_DEALS_TRIED):
        folds = folds_by_question(examples, FOLDS, seed)
        if all(map(has_both_classes, folds)):
            return folds
    raise too_few_mixed_questions()


def _mean_auc(run: Scored) -> float:
    return fmean(Figures.of(*fold).auc for fold in run)


def _pooled(run: Scored) -> tuple[list[float], list[Example]]:
    return [each for fold in run for each in fold[0]], [each for fold in run for each in fold[1]]


def _settings(schedule: Schedule | None) -> str:
    if schedule is None:
        return "–"
    return tr(
        "rate {rate:g}, batch {batch}, epochs {epochs:g}",
        rate=schedule.learning_rate,
        batch=schedule.batch_size,
        epochs=schedule.epochs,
    )
