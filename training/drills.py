"""Reads the corpus (its format is in corpus/README.md) and graded CSV files in the plain layout."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from marutsuke.learning.examples import Example

CORPUS = Path(__file__).parent / "corpus"
DEVELOPMENT = Path(__file__).parent / "dev"  # measured on, never trained on
DEVELOPMENT_DRILLS = (DEVELOPMENT / "kokugo.csv", DEVELOPMENT / "rika-shakai.csv")
_ANSWER_LINE = re.compile(r"(o|x)([01]*) (.+)")


class Answer(NamedTuple):
    text: str
    correct: bool
    elements: tuple[bool, ...] = ()  # which of the key's elements it states


@dataclass
class Drill:
    source: str
    question: str
    key: str = ""
    elements: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    answers: list[Answer] = field(default_factory=list)

    def examples(self) -> list[Example]:
        return [self.example(answer.text, answer.correct) for answer in self.answers]

    def example(self, answer: str, correct: bool, reference: str = "") -> Example:
        return Example(reference or self.key, answer, correct, self.question, f"{self.question}\n{self.key}")


def read_corpus(pattern: str = "*") -> list[Drill]:
    return [drill for path in sorted(CORPUS.glob(f"{pattern}.txt")) for drill in read_corpus_file(path)]


def read_corpus_file(path: Path) -> Iterator[Drill]:
    for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        first, *lines = block.splitlines()
        if not first.startswith("Q "):
            raise ValueError(f"{path.name}: a drill must start with Q: {first}")
        drill = Drill(path.stem, first[2:])
        for line in lines:
            if line.startswith("K "):
                drill.key = line[2:]
            elif line.startswith("E "):
                drill.elements = tuple(line[2:].split("｜"))
            elif found := _ANSWER_LINE.fullmatch(line):
                correct = found[1] == "o"
                stated = [True] * len(drill.elements) if correct else [digit == "1" for digit in found[2]]
                complete = len(stated) == len(drill.elements)
                drill.answers.append(Answer(found[3], correct, tuple(stated) if complete else ()))
            else:
                raise ValueError(f"{path.name}: cannot read the line: {line}")
        yield drill


def read_graded_csv(path: Path) -> list[Drill]:
    drills: dict[str, Drill] = {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            alternatives = tuple(row.get("別解", "").splitlines())
            drill = Drill(path.stem, row["問題文"], row["模範解答"], alternatives=alternatives)
            drills.setdefault(row["問題ID"], drill).answers.append(Answer(row["解答"], row["正誤"] == "1"))
    return list(drills.values())


def whole_classes() -> list[Drill]:
    """Questions with a class's worth of answers, for calibrating and tuning but not for training."""
    return [drill for path in sorted(CORPUS.parent.glob("tuning/*.txt")) for drill in read_corpus_file(path)]


def development_drills() -> list[Drill]:
    return [drill for path in DEVELOPMENT_DRILLS for drill in read_graded_csv(path)]


def examples_of(drills: list[Drill]) -> list[Example]:
    return [example for drill in drills for example in drill.examples()]
