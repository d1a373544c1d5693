"""A simulated teacher, who marks as the file's 正誤 column does."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from marutsuke.exam import Exam, review
from marutsuke.exam.question import Question
from marutsuke.exam.values import CORRECT

SHARES = np.arange(10) / 10
_RANDOM_ORDERS = 20
_SIMULATED_TESTS = 100
_QUESTIONS_A_TEST = 8


class Teacher:
    """Undoes its marks on leaving a `with` block."""

    def __init__(self, exam: Exam) -> None:
        exam.grade()
        self.exam = exam
        self._current = ""
        self.labels = {question.id: question.labels.copy() for question in exam.questions}

    def __enter__(self) -> "Teacher":
        return self

    def __exit__(self, *_: object) -> None:
        while self.exam.undo():
            pass

    def check(self, question: Question, position: int) -> None:
        right = self.labels[question.id][position].argmax()
        self.exam.mark(question.group(position), "correct" if right else "incorrect")

    def follow_queue(self, questions: Sequence[Question], checks: int) -> None:
        for _ in range(checks):
            if item := review.most_useful(questions, False, self._current):
                self._current = item.question
                self.check(self.exam.question(item.question), item.position)

    def errors(self, question: Question) -> np.ndarray:
        """For each group, how many of its answers now have the wrong grade."""
        wrong, right = self.labels[question.id].T
        return np.where(question.outcome.verdicts == CORRECT, wrong, right)


def curve_rows(exam: Exam) -> Iterator[list[str]]:
    """The share of right grades after checking each share of the answers, in three orders."""
    questions = exam.questions
    with Teacher(exam) as teacher:
        total = sum(labels.sum() for labels in teacher.labels.values())
        checks = (SHARES * total).round().astype(int)
        errors = np.concatenate([teacher.errors(question) for question in questions])
        # Identical answers with different labels leave an error that no mark can remove.
        cured = errors - np.concatenate([labels.min(axis=1) for labels in teacher.labels.values()])
        doubts = np.concatenate([q.outcome.error_chances * q.basis.counts for q in questions])

        def left_without_learning(order: np.ndarray) -> np.ndarray:
            return errors.sum() - np.array([cured[order[:count]].sum() for count in checks])

        shuffles = (np.random.default_rng(seed).permutation(len(errors)) for seed in range(_RANDOM_ORDERS))
        left = {
            "Random": np.mean([left_without_learning(order) for order in shuffles], axis=0),
            "Doubtful first": left_without_learning(np.argsort(-doubts, kind="stable")),
            "The queue, learning": np.zeros(len(checks)),
        }
        for step, more in enumerate(np.diff(checks, prepend=0)):
            teacher.follow_queue(questions, more)
            left["The queue, learning"][step] = sum(teacher.errors(q).sum() for q in questions)
    for order, counts in left.items():
        yield [order, *(f"{100 * (1 - count / total):.1f}" for count in counts)]


def coverage_row(exam: Exam) -> list[str]:
    """Tests of random questions, checked up to 40% and then spot-checked: does the range hold the truth?"""
    dice = random.Random(0)
    held, widths = [], []
    for _ in range(_SIMULATED_TESTS):
        questions = dice.sample(exam.questions, min(_QUESTIONS_A_TEST, len(exam.questions)))
        total = sum(len(question.answers) for question in questions)
        with Teacher(exam) as teacher:
            teacher.follow_queue(questions, round(dice.uniform(0, 0.4) * total))
            drawn = review.draw_spot_check(questions, dice)
            for group, _ in review.spot_checked(questions, drawn):
                teacher.check(exam.question(group.question), group.position)
            outcomes = [
                (check.error_chance, group.verdict != check.verdict)
                for group, check in review.spot_checked(questions, drawn)
            ]
            estimate = review.errors_left(questions, outcomes)
            truth = sum(teacher.errors(q)[~q.standing.confirmed].sum() for q in questions)
        held.append(estimate.low <= truth <= estimate.high)
        widths.append((estimate.high - estimate.low) / total)
    return [str(len(held)), f"{np.mean(held):.0%}", f"{np.median(widths):.1%} of the answers"]
