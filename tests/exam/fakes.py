"""Small exams whose scores are known, so that tests need no model."""

import zlib

import numpy as np

from marutsuke.exam import Exam
from marutsuke.grading.runtime import VECTOR_SIZE
from marutsuke.grading.scorer import Scored, Scorer
from marutsuke.sheets import read_pasted

KEY = "水が蒸発して食塩の結晶が残るから。"


class FakeScorer(Scorer):
    """Scores by the share of the key's characters, unless `logits` names the answer."""

    identity = "fake"

    def __init__(self, logits=None):
        super().__init__()
        self.logits = logits or {}
        self.asked = []

    def score_items(self, items):
        self.asked += items
        seeds = [zlib.crc32(item.answer.encode()) for item in items]
        vectors = [np.random.default_rng(seed).normal(size=VECTOR_SIZE) for seed in seeds]
        yield Scored(
            np.arange(len(items)),
            np.array([self._logit(item) for item in items], np.float32),
            np.array(vectors, np.float16),
            np.array([len(item.answer) > 200 for item in items]),
        )

    def _logit(self, item):
        shares = [len(set(key) & set(item.answer)) / len(set(key)) for key in item.references]
        return self.logits.get(item.answer, 8 * (max(shares) - 0.5))


def reading_of(*rows, header="生徒ID|問題ID|模範解答|解答"):
    """Each row's cells are parted by |."""
    return read_pasted("\n".join([header, *rows]).replace("|", "\t"))


def exam_of(*answers, key=KEY, logits=None, ignore_marks=False, **columns):
    """One question, q, answered by s1, s2… A keyword adds a column: one value, or a list of one an answer."""
    rows = [
        "|".join(
            [f"s{at + 1}", "q", key, answer]
            + [str(value[at] if isinstance(value, list) else value) for value in columns.values()]
        )
        for at, answer in enumerate(answers)
    ]
    reading = reading_of(*rows, header="|".join(["生徒ID|問題ID|模範解答|解答", *columns]))
    return Exam.from_reading(reading, FakeScorer(logits), ignore_marks)


def column(exam, name):
    return [getattr(row, name) for row in exam.rows()]
