"""Trains a grader on the teacher's marks, and compares it with the model in use."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from marutsuke.errors import MarutsukeError
from marutsuke.grading.encoding import PairEncoder
from marutsuke.grading.model_folder import MANIFEST, Manifest
from marutsuke.language import tr
from marutsuke.learning import workspace
from marutsuke.learning.calibration import calibrate
from marutsuke.learning.comparison import Figures
from marutsuke.learning.corpus import Corpus
from marutsuke.learning.examples import Example
from marutsuke.learning.extra import require_training
from marutsuke.learning.marked import (
    Sources,
    count_questions,
    has_both_classes,
    marked_examples,
    split_by_question,
)
from marutsuke.learning.pretraining import Pretraining
from marutsuke.learning.recipe import Recipe
from marutsuke.learning.schedule import OnStatus, Status, ignore
from marutsuke.learning.training_report import REPORT, TrainingReport
from marutsuke.sheets import Mapping
from marutsuke_resources import MODEL


def train(
    sources: Sources,
    output: str | Path,
    *,
    key: str | Path | None = None,
    mapping: Mapping | None = None,
    corpus: Corpus | None = None,
    compare_with: str | Path | None = None,
    on_status: OnStatus = ignore,
    **settings: Any,
) -> TrainingReport:
    """Train on the marks in files or exams, and write a model folder. Call again to resume.

    `settings` are the fields of `Recipe`. With `corpus`, the subject's text is learned first by DS-MLM.
    The old model is `compare_with`, else the base if that is a grader, else the bundled one.
    """
    recipe, output = Recipe(**settings), Path(output)
    start = Path(recipe.start)
    old = Path(compare_with) if compare_with else start if (start / MANIFEST).is_file() else MODEL
    Manifest.read(old)
    workspace.check_output(output, REPORT, start, old)
    split = split_by_question(marked_examples(sources, key, mapping))
    unseen = [*split.calibration, *split.test]
    pretraining = (
        Pretraining.of(corpus, unseen=unseen, base=recipe.start, seed=recipe.seed) if corpus else None
    )
    require_training()
    jglue = recipe.jglue_examples()
    on_status(Status(tr("Loading the model")))
    from marutsuke.learning import stages
    from marutsuke.learning.export import export

    plan = replace(recipe, jglue=None, download_jglue=False)
    work = workspace.work_folder(output, plan, workspace.fingerprint(recipe.start), split, jglue, pretraining)
    with workspace.writing_to(output):
        if pretraining:
            stages.in_main_process(lambda: workspace.clear_other_work(work))
            pretraining.run_once(work / "pretrained", on_status)
        base = work / "pretrained" if pretraining else recipe.start
        grader = stages.open_grader(base, recipe.hints, recipe.seed)
        training, calibration, test = (_short_enough(part, grader.pair_encoder) for part in split)
        stages.in_main_process(lambda: workspace.clear_other_work(work))
        if jglue:
            title = tr("Learning from JGLUE")
            stages.fit_grader(grader, jglue, recipe.jglue_schedule(), work / "jglue", title, on_status)
        title = tr("Learning from your marks")
        stages.fit_grader(grader, training, recipe.drill_schedule(), work / "marks", title, on_status)
        stages.require_finite(grader.classifier)

        def finish() -> None:
            draft = work / "model"
            on_status(Status(tr("Writing the model")))
            export(grader, training, draft)
            on_status(Status(tr("Comparing the old and the new model")))
            calibrate(draft, calibration)
            report = TrainingReport(
                trained_answers=len(training),
                jglue_pairs=len(jglue),
                too_long=sum(map(len, split)) - sum(map(len, (training, calibration, test))),
                test_answers=len(test),
                test_questions=count_questions(test),
                old=Figures.of_model(old, test),
                new=Figures.of_model(draft, test),
            )
            workspace.write_json(draft / REPORT, asdict(report))
            workspace.publish(draft, output, REPORT)
            workspace.clear_work(work)

        stages.in_main_process(finish)
    return TrainingReport.read(output)


def _short_enough(examples: list[Example], encoder: PairEncoder) -> list[Example]:
    kept = [each for each in examples if not encoder.encode(each.reference, each.answer).too_long]
    if not has_both_classes(kept):
        raise MarutsukeError(
            tr(
                "Too few answers fit the model's limit of {limit} tokens. Train on shorter answers.",
                limit=encoder.format.max_tokens,
            )
        )
    return kept
