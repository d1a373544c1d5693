"""Choosing what the teacher should look at: the queue, pages, inconsistent marks and spot checks."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import fuzz, process

from marutsuke.exam.decisions import AnswerName, SpotCheck
from marutsuke.exam.question import Question
from marutsuke.exam.values import CORRECT, HELD, INCORRECT, PARTIAL, AnswerGroup
from marutsuke.exam.verdicts import UNKNOWN
from marutsuke.grading.stopping import SPOT_CHECK_SIZE, ErrorEstimate, estimate_errors

# Out of 100: one character in a short phrase, or a word in a sentence.
_NEAR_IDENTICAL = 85
# Changing question costs the teacher thought, so the queue stays for an answer worth this share of the best.
_WORTH_STAYING = 0.7


def most_useful(questions: Sequence[Question], doubtful_only: bool, current: str) -> AnswerGroup | None:
    offers: dict[str, tuple[float, Question, int]] = {}
    for question in questions:
        open_ = question.waiting & question.outcome.needs_review if doubtful_only else question.waiting
        if open_.any():
            priorities = np.where(open_, question.priorities, -np.inf)
            offers[question.id] = priorities.max(), question, int(priorities.argmax())
    if not offers:
        return None
    best = max(offers.values(), key=lambda offer: offer[0])
    # One student's answer is worth UNKNOWN at most; a larger group elsewhere can wait its turn.
    if current in offers and offers[current][0] >= _WORTH_STAYING * min(best[0], UNKNOWN):
        best = offers[current]
    return best[1].group(best[2])


def similar_order(question: Question, positions: np.ndarray) -> np.ndarray:
    """These groups with similar answers adjacent. Those that a rule settled follow, in text order."""
    rows = question.basis.score_rows[positions]
    scored, by_rule = positions[rows >= 0], sorted(positions[rows < 0].tolist(), key=question.text)
    if len(scored) > 2:
        order = question.learner.similar_order(np.unique(rows[rows >= 0]))
        places = np.zeros(order.max() + 1, np.int64)
        places[order] = np.arange(len(order))
        scored = scored[np.argsort(places[rows[rows >= 0]], kind="stable")]
    return np.concatenate([scored, np.array(by_rule, np.int64)])


def similarities(question: Question, position: int) -> np.ndarray:
    """How like this group each group is; -inf where either was settled without the model."""
    basis = question.basis
    if not basis.scored[position]:
        return np.full(len(basis.counts), -np.inf)
    return basis.spread(question.learner.similarity(int(basis.score_rows[position])).astype(float), -np.inf)


def pages(question: Question, size: int) -> list[list[int]]:
    """The unconfirmed groups, a page at a time: the ○ together, then △, then ×, similar ones adjacent."""
    found = []
    for verdict in (CORRECT, PARTIAL, INCORRECT):
        positions = np.flatnonzero(question.waiting & (question.outcome.verdicts == verdict))
        ordered = similar_order(question, positions).tolist()
        found += [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return found


def inconsistent_pairs(question: Question) -> list[tuple[AnswerGroup, AnswerGroup]]:
    """Each marked answer with the nearest one that got another mark, where that is near-identical."""
    by_mark: dict[tuple[str, float], dict[int, str]] = {}
    for position, mark in sorted(question.marks.items()):
        if mark.verdict != "held":
            given = mark.verdict, question.basis.points_for(mark)
            by_mark.setdefault(given, {})[position] = question.text(position)
    likeness: dict[tuple[int, int], float] = {}
    for own in by_mark.values():
        others = {p: text for texts in by_mark.values() if texts is not own for p, text in texts.items()}
        for position, text in own.items():
            twins = [(text, 100.0, twin) for twin in question.positions_of(text) if twin in others]
            nearest = process.extractOne(text, others, scorer=fuzz.ratio, score_cutoff=_NEAR_IDENTICAL)
            for _, score, other in twins or ([nearest] if nearest else []):
                likeness[min(position, other), max(position, other)] = score
    ranked = sorted(likeness, key=lambda pair: -likeness[pair])
    return [(question.group(first), question.group(second)) for first, second in ranked]


def draw_spot_check(questions: Sequence[Question], dice: random.Random) -> dict[AnswerName, SpotCheck]:
    pool = [
        (question, position)
        for question in questions
        for position in np.flatnonzero(question.waiting & (question.outcome.verdicts != HELD)).tolist()
    ]
    return {
        (question.id, question.text(position)): SpotCheck(
            float(question.outcome.error_chances[position]), question.group(position).verdict
        )
        for question, position in dice.sample(pool, min(SPOT_CHECK_SIZE, len(pool)))
    }


def spot_checked(
    questions: Sequence[Question], checks: Mapping[AnswerName, SpotCheck]
) -> list[tuple[AnswerGroup, SpotCheck]]:
    """The drawn answers as they stand now, question by question."""
    found = []
    for question in questions:
        for (question_id, answer), check in checks.items():
            if question_id == question.id and (positions := question.positions_of(answer)):
                drawn = min(positions, key=lambda position: question.groups[position].file_mark is not None)
                found.append((question.group(drawn), check))
    return found


def errors_left(questions: Sequence[Question], spot_checks: Sequence[tuple[float, bool]]) -> ErrorEstimate:
    chances, counts = [np.zeros(0)], [np.zeros(0, np.int64)]
    for question in questions:
        unconfirmed = ~question.standing.confirmed
        chances.append(question.outcome.error_chances[unconfirmed])
        counts.append(question.basis.counts[unconfirmed])
    return estimate_errors(np.concatenate(chances), np.concatenate(counts), spot_checks)
