"""Rebuilds the bundled model from a base encoder, the public data and the corpus. Run again to resume."""

import random
import time
from pathlib import Path

import click
import numpy as np
from safetensors.torch import load_file, load_model, save_model
from torch import Tensor

from marutsuke.grading.curves import RocCurve
from marutsuke.grading.model_folder import MANIFEST
from marutsuke.learning.examples import Example
from marutsuke.learning.export import export
from marutsuke.learning.fitting import Progress
from marutsuke.learning.grader import Grader
from marutsuke_resources import MODEL
from training.drills import examples_of, read_corpus, read_graded_csv
from training.finishing import finish
from training.public import japanese_text
from training.selection import rough_probabilities, thin_out
from training.stages import STAGES, Stage
from training.vocabulary import cut_vocabulary

EXITS = (6, 8, 10)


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


def worth_training_on(stage: Stage, data: Path, work: Path, so_far: Path | None) -> list[Example]:
    examples = stage.examples(data)
    if so_far is None:
        return examples
    scores = work / f"{stage.name}-scores.npy"
    if not scores.exists():
        np.save(scores, rough_probabilities(so_far, examples))
    probabilities = np.load(scores)
    auc = RocCurve(probabilities, [example.correct for example in examples]).auc
    print(f"stage {stage.name}: AUC {auc:.3f} on its {len(examples)} pairs before training", flush=True)
    return thin_out(examples, probabilities, random.Random(stage.name))


def average_of_stages(work: Path) -> dict[str, Tensor]:
    """The last stage alone has learned the real pupils' few questions by heart."""
    weights = [(stage.share, load_file(work / f"{stage.name}.safetensors")) for stage in STAGES]
    return {name: sum(share * each[name] for share, each in weights) for name in weights[0][1]}


def report(progress: Progress) -> None:
    print(f"{time.strftime('%X')} step {progress.step}/{progress.steps} loss {progress.loss:.3f}", flush=True)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The public data.")
@click.option("--base", default="FacebookAI/xlm-roberta-base", show_default=True)
@click.option("--work", type=click.Path(path_type=Path), default="runs/bundled", show_default=True)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=MODEL)
def main(data: Path, base: str, work: Path, output: Path) -> None:
    grader = untrained(base, data)
    samples = STAGES[0].examples(data)
    so_far = None
    for stage in STAGES:
        weights, model = work / f"{stage.name}.safetensors", work / f"{stage.name}-model"
        if weights.exists():
            load_model(grader.classifier, weights)
        else:
            examples = worth_training_on(stage, data, work, so_far)
            print(f"stage {stage.name}: training on {len(examples)} pairs", flush=True)
            grader.fit(examples, stage.schedule, work / stage.name, report)
            save_model(grader.classifier, str(weights))
        if not (model / MANIFEST).exists():
            export(grader, samples, model)
        so_far = model
    grader.classifier.load_state_dict(average_of_stages(work))
    export(grader, samples, work / "average-model")
    finish(work / "average-model", data, output)


if __name__ == "__main__":
    main()
