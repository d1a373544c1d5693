"""Runs the two papers' comparisons on the public data, for docs/papers.md. Run again to resume.

The time grows with the size and the repeats.
"""

import random
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import click

import marutsuke
from marutsuke.learning.comparison import Figures, with_spread
from marutsuke.learning.corpus import sentences
from marutsuke.learning.examples import folds_by_question
from marutsuke.learning.grader import Grader
from marutsuke.learning.markdown import table
from marutsuke.learning.notebook import Notebook
from marutsuke.learning.recipe import PRESETS, Recipe
from marutsuke.learning.schedule import Status, begin
from training.drills import Drill, examples_of, read_corpus, read_graded_csv

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Run(NamedTuple):
    data: Path
    output: Path
    size: float
    repeats: int

    def scaled(self, count: int) -> int:
        return round(count * self.size)


def log(status: Status) -> None:
    if status.progress is None:
        print(f"{time.strftime('%X')} ({time.process_time():.0f} s of CPU) {status.stage}", flush=True)


def shortest(drills: list[Drill], count: int) -> list[Drill]:
    """Short texts give the most answers for the time."""

    def length(drill: Drill) -> float:
        return len(drill.key) + sum(len(answer.text) for answer in drill.answers) / len(drill.answers)

    return sorted(drills, key=length)[:count]


def sentence_drills(count: int) -> list[Drill]:
    return shortest([drill for drill in read_corpus("seed-*") if len(drill.key) >= 15], count)


def recipes(run: Run) -> str:
    return marutsuke.compare_recipes(
        examples_of(sentence_drills(run.scaled(50))),
        run.output,
        repeats=run.repeats,
        on_status=log,
        base=MINILM,
        jglue=run.data / "jglue",
        jglue_pairs=run.scaled(1334),
        epochs=1,
        batch_size=8,
    ).markdown()


def presets(run: Run) -> str:
    """One pass each, on one split: five folds would leave too little to learn from in the same time."""
    test, *rest = folds_by_question(examples_of(sentence_drills(run.scaled(135))), 3)
    training = [example for fold in rest for example in fold]

    def measure(recipe: Recipe) -> Figures:
        grader = Grader.from_base(MINILM, recipe.hints, seed=recipe.seed)
        grader.fit(training, recipe.drill_schedule(), None, begin(f"{recipe.preset} {recipe.seed}", log))
        return Figures.of(grader.predict(test)[:, -1], test)

    figures: dict[str, list[Figures]] = {preset: [] for preset in PRESETS}
    for seed, preset in product(range(run.repeats), PRESETS):
        plan = Recipe(preset, MINILM, epochs=1, seed=seed)
        figures[preset].append(Notebook(run.output).remember((plan, training), partial(measure, plan)))
    rows = [(preset, *map(with_spread, zip(*each, strict=True))) for preset, each in figures.items()]
    return f"Trained on {len(training)} answers, tested on {len(test)}.\n\n{table(('', 'ACC', 'AUC'), rows)}"


def maskings(run: Run, base: str, drills: list[Drill], texts: list[str], sentence_count: int) -> str:
    """Six answers a question: for the same time, more questions tell more than more answers."""
    rng = random.Random(0)
    examples = [each for drill in drills for each in rng.sample(drill.examples(), 6)]
    corpus = run.output / "corpus.txt"
    run.output.mkdir(parents=True, exist_ok=True)
    corpus.write_text("\n".join(rng.sample(texts, min(len(texts), sentence_count))), encoding="utf-8")
    return marutsuke.compare_maskings(
        examples,
        run.output,
        corpus=corpus,
        repeats=run.repeats,
        pretraining={"epochs": 1, "held_out": 0.2},
        on_status=log,
        base=base,
        epochs=1,
        batch_size=8,
    ).markdown()


def english_maskings(run: Run) -> str:
    """The corpus is every question's answers but those of the downstream task."""
    pupils = read_graded_csv(run.data / "semeval2013/scientsbank_train.csv")
    drills = shortest(pupils, run.scaled(32))
    texts = sentences(answer.text for drill in pupils if drill not in drills for answer in drill.answers)
    short = [text for text in texts if 30 <= len(text) <= 70]
    return maskings(run, "google-bert/bert-base-uncased", drills, short, run.scaled(1000))


def japanese_maskings(run: Run) -> str:
    """Once. The corpus is the model answers of other science questions."""
    science = read_corpus("seed-seibutsu-chigaku") + read_corpus("seed-butsuri-kagaku")
    drills = shortest([drill for drill in science if len(drill.key) >= 15], run.scaled(24))
    others = [drill for area in ("bioearth", "physchem") for drill in read_corpus(f"{area}-*")]
    short = [text for text in sentences(drill.key for drill in others) if 12 <= len(text) <= 28]
    base = "google-bert/bert-base-multilingual-cased"
    return maskings(run._replace(repeats=1), base, drills, short, run.scaled(400))


RUNS: dict[str, Callable[[Run], str]] = {
    "recipes": recipes,
    "presets": presets,
    "english-maskings": english_maskings,
    "japanese-maskings": japanese_maskings,
}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(RUNS)))
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The public data.")
@click.option("--work", type=click.Path(path_type=Path), default="runs/papers", show_default=True)
@click.option("--size", type=click.FloatRange(0.5), default=1, help="Multiplies every amount of data.")
@click.option("--repeats", type=click.IntRange(1), default=2, show_default=True)
def main(names: tuple[str, ...], data: Path, work: Path, size: float, repeats: int) -> None:
    for name in names or RUNS:
        print(f"## {name}\n\n{RUNS[name](Run(data, work / name, size, repeats))}\n", flush=True)


if __name__ == "__main__":
    main()
