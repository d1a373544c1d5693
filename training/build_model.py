"""Rebuilds the bundled model from a base encoder, the public data and the corpus. Run again to resume."""

import time
from pathlib import Path

import click
from safetensors.torch import load_model, save_model

from marutsuke.learning.fitting import Progress
from marutsuke.learning.grader import Grader
from training.drills import examples_of, read_corpus, read_graded_csv
from training.public import japanese_text
from training.stages import STAGES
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


def report(progress: Progress) -> None:
    print(f"{time.strftime('%X')} step {progress.step}/{progress.steps} loss {progress.loss:.3f}", flush=True)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The public data.")
@click.option("--base", default="FacebookAI/xlm-roberta-base", show_default=True)
@click.option("--work", type=click.Path(path_type=Path), default="runs/bundled", show_default=True)
def main(data: Path, base: str, work: Path) -> None:
    grader = untrained(base, data)
    print("vocabulary", grader.pair_encoder.tokenizer.get_vocab_size())
    for stage in STAGES:
        weights = work / f"{stage.name}.safetensors"
        if weights.exists():
            load_model(grader.classifier, weights)
            continue
        examples = stage.examples(data)
        print(f"stage {stage.name}: {len(examples)} pairs", flush=True)
        grader.fit(examples, stage.schedule, work / stage.name, report)
        save_model(grader.classifier, str(weights))


if __name__ == "__main__":
    main()
