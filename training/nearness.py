"""Removes corpus questions that are near the evaluation sets: python -m training.nearness DATA"""

import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from training.drills import (
    CORPUS,
    DEVELOPMENT,
    Drill,
    development_drills,
    read_corpus,
    read_corpus_file,
    read_graded_csv,
)

UNSEEN_PUPILS = "semeval2013/scientsbank_uq.csv"
# Cosines of character n-grams. Read off the closest pairs: above these, two questions ask the same thing.
_SAME_QUESTION_AND_KEY = 0.33
_SAME_KEY = 0.44


def near(drills: list[Drill], others: list[Drill]) -> list[bool]:
    """Which of `drills` ask much the same as one of `others`."""
    wholes = _closest([f"{each.question} {each.key}" for each in (*drills, *others)], len(drills))
    keys = _closest([each.key for each in (*drills, *others)], len(drills))
    return list((wholes > _SAME_QUESTION_AND_KEY) | (keys > _SAME_KEY))


def far_from(drills: list[Drill], others: list[Drill]) -> list[Drill]:
    return [drill for drill, is_near in zip(drills, near(drills, others), strict=True) if not is_near]


def development_set(name: str) -> list[Drill]:
    """Questions in training/dev, written like the corpus but only ever measured on."""
    return far_from(list(read_corpus_file(DEVELOPMENT / f"{name}.txt")), read_corpus())


def near_evaluation(data: Path | None = None) -> list[Drill]:
    """Without the public data, only the project's own sets are compared."""
    corpus = read_corpus()
    evaluation = development_drills() + (read_graded_csv(data / UNSEEN_PUPILS) if data else [])
    return [drill for drill, is_near in zip(corpus, near(corpus, evaluation), strict=True) if is_near]


def _closest(texts: list[str], split: int) -> np.ndarray:
    vectors = TfidfVectorizer(analyzer=_grams, sublinear_tf=True).fit_transform(texts)
    return (vectors[:split] @ vectors[split:].T).max(axis=1).toarray().ravel()


def _grams(text: str) -> list[str]:
    if text.isascii():
        return text.lower().split()
    return [text[start : start + size] for size in (1, 2) for start in range(len(text) - size + 1)]


def main(data: Path) -> None:
    # Each removal shifts the n-grams' weights a little, so look again until nothing is near.
    while found := near_evaluation(data):
        for drill in found:
            path = CORPUS / f"{drill.source}.txt"
            blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
            kept = [block for block in blocks if not block.startswith(f"Q {drill.question}\nK {drill.key}\n")]
            path.write_text("\n\n".join(kept) + "\n", encoding="utf-8")
        print(f"removed {len(found)} questions")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
