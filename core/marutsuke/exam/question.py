"""One question: its groups of identical answers, their probabilities and their verdicts."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from marutsuke.exam.decisions import DEFAULT_THRESHOLD, WHOLE_EXAM, AnswerName, Decisions
from marutsuke.exam.findings import Findings, key_of, lacks_key
from marutsuke.exam.grouping import Group, file_mark, fold, mark_of
from marutsuke.exam.values import VERDICTS, AnswerGroup, Mark, Tally
from marutsuke.exam.verdicts import DOUBT, Basis, Outcome, Standing
from marutsuke.grading.adaptation import QuestionLearner
from marutsuke.grading.curves import sigmoid
from marutsuke.grading.rules import Key
from marutsuke.sheets.records import AnswerRecord, QuestionRecord

DEFAULT_POINTS = 1.0


class Learned(NamedTuple):
    """The learner's view of the scored answers, given exactly these marks."""

    marks: dict[int, bool]
    probabilities: np.ndarray
    priorities: np.ndarray


class Question:
    """Read-only: every change goes through the Exam. It has no groups until it is graded."""

    def __init__(self, record: QuestionRecord, answers: list[AnswerRecord], decisions: Decisions) -> None:
        self.id = record.id
        self.record = record
        self.answers = answers  # of the students who were present
        self.max_points = DEFAULT_POINTS if record.points is None else float(record.points)
        self.findings: Findings | None = None
        self.learned: Learned | None = None
        self.groups: list[Group] = []
        self.marks: dict[int, Mark] = {}  # by the group's position
        self._decisions = decisions
        self._positions: dict[int, list[int]] = {}
        self._outcome: tuple[float, Outcome] | None = None

    @cached_property
    def key(self) -> Key:
        return key_of(self.record)

    @property
    def lacks_key(self) -> bool:
        return lacks_key(self.record)

    @property
    def is_graded(self) -> bool:
        return self.findings is not None

    @property
    def has_own_threshold(self) -> bool:
        return (self.id,) in self._decisions.thresholds

    @property
    def threshold(self) -> float:
        thresholds = self._decisions.thresholds
        return thresholds.get((self.id,), thresholds.get(WHOLE_EXAM, DEFAULT_THRESHOLD))

    def fits(self, findings: Findings) -> bool:
        return findings.record == self.record and findings.spellings.keys() == {
            a.answer for a in self.answers
        }

    def adopt(self, findings: Findings) -> None:
        self.findings = findings
        marks = self._decisions.marks
        ignore_file_marks = self._decisions.ignore_marks[WHOLE_EXAM]
        self.groups = fold(self.answers, findings.spellings, marks, ignore_file_marks)
        self.basis = Basis(findings, self.groups, self.max_points)
        self._positions, self.marks = {}, {}
        for position, group in enumerate(self.groups):
            self._positions.setdefault(group.distinct, []).append(position)
        self._read_marks(range(len(self.groups)))

    def notice_marks(self, answers: Iterable[str]) -> None:
        """Catch up with new marks on these answers."""
        if self.findings is None:
            return
        positions = {position for answer in answers for position in self.positions_of(answer)}
        marks = self._decisions.marks
        if any(len({marks.get(name) for name in self.groups[p].names} - {None}) > 1 for p in positions):
            self.adopt(self.findings)  # an undo has brought back marks that differ within one group
        else:
            self._read_marks(positions)

    def positions_of(self, answer: str) -> list[int]:
        """The groups identical to this answer: more than one only where their marks differed."""
        distinct = self.findings.spellings.get(answer) if self.findings else None
        return [] if distinct is None else self._positions[distinct]

    def names_of(self, answer: str) -> list[AnswerName]:
        return [name for position in self.positions_of(answer) for name in self.groups[position].names]

    def text(self, position: int) -> str:
        return self.groups[position].answers[0].answer

    def comment(self, position: int) -> str:
        """The comment written here, else the first that the group's answers came with."""
        written = self.written_comment(position)
        in_file = (answer.comment for answer in self.groups[position].answers)
        return next(filter(None, in_file), "") if written is None else written

    def written_comment(self, position: int) -> str | None:
        comments = self._decisions.comments
        names = self.groups[position].names if comments else ()
        return next((comments[name] for name in names if name in comments), None)

    def decided_by(self, position: int) -> str:
        return (
            "teacher" if position in self.marks else "model" if self.basis.by_threshold[position] else "rule"
        )

    def group(self, position: int) -> AnswerGroup:
        first, outcome = self.groups[position].answers[0], self.outcome
        return AnswerGroup(
            question=self.id,
            answer=first.answer,
            student=first.student,
            class_name=first.class_name,
            position=position,
            size=len(self.groups[position].answers),
            probability=float(self.probabilities[position]),
            verdict=VERDICTS[outcome.verdicts[position]],
            points=float(outcome.points[position]),
            decided_by=self.decided_by(position),
            needs_review=bool(outcome.needs_review[position]),
            confirmed=bool(self.standing.confirmed[position]),
            comment=self.comment(position),
        )

    @property
    def learner(self) -> QuestionLearner:
        return learner_of(self)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """One a group. None of them has seen the mark on its own answer."""
        assert self.findings is not None
        scored = self._learn().probabilities if self._lessons else sigmoid(self.findings.log_odds)
        return self.basis.spread(scored, self.basis.rule_probabilities)

    @property
    def outcome(self) -> Outcome:
        threshold = self.threshold
        if self._outcome is None or self._outcome[0] != threshold:
            self._outcome = threshold, self.standing.at(threshold, self.probabilities)
        return self._outcome[1]

    @property
    def waiting(self) -> np.ndarray:
        """The groups that neither the teacher nor a certain rule has dealt with."""
        return ~(self.standing.confirmed | self.standing.marked)

    @property
    def priorities(self) -> np.ndarray:
        """How much checking each group is worth, on a scale that all questions share."""
        basis, outcome, probabilities = self.basis, self.outcome, self.probabilities
        learned = basis.spread(self._learn().priorities.astype(float), 0.0) if basis.scored.any() else 0.0
        # The learner assumes the likelier verdict is shown. A rule or the threshold may show the other.
        assumed = np.where(basis.scored, np.minimum(probabilities, 1 - probabilities), 0)
        chances = np.where(
            outcome.needs_review, np.maximum(outcome.error_chances, DOUBT), outcome.error_chances
        )
        return learned + basis.counts * (chances - assumed)

    @cached_property
    def labels(self) -> np.ndarray:
        """For each group, how many of its answers are known to be [wrong, right], from any mark."""
        labels = np.zeros((len(self.groups), 2), np.int64)
        known = [(position, mark, self.basis.counts[position]) for position, mark in self.marks.items()]
        if self._decisions.ignore_marks[WHOLE_EXAM]:
            unmarked = (entry for entry in enumerate(self.groups) if entry[0] not in self.marks)
            known += [(p, mark, 1) for p, group in unmarked for a in group.answers if (mark := file_mark(a))]
        for position, mark, count in known:
            if (right := self.basis.content_is_right(position, mark)) is not None:
                labels[position, int(right)] += count
        return labels

    def tally(self) -> Tally:
        counts, outcome = self.basis.counts, self.outcome
        by_verdict = np.bincount(outcome.verdicts, counts, len(VERDICTS))
        rest = counts @ outcome.needs_review, counts @ self.standing.confirmed, len(self.answers)
        return Tally(*map(int, (*by_verdict, *rest)))

    def _read_marks(self, positions: Iterable[int]) -> None:
        for position in positions:
            if mark := mark_of(self.groups[position], self._decisions.marks):
                self.marks[position] = mark
            else:
                self.marks.pop(position, None)
        self.standing = Standing(self.basis, self.marks)
        self._outcome = None
        for derived in ("probabilities", "labels", "_lessons"):
            vars(self).pop(derived, None)

    @cached_property
    def _lessons(self) -> dict[int, bool]:
        """The marks that the learner may use, by score row. Contradicting marks teach nothing."""
        basis = self.basis
        said: dict[int, set[bool]] = {}
        for position, mark in self.marks.items():
            right = basis.content_is_right(position, mark)
            if right is not None and basis.scored[position] and not basis.garbled[position]:
                said.setdefault(int(basis.score_rows[position]), set()).add(right)
        return {row: rights.pop() for row, rights in sorted(said.items()) if len(rights) == 1}

    def _learn(self) -> Learned:
        if self.learned is None or self.learned.marks != self._lessons:
            belief = self.learner.update(self._lessons)
            self.learned = Learned(self._lessons, belief.probabilities, belief.priority)
        return self.learned


# A learner holds a kernel over all of a question's answers, so only the recent ones are kept.
@lru_cache(maxsize=16)
def learner_of(question: Question) -> QuestionLearner:
    findings, basis = question.findings, question.basis
    assert findings is not None
    counts = np.bincount(basis.distinct, basis.counts).astype(np.int64)[findings.scored]
    texts = [findings.texts[distinct] for distinct in findings.scored.tolist()]
    return QuestionLearner(texts, findings.log_odds, findings.vectors, counts)
