"""What the bundled model is trained on, stage by stage, and what is held out to calibrate it."""

import random
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from marutsuke.learning.examples import Example
from marutsuke.learning.fitting import Schedule
from training.derived import against_right_answers, derived_examples
from training.drills import Drill, examples_of, read_corpus, read_graded_csv, whole_classes
from training.nearness import far_from
from training.public import inference_pairs, term_pairs

_QUESTION_DROPPED = 0.25
_PUPILS = "semeval2013/scientsbank_train.csv"
_STEADY = Schedule(
    epochs=1, learning_rate=6e-5, batch_size=32, warmup=0.02, decay=False, new_weights_boost=15
)


class Stage(NamedTuple):
    name: str
    schedule: Schedule
    collect: Callable[[Path, random.Random], list[Example]]
    share: float  # of its weights in the shipped model

    def examples(self, data: Path) -> list[Example]:
        rng = random.Random(self.name)
        return [
            example._replace(question="") if rng.random() < _QUESTION_DROPPED else example
            for example in self.collect(data, rng)
        ]


def is_held_out(drill: Drill) -> bool:
    if drill.source.startswith("semeval"):  # translations of questions that are trained on
        return False
    one_in = 8 if drill.source.startswith("scientsbank") else 25
    return zlib.crc32(drill.key.encode()) % one_in == 0


def held_out(data: Path) -> list[Drill]:
    # Writers of different files can arrive at the same question.
    written = far_from([*filter(is_held_out, read_corpus()), *whole_classes()], _corpus("*"))
    return written + list(filter(is_held_out, read_graded_csv(data / _PUPILS)))


def _half(drills: list[Drill], which: int) -> list[Drill]:
    return [drill for drill in drills if zlib.crc32(drill.question.encode()) % 2 == which]


def _corpus(*patterns: str) -> list[Drill]:
    return [drill for pattern in patterns for drill in read_corpus(pattern) if not is_held_out(drill)]


def _pupils(data: Path) -> list[Drill]:
    return [drill for drill in read_graded_csv(data / _PUPILS) if not is_held_out(drill)]


def _with_derived(drills: list[Drill], rng: random.Random) -> list[Example]:
    return examples_of(drills) + derived_examples(drills, rng)


def _other_drills(half: int) -> list[Drill]:
    """Half of the corpus, less the seed drills: those have the most varied answers and are in every stage."""
    return _half([drill for drill in _corpus("*") if not drill.source.startswith("seed")], half)


def _first(data: Path, rng: random.Random) -> list[Example]:
    return [
        *_with_derived(_corpus("seed-*") + _other_drills(0), rng),
        *examples_of(_pupils(data)),
        *inference_pairs(data, rng),
        *term_pairs(data, 700, rng),
    ]


def _second(data: Path, rng: random.Random) -> list[Example]:
    return [
        *_with_derived(_other_drills(1), rng),
        *(each for drill in _corpus("seed-*") for each in against_right_answers(drill, rng)),
        *examples_of(_pupils(data)),
    ]


def _closing(data: Path, rng: random.Random) -> list[Example]:
    return [
        *_with_derived(_corpus("seed-*", "errors-*", "english-*", "quiz-*"), rng),
        *(each for drill in _other_drills(0)[::2] for each in against_right_answers(drill, rng)),
        *examples_of(_pupils(data)),
    ]


STAGES = [
    Stage("first", replace(_STEADY, warmup=0.08), _first, 0.2),
    Stage("second", replace(_STEADY, learning_rate=5e-5), _second, 0.2),
    Stage("closing", replace(_STEADY, learning_rate=4.5e-5, decay=True), _closing, 0.6),
]
