"""What a grader is trained from and how: the presets, and the user's changes to them."""

import math
import random
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from marutsuke.errors import MarutsukeError
from marutsuke.grading.model_folder import MANIFEST
from marutsuke.language import tr
from marutsuke.learning.examples import Example
from marutsuke.learning.jglue import download_jglue, jglue_examples
from marutsuke.learning.schedule import Schedule
from marutsuke_resources import MODEL

PRESETS = ("default", "paper")
AUGMENTS = ("none", "jsts", "jnli")
PAPER_BASE = "tohoku-nlp/bert-base-japanese-v3"
# Beside a pretrained encoder that came from a grader, this file keeps the rest of that grader.
GRADING_HEAD = "grading-head.safetensors"

FROM_ENCODER = Schedule(epochs=3, learning_rate=6e-5, batch_tokens=1280)
FROM_GRADER = replace(FROM_ENCODER, epochs=2, learning_rate=2e-5, new_weights_boost=1)
_PAPER = Schedule(
    epochs=8,
    optimizer="sgd",
    warmup=0,
    decay=False,
    layer_decay=1,
    new_weights_boost=1,
    train_embeddings=True,
    dropout=True,
)
# The paper's table 5: a rate and a batch size for each recipe.
_PAPER_JGLUE = {"jsts": (0.01, 64), "jnli": (0.0001, 4)}
_PAPER_DRILLS = {"none": (0.0125, 16), "jsts": (0.0032, 8), "jnli": (0.0064, 64)}


@dataclass(frozen=True)
class Recipe:
    """None leaves a setting to the preset."""

    preset: str = "default"
    base: str | Path | None = None
    augment: str = "none"
    jglue: str | Path | None = None
    download_jglue: bool = False
    jglue_pairs: int | None = None  # a random sample of this many
    drop_neutral: bool = False
    swap: bool = False
    epochs: float | None = None  # over the graded answers; JGLUE gets no more than this either
    learning_rate: float | None = None  # this and the batch size are for the graded answers
    batch_size: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("preset", self.preset, PRESETS)
        require_choice("augment", self.augment, AUGMENTS)
        require_positive(
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            batch_size=self.batch_size,
            jglue_pairs=self.jglue_pairs,
        )

    @property
    def start(self) -> str | Path:
        return self.base or (PAPER_BASE if self.preset == "paper" else MODEL)

    @property
    def hints(self) -> bool:
        return self.preset != "paper"

    def drill_schedule(self) -> Schedule:
        changes = {"epochs": self.epochs, "learning_rate": self.learning_rate, "batch_size": self.batch_size}
        return changed(self._schedule(_PAPER_DRILLS), **changes)

    def jglue_schedule(self) -> Schedule:
        schedule = self._schedule(_PAPER_JGLUE)
        epochs = schedule.epochs if self.preset == "paper" else 1
        return replace(schedule, epochs=min(epochs, self.epochs or epochs))

    def jglue_examples(self) -> list[Example]:
        if self.augment == "none":
            return []
        if self.download_jglue:
            download_jglue(self.augment, self.jglue)
        examples = jglue_examples(self.augment, self.jglue, drop_neutral=self.drop_neutral, swap=self.swap)
        if self.jglue_pairs and self.jglue_pairs < len(examples):
            return random.Random(self.seed).sample(examples, self.jglue_pairs)
        return examples

    def _schedule(self, table: dict[str, tuple[float, int]]) -> Schedule:
        if self.preset == "paper":
            rate, batch_size = table[self.augment]
            return replace(_PAPER, learning_rate=rate, batch_size=batch_size, seed=self.seed)
        return replace(FROM_GRADER if already_grades(self.start) else FROM_ENCODER, seed=self.seed)


def already_grades(base: str | Path) -> bool:
    return any((Path(base) / name).is_file() for name in (MANIFEST, GRADING_HEAD))


def changed(schedule: Schedule, **changes: float | None) -> Schedule:
    given: dict = {name: value for name, value in changes.items() if value is not None}
    return replace(schedule, **given)


def require_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise MarutsukeError(tr("{name} must be one of: {choices}", name=name, choices=", ".join(choices)))


def require_positive(**numbers: float | None) -> None:
    for name, number in numbers.items():
        if number is not None and not (math.isfinite(number) and number > 0):
            raise MarutsukeError(tr("{name} must be a number above 0.", name=name))
