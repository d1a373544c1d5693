"""Rebuilds the bundled model from a base encoder, the public data and the corpus. Run again to resume."""

import random
import time
from pathlib import Path

import click
import numpy as np
import torch
from safetensors.torch import load_file, load_model, save_model
from torch import Tensor

from marutsuke.grading.curves import RocCurve, sigmoid
from marutsuke.grading.model_folder import MANIFEST
from marutsuke.learning.examples import Example
from marutsuke.learning.export import export, restore
from marutsuke.learning.fitting import Progress
from marutsuke.learning.grader import Grader
from marutsuke_resources import MODEL
from training.drills import examples_of, read_corpus, read_graded_csv
from training.finishing import finish
from training.pruning import cut_to_depths, narrow
from training.public import japanese_text
from training.selection import rough_probabilities, thin_out
from training.stages import SLIM_STAGES, STAGES, Stage, pupils_to_copy
from training.vocabulary import cut_vocabulary

EXITS = (6, 8, 10)
SLIM_DEPTHS = (6, 7, 8, 10)
SLIM_WIDTH = 1280
_SLIM_EXIT_WEIGHT = 0.4
_SAMPLES_FOR_PRUNING = 2000


def untrained(base: str, data: Path) -> Grader:
    grader = Grader.from_base(base, exits=EXITS)
    drills = read_corpus("seed-*") + [
        drill for path in data.glob("semeval2013/*_train.csv") for drill in read_graded_csv(path)
    ]
    school_text = {
        text for each in examples_of(drills) for text in (each.question, each.reference, each.answer)
    }
    cut_vocabulary(grader, [*school_text, *japanese_text(data)])
    return grader


def slimmed(full: Path, examples: list[Example]) -> Grader:
    grader = restore(full)
    torch.manual_seed(0)
    cut_to_depths(grader, SLIM_DEPTHS)
    narrow(grader, random.Random(0).sample(examples, _SAMPLES_FOR_PRUNING), SLIM_WIDTH)
    grader.classifier.exit_weight = _SLIM_EXIT_WEIGHT
    return grader


def as_scored_by(model: Path, examples: list[Example], scores: Path) -> list[Example]:
    if not scores.exists():
        np.save(scores, sigmoid(restore(model).predict(examples)[:, -1]))
    targets = np.load(scores).tolist()
    return [each._replace(target=target) for each, target in zip(examples, targets, strict=True)]


def worth_training_on(name: str, examples: list[Example], work: Path, so_far: Path) -> list[Example]:
    scores = work / f"{name}-scores.npy"
    if not scores.exists():
        np.save(scores, rough_probabilities(so_far, examples))
    probabilities = np.load(scores)
    auc = RocCurve(probabilities, [example.correct for example in examples]).auc
    print(f"stage {name}: AUC {auc:.3f} on its {len(examples)} pairs before training", flush=True)
    return thin_out(examples, probabilities, random.Random(name))


def report(progress: Progress) -> None:
    print(f"{time.strftime('%X')} step {progress.step}/{progress.steps} loss {progress.loss:.3f}", flush=True)


def train(grader: Grader, stages: list[Stage], data: Path, in_each: list[Example], destination: Path) -> None:
    """Exports the stages' average: the last alone has learned its few questions by heart."""
    work, so_far = destination.parent, None
    samples = stages[0].examples(data) + in_each
    average: dict[str, Tensor] = {}
    for stage in stages:
        weights, model = work / f"{stage.name}.safetensors", work / f"{stage.name}-model"
        if weights.exists():
            load_model(grader.classifier, weights)
        else:
            examples = stage.examples(data) + in_each
            examples = worth_training_on(stage.name, examples, work, so_far) if so_far else examples
            print(f"stage {stage.name}: training on {len(examples)} pairs", flush=True)
            grader.fit(examples, stage.schedule, work / stage.name, report)
            save_model(grader.classifier, str(weights))
        if not (model / MANIFEST).exists():
            export(grader, samples, model)
        so_far = model
        average = {
            name: average.get(name, 0) + stage.share * each for name, each in load_file(weights).items()
        }
    grader.classifier.load_state_dict(average)
    export(grader, samples, destination)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The public data.")
@click.option("--base", default="FacebookAI/xlm-roberta-base", show_default=True)
@click.option("--work", type=click.Path(path_type=Path), default="runs/bundled", show_default=True)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=MODEL)
def main(data: Path, base: str, work: Path, output: Path) -> None:
    full, slim = work / "full", work / "slimmed"
    work.mkdir(parents=True, exist_ok=True)
    if not (full / MANIFEST).exists():
        train(untrained(base, data), STAGES, data, [], full)
    if not (slim / MANIFEST).exists():
        copied = as_scored_by(full, pupils_to_copy(data), work / "full-scores.npy")
        train(slimmed(full, SLIM_STAGES[0].examples(data) + copied), SLIM_STAGES, data, copied, slim)
    finish(slim, data, output)


if __name__ == "__main__":
    main()
