"""Deriving verdicts: the teacher's mark, else a rule's decision, else probability ≥ threshold.

Everything is an array over one question's groups, so that a new threshold is a few NumPy calls.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from marutsuke.exam.findings import Findings
from marutsuke.exam.grouping import Group, is_garbled
from marutsuke.exam.values import CORRECT, HELD, INCORRECT, PARTIAL, VERDICTS, Mark

# The model is doubtful where its verdict has at least this chance of being wrong.
DOUBT = 0.2
UNKNOWN = 0.5
_NO_VERDICT = -1
_VERDICT_CODES = {verdict: code for code, verdict in enumerate(VERDICTS)}


class Outcome(NamedTuple):
    verdicts: np.ndarray
    points: np.ndarray
    needs_review: np.ndarray
    error_chances: np.ndarray  # that the verdict is wrong; 0 once confirmed


class Basis:
    """What the rules and the 採点要素 say about each group, whatever the marks and the threshold."""

    def __init__(self, findings: Findings, groups: Sequence[Group], max_points: float) -> None:
        rulings = [findings.rulings[group.distinct] for group in groups]
        self.max_points = max_points
        self.counts = np.array([len(group.answers) for group in groups], np.int64)
        self.distinct = np.array([group.distinct for group in groups], np.int64)
        self.deductions = np.array([ruling.deduction for ruling in rulings], float)
        self.rule = np.array([_VERDICT_CODES.get(r.verdict or "", _NO_VERDICT) for r in rulings], np.int8)
        self.certain = np.array([ruling.certain for ruling in rulings], bool)

        rows = np.full(len(findings.rulings), -1)
        rows[findings.scored] = np.arange(len(findings.scored))
        self.score_rows = rows[self.distinct]
        self.scored = self.score_rows >= 0
        self.too_long = self.spread(findings.too_long, False)

        # With the typed text lost, or no key to compare with, nothing can be called wrong.
        self.garbled = np.array([any(map(is_garbled, group.answers)) for group in groups], bool)
        undecidable = (self.garbled & (self.rule != CORRECT)) | ~(self.certain | self.scored)
        self.rule[undecidable] = HELD
        self.certain[undecidable] = False
        self.by_threshold = self.rule == _NO_VERDICT
        self.flagged = np.array([ruling.needs_review for ruling in rulings], bool)
        self.flagged |= self.garbled | self.too_long | undecidable
        self.rule_probabilities = np.where(self.certain, self.rule == CORRECT, UNKNOWN)

        self.element_points = np.zeros(len(groups))
        self.has_all_elements = np.zeros(len(groups), bool)
        self.lacks_an_element = np.zeros(len(groups), bool)
        if findings.element_logits.size:
            met = findings.element_logits >= 0
            worth = np.array([points for _, points in findings.key.elements], float)
            self.element_points = self.spread(met @ worth, 0.0)
            self.has_all_elements = self.spread(met.sum(axis=1) == len(worth), False)
            self.lacks_an_element = self.scored & ~self.has_all_elements

    def spread(self, scored_values: np.ndarray, others: np.ndarray | float) -> np.ndarray:
        """From one value a scored answer to one a group."""
        values = np.full(len(self.counts), others, dtype=scored_values.dtype)
        values[self.scored] = scored_values[self.score_rows[self.scored]]
        return values

    def content_is_right(self, position: int, mark: Mark) -> bool | None:
        """What a mark says of the content, which is what the model judges. None where it says nothing."""
        if mark.verdict == "held":
            return None
        deduction = self.deductions[position]
        if mark.verdict == "partial" and deduction > 0:
            return bool(self.points_for(mark) >= self.max_points - deduction)
        return mark.verdict == "correct"

    def points_for(self, mark: Mark) -> float:
        if mark.verdict == "partial":
            return self.max_points / 2 if mark.points is None else min(mark.points, self.max_points)
        return self.max_points if mark.verdict == "correct" else 0.0


class Standing:
    """The basis with the teacher's marks: each group's verdict were it to pass, and were it to fail."""

    def __init__(self, basis: Basis, marks: Mapping[int, Mark]) -> None:
        self._basis = basis
        by_threshold = basis.by_threshold
        deducted = basis.deductions > 0
        may_pass = by_threshold | (basis.rule == CORRECT)
        self._pass_verdicts = np.where(may_pass, np.where(deducted, PARTIAL, CORRECT), basis.rule)
        self._pass_points = np.where(may_pass, np.maximum(basis.max_points - basis.deductions, 0), 0)

        earned = np.minimum(basis.element_points, basis.max_points) - basis.deductions
        self._suggested = by_threshold & basis.lacks_an_element & (earned > 0)
        fail_verdicts = np.where(self._suggested, PARTIAL, INCORRECT)
        self._fail_verdicts = np.where(by_threshold, fail_verdicts, self._pass_verdicts)
        self._fail_points = np.where(by_threshold, np.where(self._suggested, earned, 0), self._pass_points)

        positions = np.fromiter(marks, np.int64, len(marks))
        verdicts = [_VERDICT_CODES[mark.verdict] for mark in marks.values()]
        points = [basis.points_for(mark) for mark in marks.values()]
        self._pass_verdicts[positions] = self._fail_verdicts[positions] = verdicts
        self._pass_points[positions] = self._fail_points[positions] = points
        self.marked = np.zeros(len(basis.counts), bool)
        self.marked[positions] = True
        held = self._pass_verdicts == HELD
        self.confirmed = np.where(self.marked, ~held, basis.certain & ~basis.flagged)

    def at(self, threshold: float, probabilities: np.ndarray) -> Outcome:
        basis = self._basis
        passes = np.where(basis.by_threshold, probabilities >= threshold, basis.rule == CORRECT)
        verdicts = np.where(passes, self._pass_verdicts, self._fail_verdicts)
        chances = np.where(passes, 1 - probabilities, probabilities)
        elements_object = np.where(passes, basis.lacks_an_element, basis.has_all_elements | self._suggested)
        doubtful = basis.by_threshold & ((chances >= DOUBT) | elements_object)
        needs_review = np.where(self.marked, ~self.confirmed, basis.flagged | doubtful)

        chances = np.where(needs_review & ~basis.scored, UNKNOWN, chances)
        chances = np.where(basis.too_long | basis.garbled, np.maximum(chances, UNKNOWN), chances)
        points = np.where(passes, self._pass_points, self._fail_points)
        return Outcome(verdicts, points, needs_review, np.where(self.confirmed, 0.0, chances))
