"""What the bundled model is trained on, stage by stage, and what is held out to calibrate it."""

import random
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from marutsuke.learning.examples import Example
from marutsuke.learning.fitting import Schedule
from training.derived import derived_examples
from training.drills import Drill, examples_of, read_corpus, read_graded_csv
from training.nearness import far_from
from training.public import inference_pairs, term_pairs

_QUESTION_DROPPED = 0.25
_PUPILS = "semeval2013/scientsbank_train.csv"
_AREAS = ("physchem", "bioearth", "history", "geography", "kokugo")
_FIRST_FILES = [f"{area}-0[1-3]" for area in _AREAS]
_SECOND_FILES = [*(f"{area}-0[4-6]" for area in _AREAS), "english-0[1-3]", "quiz-01", "semeval-*"]
_STEADY = Schedule(
    epochs=1, learning_rate=6e-5, batch_size=24, warmup=0.02, decay=False, new_weights_boost=15
)


class Stage(NamedTuple):
    name: str
    schedule: Schedule
    collect: Callable[[Path, random.Random], list[Example]]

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
    written = far_from(list(filter(is_held_out, read_corpus())), _corpus("*"))
    return written + list(filter(is_held_out, read_graded_csv(data / _PUPILS)))


def _half(drills: list[Drill], which: int) -> list[Drill]:
    return [drill for drill in drills if zlib.crc32(drill.question.encode()) % 2 == which]


def _corpus(*patterns: str) -> list[Drill]:
    return [drill for pattern in patterns for drill in read_corpus(pattern) if not is_held_out(drill)]


def _pupils(data: Path) -> list[Drill]:
    return [drill for drill in read_graded_csv(data / _PUPILS) if not is_held_out(drill)]


def _with_derived(drills: list[Drill], rng: random.Random) -> list[Example]:
    return examples_of(drills) + derived_examples(drills, rng)


def _first(data: Path, rng: random.Random) -> list[Example]:
    return [
        *_with_derived(_corpus(*_FIRST_FILES), rng),
        *rng.sample(examples_of(_pupils(data)), 1800),
        *inference_pairs(data, rng),
        *term_pairs(data, 700, rng),
    ]


def _second(data: Path, rng: random.Random) -> list[Example]:
    return [
        *_with_derived(_corpus(*_SECOND_FILES) + _half(_corpus("seed-*"), 0), rng),
        *rng.sample(examples_of(_pupils(data)), 2000),
    ]


STAGES = [
    Stage("first", replace(_STEADY, warmup=0.12), _first),
    Stage("second", replace(_STEADY, learning_rate=5e-5), _second),
]
