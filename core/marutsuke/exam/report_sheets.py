"""The workbook's sheets of figures: totals, the student × question grid, and item analysis."""

from collections.abc import Callable, Iterator

from marutsuke.exam.report import (
    WEAK_DISCRIMINATION,
    WRONG_ANSWERS_LISTED,
    Averages,
    Item,
    Paper,
    Report,
    averages,
)
from marutsuke.exam.values import Result
from marutsuke.language import tr
from marutsuke.sheets.columns import Role, heading
from marutsuke.sheets.values import word
from marutsuke.sheets.workbook import Cell, Column, Styled, Workbook

# A file in which each student answered few of many questions would give a huge grid of nothing.
_MOST_GRID_QUESTIONS = 500
_MOST_EMPTY_GRID_CELLS = 100_000


def add_totals(book: Workbook, report: Report) -> None:
    names = report.viewpoints
    titles = [tr("Total"), tr("Full marks"), *names, tr("Unconfirmed"), heading(Role.NEEDS_REVIEW)]

    def own(paper: Paper) -> list[Cell]:
        if paper.absent:
            return [word("absent")]
        subtotals = [paper.subtotals.get(name) for name in names]
        return [_total(paper), paper.full_marks, *subtotals, paper.unconfirmed, paper.needs_review]

    def mean(of: Averages) -> list[float | None]:
        return [of.total, None, *map(of.subtotals.get, names)]

    columns = [Column(title, 13, "box centre") for title in titles]
    _add_roll(book, tr("Totals"), report, columns, own, mean)


def add_grid(book: Workbook, report: Report) -> None:
    questions = [question for question in report.questions if question in report.max_points]
    empty_cells = len(questions) * len(report.papers) - len(report.rows)
    if len(questions) > _MOST_GRID_QUESTIONS or empty_cells > _MOST_EMPTY_GRID_CELLS:
        return

    def own(paper: Paper) -> list[Cell]:
        return [*(_points(paper.results.get(question)) for question in questions), _total(paper)]

    def mean(of: Averages) -> list[float | None]:
        return [*map(of.questions.get, questions), of.total]

    columns = [
        Column(f"{question}\n({report.max_points[question]:g})", 7 if len(question) < 8 else 18, "box centre")
        for question in questions
    ]
    _add_roll(
        book, tr("Score grid"), report, [*columns, Column(tr("Total"), 9, "box centre total")], own, mean
    )


def _add_roll(
    book: Workbook,
    name: str,
    report: Report,
    columns: list[Column],
    own: Callable[[Paper], list[Cell]],
    mean: Callable[[Averages], list[float | None]],
) -> None:
    """A row a student, with each class on its own pages and its averages under it."""
    labels = [
        Column(heading(Role.CLASS), 10, "box text"),
        Column(heading(Role.STUDENT), 11, "box text"),
        Column(heading(Role.NAME), 18, "box text"),
    ]

    def mean_row(class_name: str, title: str, papers: list[Paper]) -> list[Cell]:
        means = mean(averages(papers))
        means += [None] * (len(columns) - len(means))
        return [
            *(Styled(label, "total") for label in (class_name, None, title)),
            *(Styled(value, "total decimal") for value in means),
        ]

    rows: list[list[Cell]] = []
    breaks = []
    for class_name, papers in report.classes.items():
        breaks.append(len(rows))
        rows += [[class_name, paper.student, paper.name, *own(paper)] for paper in papers]
        rows.append(mean_row(class_name, tr("Class average") if class_name else tr("Average"), papers))
    if len(report.classes) > 1:
        rows.append(mean_row("", tr("Overall average"), report.papers))
    note = unconfirmed_note() if any(paper.unconfirmed for paper in report.papers) else ""
    book.add_sheet(name, labels + columns, rows, frozen=len(labels), breaks=breaks[1:], note=note)


def unconfirmed_note() -> str:
    return tr("A figure with ? rests on a mark that the teacher has not confirmed.")


def _points(result: Result | None) -> Cell:
    if result is None:
        return None
    if result.absent:
        return word("absent")
    return result.points if result.confirmed else Styled(result.points, "unconfirmed")


def _total(paper: Paper) -> Cell:
    if paper.absent:
        return word("absent")
    return Styled(paper.total, "unconfirmed") if paper.unconfirmed else paper.total


def add_item_analysis(book: Workbook, report: Report) -> None:
    columns = [
        Column(heading(Role.QUESTION), 10, "box text wrap"),
        Column(heading(Role.KEY), 26, "box text wrap"),
        Column(heading(Role.POINTS), 7, "box centre"),
        Column(tr("Students"), 8, "box centre"),
        Column(tr("Correct rate"), 9, "box centre percent"),
        Column(tr("Partial rate"), 9, "box centre percent"),
        Column(tr("Blank rate"), 9, "box centre percent"),
        Column(tr("Mean points"), 9, "box centre ratio"),
        Column(tr("Discrimination"), 14, "box centre ratio"),
        Column(tr("Unconfirmed"), 13, "box centre"),
    ]
    for rank in range(1, WRONG_ANSWERS_LISTED + 1):
        columns.append(Column(tr("Wrong answer {rank}", rank=rank), 18, "box text wrap"))
        columns.append(Column(tr("Students"), 8, "box centre"))
    rows = [list(_item_cells(item)) for item in report.items(report.papers)]
    book.add_sheet(tr("Item analysis"), columns, rows, frozen=1, note=discrimination_note())


def discrimination_note() -> str:
    return tr(
        "Discrimination under {weak}: look again at the question and its marks. It is the correlation "
        "of a question's points with those for the rest of the test.",
        weak=WEAK_DISCRIMINATION,
    )


def _item_cells(item: Item) -> Iterator[Cell]:
    yield from (item.question.id, item.question.key, item.max_points, item.answers)
    yield from map(item.rate, ("correct", "partial", "blank"))
    yield from (item.mean_points, item.discrimination, item.unconfirmed)
    for answer, count in item.wrong_answers:
        yield from (answer, count)
