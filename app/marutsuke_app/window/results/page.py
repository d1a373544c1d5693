"""The page of results, for all classes or for one."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QWidget

from marutsuke.exam.report import Averages, Item, Paper, Report, averages
from marutsuke.exam.report_sheets import discrimination_note, unconfirmed_note
from marutsuke.language import tr
from marutsuke_app.window.latest import Latest
from marutsuke_app.window.results.charts import BarChart, histogram
from marutsuke_app.window.results.tables import FigureTable, item_columns, paper_columns
from marutsuke_app.window.widgets import Card, class_title, column, label, row, show_text

# More bars than this cannot be told apart. The workbook has every class's average.
_MOST_BARS = 24


class _Figures(NamedTuple):
    report: Report
    class_name: str | None
    papers: list[Paper]
    means: Averages
    items: list[Item]
    class_means: dict[str, float]


def _work_out(report: Report, class_name: str | None) -> _Figures:
    class_name = class_name if class_name in report.classes else None
    papers = report.papers if class_name is None else report.classes[class_name]
    class_means = {
        name: mean for name, own in report.classes.items() if (mean := averages(own).total) is not None
    }
    return _Figures(report, class_name, papers, averages(papers), report.items(papers), class_means)


class ResultsPage(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._work = Latest(self._show, self)
        self._with_names = True
        self.class_choice = QComboBox(minimumContentsLength=10)
        self.class_choice.setAccessibleName(tr("Class"))
        self.class_choice.hide()
        self.summary = label(role="heading")
        self.caution = label()
        self.caution.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.totals_chart = BarChart(tr("Students by total points"))
        self.classes_chart = BarChart(tr("Class average"))
        self.viewpoints_chart = BarChart(tr("Share of points by viewpoint"))
        self.items = FigureTable(tr("Item analysis"))
        self.grid = FigureTable(tr("Score grid"))
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setProperty("role", "steps")
        tables = QStackedWidget()
        for table, note in ((self.items, f"▼ {discrimination_note()}"), (self.grid, unconfirmed_note())):
            self.tabs.addTab(table.accessibleName())
            sheet = QWidget()
            sheet.setLayout(column(table, label(note, "small"), gap=4))
            tables.addWidget(sheet)

        charts = (self.totals_chart, self.classes_chart, self.viewpoints_chart)
        self._cards = {
            chart: Card(column(label(chart.accessibleName(), "muted"), chart, gap=0)) for chart in charts
        }
        top = row(self.class_choice, self.summary, self.caution, gap=12)
        top.setStretch(1, 3)
        top.setStretch(2, 2)
        layout = column(top, row(*self._cards.values()), self.tabs, tables, gap=6)
        layout.setStretch(1, 4)
        layout.setStretch(3, 7)
        self.setLayout(layout)
        self.setFocusProxy(self.tabs)
        self.tabs.currentChanged.connect(tables.setCurrentIndex)
        self.class_choice.activated.connect(self._refresh)

    def show_report(self, report: Report, with_names: bool = True) -> None:
        self._report, self._with_names = report, with_names
        self._refresh()

    def _refresh(self) -> None:
        self._work.start(partial(_work_out, self._report, self.class_choice.currentData()))

    def _show(self, figures: _Figures) -> None:
        report, papers = figures.report, figures.papers
        self.class_choice.clear()
        self.class_choice.addItem(tr("All classes"), None)
        for name in report.classes:
            self.class_choice.addItem(class_title(name) or "–", name)
        self.class_choice.setCurrentIndex([None, *report.classes].index(figures.class_name))
        self.class_choice.setVisible(len(report.classes) > 1)

        whole = [paper for paper in papers if not paper.absences]
        totals, full_marks = [paper.total for paper in whole], max((p.full_marks for p in whole), default=0)
        self.summary.setText(_summary(totals, full_marks, figures.means.total, len(papers) - len(whole)))
        unconfirmed = sum(paper.unconfirmed for paper in papers)
        caution = tr("⚠ Provisional: {count:,} marks are not yet confirmed.", count=unconfirmed)
        show_text(self.caution, caution if unconfirmed else "")

        self.totals_chart.show_bars(histogram(totals, full_marks), width=0.92)
        by_class = [(class_title(name), mean, f"{mean:.1f}") for name, mean in figures.class_means.items()]
        self._offer(self.classes_chart, by_class if len(by_class) > 1 else [], full_marks)
        self._offer(self.viewpoints_chart, _viewpoint_shares(report, whole), 1)
        self.items.show_rows(figures.items, item_columns(figures.items))
        self.grid.show_rows(papers, paper_columns(report, figures.items, self._with_names))

    def _offer(self, chart: BarChart, bars: list[tuple[str, float, str]], top: float) -> None:
        fits = 0 < len(bars) <= _MOST_BARS
        self._cards[chart].setVisible(fits)
        if fits:
            chart.show_bars(bars, max(top, *(height for _, height, _ in bars)))


def _summary(totals: list[float], full_marks: float, mean: float | None, absent: int) -> str:
    absences = tr("Absent: {count:,}", count=absent) if absent else ""
    if mean is None:
        return absences
    figures = tr(
        "Students: {count:,}   Average: {mean:.1f} / {full:g}   Highest: {high:g}   Lowest: {low:g}",
        count=len(totals),
        mean=mean,
        full=full_marks,
        high=max(totals),
        low=min(totals),
    )
    return f"{figures}   {absences}".strip()


def _viewpoint_shares(report: Report, papers: list[Paper]) -> list[tuple[str, float, str]]:
    bars = []
    for name in report.viewpoints:
        if most := sum(paper.full_subtotals.get(name, 0) for paper in papers):
            share = sum(paper.subtotals.get(name, 0) for paper in papers) / most
            bars.append((name, share, f"{share:.0%}"))
    return bars
