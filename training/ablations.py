"""Rehearses each idea on MiniLM and a part of the corpus, and prints its AUC on other questions."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click
from sklearn.metrics import roc_auc_score

import marutsuke
from marutsuke.learning.examples import Example
from marutsuke.learning.fitting import Schedule
from marutsuke.learning.grader import Grader
from training.derived import against_right_answers, derived_examples
from training.drills import Drill, examples_of, read_corpus
from training.public import inference_pairs, term_pairs

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SCHEDULE = Schedule(epochs=1, learning_rate=1e-4, batch_size=32)
_TRAINING_QUESTIONS = 350
_TEST_QUESTIONS = 100


class Variant(NamedTuple):
    hints: bool = True
    rewrite: Callable[[Example], Example] = lambda example: example
    more: Callable[[list[Drill], Path, random.Random], list[Example]] = lambda *_: []
    base: Callable[[list[Drill], Path], str | Path] = lambda *_: BASE


def pretrained(drills: list[Drill], folder: Path) -> Path:
    text = folder / "school.txt"
    right = [each.answer for each in examples_of(drills) if each.correct]
    text.write_text("\n".join([*(drill.key for drill in drills), *right]), encoding="utf-8")
    marutsuke.pretrain(text, folder / "base", base=BASE, epochs=1)
    return folder / "base"


VARIANTS = {
    "baseline": Variant(),
    "no-hints": Variant(hints=False),
    "no-question": Variant(rewrite=lambda each: each._replace(question="")),
    "question-text": Variant(
        rewrite=lambda each: each._replace(reference=f"{each.question} {each.reference}")
    ),
    "derived": Variant(more=lambda drills, _, rng: derived_examples(drills, rng)),
    "inference": Variant(more=lambda _, data, rng: inference_pairs(data, rng)),
    "synonyms": Variant(more=lambda _, data, rng: term_pairs(data, 700, rng)),
    "ds-mlm": Variant(base=pretrained),
    "right-answers": Variant(
        more=lambda drills, _, rng: [each for drill in drills for each in against_right_answers(drill, rng)]
    ),
}


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The public data.")
@click.argument("names", nargs=-1, type=click.Choice(list(VARIANTS)))
def main(data: Path, names: tuple[str, ...]) -> None:
    drills = random.Random(0).sample(read_corpus("seed-*"), _TRAINING_QUESTIONS + _TEST_QUESTIONS)
    training, test = drills[:_TRAINING_QUESTIONS], examples_of(drills[_TRAINING_QUESTIONS:])
    for name in names or VARIANTS:
        hints, rewrite, more, base = VARIANTS[name]
        examples = examples_of(training) + more(training, data, random.Random(0))
        with tempfile.TemporaryDirectory() as scratch:
            grader = Grader.from_base(base(training, Path(scratch)), hints=hints)
        grader.fit([*map(rewrite, examples)], SCHEDULE)
        auc = roc_auc_score([each.correct for each in test], grader.predict([*map(rewrite, test)])[:, -1])
        print(f"| {name} | {len(examples)} | {auc:.3f} |", flush=True)


if __name__ == "__main__":
    main()
