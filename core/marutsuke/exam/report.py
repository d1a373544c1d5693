"""The figures behind the workbook, the charts and the slips: totals, averages and item analysis."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import StatisticsError, correlation, fmean
from typing import TYPE_CHECKING, NamedTuple, Self

from marutsuke.bulk import collector_paused
from marutsuke.exam.values import Result
from marutsuke.sheets.records import QuestionRecord

if TYPE_CHECKING:
    from marutsuke.exam.exam import Exam

WRONG_ANSWERS_LISTED = 3
# With fewer students than this, a correlation is noise.
FEWEST_FOR_DISCRIMINATION = 5
WEAK_DISCRIMINATION = 0.2
_VIEWPOINT_ORDER = {"知": 0, "思": 1, "主": 2, "態": 2}  # as report cards list them
_KANJI_DIGITS = str.maketrans("一二三四五六七八九", "123456789")


@dataclass
class Paper:
    """One student's answers that count, by question."""

    class_name: str
    student: str
    name: str
    results: dict[str, Result] = field(default_factory=dict)
    total: float = 0.0
    full_marks: float = 0.0
    subtotals: dict[str, float] = field(default_factory=dict)  # by 観点
    full_subtotals: dict[str, float] = field(default_factory=dict)
    absences: int = 0  # questions that the student was not there for
    unconfirmed: int = 0
    needs_review: int = 0

    @property
    def absent(self) -> bool:
        return self.absences == len(self.results)


class Averages(NamedTuple):
    """Over the students who were there. None where nobody was."""

    students: int
    total: float | None
    subtotals: dict[str, float]
    questions: dict[str, float]


class Item(NamedTuple):
    """How one question went."""

    question: QuestionRecord
    max_points: float
    answers: int
    verdicts: Counter[str]
    mean_points: float
    discrimination: float | None  # the correlation of its points with those for the rest of the test
    unconfirmed: int
    wrong_answers: list[tuple[str, int]]  # the commonest, with how many students gave each

    def rate(self, verdict: str) -> float:
        return self.verdicts[verdict] / self.answers


class Report:
    """A snapshot: it does not follow later marks, and may be worked out on another thread."""

    def __init__(self, rows: Sequence[Result], questions: Sequence[QuestionRecord]) -> None:
        self.rows = rows
        self.questions = {question.id: question for question in questions}
        viewpoints = dict.fromkeys(filter(None, map(_viewpoint, questions)))
        self.viewpoints = sorted(viewpoints, key=lambda name: _VIEWPOINT_ORDER.get(name[0], 3))

    @classmethod
    @collector_paused()
    def of(cls, exam: "Exam") -> Self:
        return cls(exam.rows(), [question.record for question in exam.questions])

    @cached_property
    def max_points(self) -> dict[str, float]:
        return {row.question: row.max_points for row in self.rows}

    @cached_property
    def classes(self) -> dict[str, list[Paper]]:
        """Every paper, in 組・番号 order."""
        places = {question: place for place, question in enumerate(self.questions)}
        papers: dict[tuple[str, str], Paper] = {}
        for row in sorted((row for row in self.rows if row.counted), key=lambda row: places[row.question]):
            if (student := (row.class_name, row.student)) not in papers:
                papers[student] = Paper(*student, row.name)
            papers[student].results[row.question] = row
        classes: dict[str, list[Paper]] = {}
        for paper in sorted(papers.values(), key=_roll_order):
            classes.setdefault(paper.class_name, []).append(paper)
        for classmates in classes.values():
            self._add_up(classmates)
        return classes

    @cached_property
    def papers(self) -> list[Paper]:
        return [paper for classmates in self.classes.values() for paper in classmates]

    def items(self, papers: Iterable[Paper]) -> list[Item]:
        """For each question that any of these students sat."""
        sat: dict[str, list[tuple[Result, float]]] = {question: [] for question in self.questions}
        for paper in papers:
            for question, result in paper.results.items():
                if not result.absent:
                    sat[question].append((result, paper.total))
        return [_item(self.questions[question], results) for question, results in sat.items() if results]

    def _add_up(self, classmates: list[Paper]) -> None:
        viewpoints = {
            question: _viewpoint(self.questions[question])
            for question in {question for paper in classmates for question in paper.results}
        }
        # A file may have no row for a question left blank. It counts if most of the class was asked it.
        asked = Counter(question for paper in classmates for question in paper.results)
        common = [question for question, count in asked.items() if 2 * count > len(classmates)]
        for paper in classmates:
            results = paper.results.values()
            scored = {row.question: row.points or 0.0 for row in results if not row.absent}
            paper.absences = len(results) - len(scored)
            paper.unconfirmed = sum(not row.confirmed for row in results)
            paper.needs_review = sum(row.needs_review for row in results)
            scored |= {question: 0.0 for question in common if scored and question not in paper.results}
            for question, points in scored.items():
                paper.total += points
                paper.full_marks += self.max_points[question]
                if viewpoint := viewpoints[question]:
                    paper.subtotals[viewpoint] = paper.subtotals.get(viewpoint, 0.0) + points
                    most = paper.full_subtotals.get(viewpoint, 0.0) + self.max_points[question]
                    paper.full_subtotals[viewpoint] = most
            paper.total = round(paper.total, 6)  # 0.1 + 0.2


def averages(papers: Sequence[Paper]) -> Averages:
    """A student who missed any part is left out of the totals' averages, since an absence is not a zero."""
    whole = [paper for paper in papers if not paper.absences]
    points = (
        (question, row.points)
        for paper in papers
        for question, row in paper.results.items()
        if row.points is not None
    )
    return Averages(
        len(whole),
        fmean(paper.total for paper in whole) if whole else None,
        _means(subtotal for paper in whole for subtotal in paper.subtotals.items()),
        _means(points),
    )


def _means(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    values: dict[str, list[float]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value)
    return {name: fmean(own) for name, own in values.items()}


def _item(question: QuestionRecord, sat: list[tuple[Result, float]]) -> Item:
    results = [result for result, _ in sat]
    points = [result.points or 0.0 for result in results]
    rest = [round(total - own, 6) for (_, total), own in zip(sat, points, strict=True)]
    try:
        discrimination = correlation(points, rest) if len(sat) >= FEWEST_FOR_DISCRIMINATION else None
    except StatisticsError:  # everyone has the same points
        discrimination = None
    wrong = [result for result in results if result.verdict == "incorrect"]
    spellings = {result.group: result.answer for result in reversed(wrong)}
    commonest = Counter(result.group for result in wrong).most_common(WRONG_ANSWERS_LISTED)
    return Item(
        question,
        results[0].max_points,
        len(results),
        Counter(result.verdict for result in results),
        fmean(points),
        discrimination,
        sum(not result.confirmed for result in results),
        [(spellings[group], count) for group, count in commonest],
    )


def _viewpoint(question: QuestionRecord) -> str:
    return unicodedata.normalize("NFKC", question.viewpoint).strip()


def _roll_order(paper: Paper) -> tuple[object, ...]:
    # Names cannot be put in order without their readings, so students with no number keep the file's order.
    numbered = paper.student != paper.name
    return (
        _natural(paper.class_name.translate(_KANJI_DIGITS)),
        not numbered,
        _natural(paper.student) if numbered else [],
    )


def _natural(text: str) -> list[str | int]:
    """2組 comes before 10組."""
    parts = re.split(r"(\d{1,18})", unicodedata.normalize("NFKC", text))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
