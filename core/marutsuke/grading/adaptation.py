"""Learning from the teacher's marks: a Gaussian process over one question's answers.

The pair score is its prior, so with no marks the probabilities are the scorer's own. Each mark becomes a
Gaussian observation that depends on that mark alone, which makes leaving one out exact.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marutsuke.grading.curves import sigmoid
from marutsuke.grading.wording import Wording

Floats = NDArray[np.float64]

# These keep an update under 100 ms. Past them, an even sample of the marks teaches the rest.
_MOST_MARKS = 400
_MOST_KERNEL_CELLS = 2_000_000
_LONGEST_CHAIN = 1000
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(41)


class Kernel(NamedTuple):
    """The variance, in log-odds, that answers share for each reason."""

    question: float  # the model is too strict or too kind on this question
    score: float  # its scores mean more, or less, than usual
    wording: float
    close_wording: float
    meaning: float


# Chosen on questions that the model was not trained on; training/tune_learner.py checks it.
KERNEL = Kernel(question=15, score=0.4, wording=15, close_wording=5, meaning=25)


class Belief(NamedTuple):
    probabilities: Floats  # a marked answer's never rests on its own mark
    priority: Floats  # the wrong marks that checking this answer is expected to remove


class QuestionLearner:
    """`answers` are distinct; `counts` says how many pupils wrote each."""

    def __init__(
        self, answers: Sequence[str], logits: ArrayLike, vectors: ArrayLike, counts: ArrayLike
    ) -> None:
        self._answers = answers
        self._logits = np.asarray(logits, np.float64)
        self._vectors = np.asarray(vectors)
        self._counts = np.asarray(counts, np.float64)
        self._score = np.tanh(self._logits / 3)
        self._likeness: dict[int, NDArray[np.float32]] = {}
        self.kernel = KERNEL

    def update(self, marks: Mapping[int, bool]) -> Belief:
        probabilities = sigmoid(self._posterior_logits(marks) if marks else self._logits)
        return Belief(probabilities, self._counts * np.minimum(probabilities, 1 - probabilities))

    def similarity(self, index: int) -> Floats:
        """From 0 to 1, between this answer and each of the question's answers."""
        wording, meaning = self._compare(index)
        return np.clip(0.7 * wording + 0.3 * meaning, 0, 1)

    def similar_order(self, indices: ArrayLike) -> NDArray[np.intp]:
        """These answers in a chain, each followed by the likest of those that are left."""
        chosen = np.asarray(indices, np.intp)
        chosen = chosen[np.argsort(-self._logits[chosen], kind="stable")]
        chains = [chosen[start : start + _LONGEST_CHAIN] for start in range(0, len(chosen), _LONGEST_CHAIN)]
        return np.concatenate([chosen[:0], *map(self._chain, chains)])

    def _chain(self, chosen: NDArray[np.intp]) -> NDArray[np.intp]:
        likeness = self._meaning[chosen] @ self._meaning[chosen].T
        order = [0]
        for _ in chosen[1:]:
            likeness[:, order[-1]] = -np.inf
            order.append(int(likeness[order[-1]].argmax()))
        return chosen[order]

    def _posterior_logits(self, marks: Mapping[int, bool]) -> Floats:
        marked = np.array(sorted(marks))
        limit = int(np.clip(_MOST_KERNEL_CELLS // len(self._logits), 20, _MOST_MARKS))
        if len(marked) > limit:
            # A fixed shuffle, so that one more mark changes the sample by one at most.
            marked = marked[np.argsort(marked * 0.6180339887 % 1)[:limit]]
        self._likeness = {int(index): self._compare(index) for index in marked}
        wording, meaning = np.stack(list(self._likeness.values()), axis=1)
        kernel = self.kernel
        shared = kernel.wording * wording + kernel.close_wording * wording**2 + kernel.meaning * meaning
        covariance = shared + kernel.question + kernel.score * np.outer(self._score[marked], self._score)
        prior_variance = sum(kernel) - kernel.score * (1 - self._score**2)
        covariance[np.arange(len(marked)), marked] = prior_variance[marked]
        prior_mean = self._logits * _spread(prior_variance)

        signs = np.array([1.0 if marks[index] else -1.0 for index in marked])
        surprise, noise = _observations(prior_mean[marked], prior_variance[marked], signs)
        inverse = np.linalg.inv(covariance[:, marked] + np.diag(noise))
        weights = inverse @ surprise
        mean = prior_mean + weights @ covariance
        variance = prior_variance - np.einsum("ma,ma->a", inverse @ covariance, covariance)
        mean[marked] = prior_mean[marked] + surprise - weights / inverse.diagonal()
        variance[marked] = 1 / inverse.diagonal() - noise
        return mean / _spread(np.maximum(variance, 0))

    def _compare(self, index: int) -> NDArray[np.float32]:
        """Two rows: the cosines of wording and of meaning."""
        if index in self._likeness:
            return self._likeness[index]
        return np.array([self._wording.similarity(index), self._meaning @ self._meaning[index]], np.float32)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._answers)

    @cached_property
    def _meaning(self) -> NDArray[np.float32]:
        """The two halves of a vector count alike, though the model answer's varies far less."""
        centred = self._vectors.astype(np.float32)
        centred -= centred.mean(axis=0)
        halves = np.array_split(centred, 2, axis=1)
        directions = _unit_rows(np.hstack([_unit_rows(half) for half in halves]))
        # Centring alone makes two answers opposites, however alike. A shared part takes that bias out.
        count = len(directions)
        return np.hstack([directions * (1 - 1 / count) ** 0.5, np.full((count, 1), count**-0.5, np.float32)])


def _unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _spread(variance: Floats) -> Floats:
    """Averaged over a Gaussian of this variance, a sigmoid is flatter by this factor."""
    return np.sqrt(1 + np.pi * variance / 8)


def _observations(mean: Floats, variance: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """The Gaussian observation (distance from the prior mean, noise) that moves the prior as a mark does."""
    offsets = np.sqrt(variance)[:, None] * _NODES
    weights = _NODE_WEIGHTS * sigmoid(signs[:, None] * (mean[:, None] + offsets))
    weights /= weights.sum(axis=1, keepdims=True)
    shift = (weights * offsets).sum(axis=1)
    removed = np.maximum(1 - ((weights * offsets**2).sum(axis=1) - shift**2) / variance, 1e-3)
    return shift / removed, variance * (1 - removed) / removed
