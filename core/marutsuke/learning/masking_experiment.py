"""The second paper's experiment: three maskings, judged on masked tokens and then on grading."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from marutsuke.language import tr
from marutsuke.learning.comparison import Figures, with_spread
from marutsuke.learning.corpus import Corpus
from marutsuke.learning.examples import Example
from marutsuke.learning.extra import require_training
from marutsuke.learning.markdown import table
from marutsuke.learning.marked import Sources, count_questions, marked_examples, split_by_question
from marutsuke.learning.masking import MASKINGS, VIEWS
from marutsuke.learning.pretraining import Pretraining, Recall, side_by_side
from marutsuke.learning.recipe import Recipe, require_positive
from marutsuke.learning.schedule import OnStatus, Schedule, begin, ignore
from marutsuke.learning.workspace import digest, fingerprint, writing_to
from marutsuke.sheets import Mapping

if TYPE_CHECKING:
    from marutsuke.learning.notebook import Notebook

CLASSIFIERS = ("cosine", "grader")
UNTOUCHED = "none"  # the base as it is, which the paper does not report


@dataclass
class MaskingReport:
    summary: str
    recalls: dict[str, list[Recall]]  # by masking, one for each repeat
    figures: dict[str, dict[str, list[Figures]]]  # by masking and classifier

    def markdown(self) -> str:
        masked = [
            (name, *(with_spread([recall.percent(view) for recall in repeats], 1) for view in VIEWS))
            for name, repeats in self.recalls.items()
        ]
        graded = [
            (
                name,
                *(
                    with_spread(column)
                    for each in CLASSIFIERS
                    for column in zip(*by_classifier[each], strict=True)
                ),
            )
            for name, by_classifier in self.figures.items()
        ]
        first = {name: repeats[0] for name, repeats in self.recalls.items()}
        header = ("--masking", *(f"{name} {figure}" for name in CLASSIFIERS for figure in ("ACC", "AUC")))
        tables = table(first[UNTOUCHED].header(), masked), side_by_side(first), table(header, graded)
        return "\n\n".join([self.summary, *tables])

    def as_json(self) -> dict[str, Any]:
        return {
            name: {
                "masked": [recall._asdict() for recall in self.recalls[name]],
                **{each: [figures._asdict() for figures in by_classifier[each]] for each in CLASSIFIERS},
            }
            for name, by_classifier in self.figures.items()
        }


def compare_maskings(
    sources: Sources,
    output: str | Path,
    *,
    corpus: Corpus,
    general: Corpus | None = None,
    key: str | Path | None = None,
    mapping: Mapping | None = None,
    repeats: int = 3,
    pretraining: dict[str, Any] | None = None,
    on_status: OnStatus = ignore,
    **settings: Any,
) -> MaskingReport:
    """Writes report.md and results.json. Call again to resume.

    `settings` are the fields of `Recipe`, and `pretraining` has those of `Pretraining`.
    """
    require_positive(repeats=repeats)
    recipe = Recipe(**settings)
    split = split_by_question(marked_examples(sources, key, mapping))
    # Nothing is calibrated or tuned here, so both held-out parts are the test.
    training, test = split.training, [*split.calibration, *split.test]
    plan = Pretraining.of(corpus, general, unseen=test, base=recipe.start, **pretraining or {})
    require_training()
    from marutsuke.learning.notebook import Notebook

    summary = tr(
        "Base {base}. Sentences: {sentences}, domain terms: {terms}. Answers trained on: {trained}, tested "
        "on: {tested} (questions: {questions}). Repeats: {repeats} from seed {seed}; "
        "± is their standard deviation.",
        base=Path(recipe.start).name,
        sentences=len(plan.texts),
        terms=len(plan.terms),
        trained=len(training),
        tested=len(test),
        questions=count_questions(test),
        repeats=repeats,
        seed=recipe.seed,
    )
    names = (UNTOUCHED, *MASKINGS)
    report = MaskingReport(
        summary, {name: [] for name in names}, {name: {each: [] for each in CLASSIFIERS} for name in names}
    )
    with writing_to(Path(output)):
        notebook = Notebook(Path(output))
        for seed in range(recipe.seed, recipe.seed + repeats):
            schedule = replace(recipe, seed=seed).drill_schedule()
            run = _Run(notebook, recipe, schedule, training, test, on_status)
            for masking in MASKINGS:
                before, after, figures = run.pretrained(replace(plan, masking=masking, seed=seed))
                _record(report, masking, after, figures)
            _record(report, UNTOUCHED, before, run.untouched())
        notebook.finish(report.markdown(), report.as_json())
    return report


def _record(report: MaskingReport, name: str, recall: list, figures: list) -> None:
    report.recalls[name].append(Recall.from_json(recall))
    for classifier, each in zip(CLASSIFIERS, figures, strict=True):
        report.figures[name][classifier].append(Figures(*each))


@dataclass
class _Run:
    notebook: "Notebook"
    recipe: Recipe
    schedule: Schedule
    training: Sequence[Example]
    test: Sequence[Example]
    on_status: OnStatus

    def pretrained(self, plan: Pretraining) -> list:
        def compute() -> tuple[Recall, Recall, list[Figures]]:
            folder = self.notebook.scratch(plan.identity()) / "pretrained"
            report = plan.run_once(folder, self.on_status)
            return report.before, report.after, self._downstream(folder, plan.masking)

        return self.notebook.remember(self._settings(plan.identity()), compute)

    def untouched(self) -> list:
        base = self.recipe.start
        return self.notebook.remember(
            self._settings(fingerprint(base)), partial(self._downstream, base, UNTOUCHED)
        )

    def _settings(self, base: object) -> str:
        return digest(base, self.recipe.hints, self.schedule, self.training, self.test)

    def _downstream(self, base: str | Path, name: str) -> list[Figures]:
        from marutsuke.learning.similarity import CosineClassifier
        from marutsuke.learning.stages import open_grader

        seed = self.schedule.seed
        title = tr("{masking}, seed {seed}: learning to grade", masking=name, seed=seed)
        cosine = CosineClassifier(base, seed)
        cosine.fit(self.training, self.schedule, begin(title, self.on_status))
        by_cosine = cosine.predict(self.test)
        del cosine
        gc.collect()
        grader = open_grader(base, self.recipe.hints, seed)
        grader.fit(self.training, self.schedule, None, begin(title, self.on_status))
        return [Figures.of(by_cosine, self.test), Figures.of(grader.predict(self.test)[:, -1], self.test)]
