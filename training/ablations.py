"""Rehearses each idea on MiniLM and a part of the corpus: python -m training.ablations [NAME...]"""

import random
import sys
from collections.abc import Callable

from sklearn.metrics import roc_auc_score

from marutsuke.learning.examples import Example
from marutsuke.learning.fitting import Schedule
from marutsuke.learning.grader import Grader
from training.drills import Drill, examples_of, read_corpus

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SCHEDULE = Schedule(epochs=1, learning_rate=2e-4, batch_size=32)
TRAINING_QUESTIONS = 450


def with_question_text(drills: list[Drill]) -> list[Example]:
    return [each._replace(reference=f"{each.question} {each.reference}") for each in examples_of(drills)]


def without_question(drills: list[Drill]) -> list[Example]:
    return [each._replace(question="") for each in examples_of(drills)]


VARIANTS: dict[str, tuple[bool, Callable[[list[Drill]], list[Example]]]] = {
    "hints": (True, examples_of),
    "plain": (False, examples_of),
    "question-text": (True, with_question_text),
    "no-question": (True, without_question),
}


def main(names: list[str]) -> None:
    training = random.Random(0).sample(read_corpus("seed-*"), TRAINING_QUESTIONS)
    held_out = read_corpus("*-01")[::2]
    for name in names or VARIANTS:
        hints, to_examples = VARIANTS[name]
        grader = Grader.from_base(BASE, hints=hints)
        grader.fit(to_examples(training), SCHEDULE)
        test = to_examples(held_out)
        auc = roc_auc_score([each.correct for each in test], grader.predict(test)[:, -1])
        print(f"{name}: AUC {auc:.3f} on {len(test)} answers", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
