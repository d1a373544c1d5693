"""The item analysis and the student × question grid. A cell is worked out only when it is shown."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from marutsuke.exam.report import WEAK_DISCRIMINATION, Item, Paper, Report
from marutsuke.language import tr
from marutsuke.sheets.columns import Role, heading
from marutsuke.sheets.values import word
from marutsuke_app.window.reading.cells import plain_tip
from marutsuke_app.window.theme import colours
from marutsuke_app.window.widgets import shorten

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DATA = Qt.ItemDataRole


class Figure(NamedTuple):
    text: str
    bar: float | None = None  # from 0 to 1, drawn beside the text
    doubtful: bool = False


class Series(NamedTuple):
    title: str
    width: int  # in digits
    figure: Callable[[Any], Figure]
    is_text: bool = False


class FigureTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setProperty("role", "card")
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.setItemDelegate(_Bars(self))
        self._figures = _Figures(self)
        self.setModel(self._figures)

    def show_rows(self, rows: Sequence[Any], columns: Sequence[Series]) -> None:
        self._figures.replace(rows, columns)
        metrics = self.fontMetrics()
        for index, series in enumerate(columns):
            widths = map(metrics.horizontalAdvance, ("0" * series.width, f"{series.title}000"))
            self.setColumnWidth(index, max(widths))
        self.horizontalHeader().setStretchLastSection(columns[-1].is_text)


class _Figures(QAbstractTableModel):
    _rows: Sequence[Any] = ()
    _columns: Sequence[Series] = ()

    def replace(self, rows: Sequence[Any], columns: Sequence[Series]) -> None:
        self.beginResetModel()
        self._rows, self._columns = rows, columns
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DATA.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._columns):
            return None
        if role == _DATA.TextAlignmentRole:
            return self._alignment(section)
        return self._columns[section].title if role == _DATA.DisplayRole else None

    def data(self, index: _Index, role: int = _DATA.DisplayRole) -> Any:
        if role == _DATA.TextAlignmentRole:
            return self._alignment(index.column())
        series = self._columns[index.column()]
        figure = series.figure(self._rows[index.row()])
        if role == _DATA.DisplayRole:
            return " " * series.is_text + " ".join(figure.text.splitlines())
        if role == _DATA.ToolTipRole and series.is_text:
            return plain_tip(figure.text)
        if role == _DATA.BackgroundRole and figure.doubtful:
            return QColor(colours().doubt)
        return figure.bar if role == _DATA.UserRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignLeft if self._columns[column].is_text else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter


class _Bars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        super().paint(painter, option, index)
        share = index.data(_DATA.UserRole)
        if share is not None:
            figure_width = option.fontMetrics.horizontalAdvance("▼ -0.0000")
            track = QRectF(option.rect).adjusted(16, 8, -figure_width, -8)
            painter.fillRect(track, QColor(colours().border))
            track.setWidth(track.width() * share)
            painter.fillRect(track, QColor(colours().accent))


def item_columns(items: Sequence[Item]) -> list[Series]:
    def title(item: Item) -> Figure:
        return Figure(f"{item.question.id}　{item.question.text}".strip())

    def wrong_answers(item: Item) -> Figure:
        return Figure(" ｜ ".join(f"{shorten(answer, 40)} ({count})" for answer, count in item.wrong_answers))

    longest = max((len(title(item).text) for item in items), default=0)
    return [
        Series(tr("Question"), min(2 * longest + 2, 32), title, is_text=True),
        Series(
            tr("Correct rate"), 24, lambda item: Figure(f"{item.rate('correct'):.0%}", item.rate("correct"))
        ),
        Series(tr("Discrimination"), 24, _discrimination),
        Series(tr("Mean points"), 10, lambda item: Figure(f"{item.mean_points:.1f} / {item.max_points:g}")),
        Series(tr("Blank rate"), 7, lambda item: Figure(f"{item.rate('blank'):.0%}")),
        Series(tr("Unconfirmed"), 7, lambda item: Figure(f"{item.unconfirmed}", None, item.unconfirmed > 0)),
        Series(tr("Commonest wrong answers (students)"), 30, wrong_answers, is_text=True),
    ]


def _discrimination(item: Item) -> Figure:
    if item.discrimination is None:
        return Figure("–")
    weak = item.discrimination < WEAK_DISCRIMINATION
    return Figure(f"{'▼ ' * weak}{item.discrimination:.2f}", max(item.discrimination, 0))


def paper_columns(report: Report, items: Sequence[Item], with_names: bool) -> list[Series]:
    def points(value: float | None, unconfirmed: bool) -> Figure:
        return Figure(
            word("absent") if value is None else f"{value:g}" + "?" * unconfirmed, None, unconfirmed
        )

    def subtotal(name: str) -> Series:
        return Series(
            shorten(name, 10),
            7,
            lambda paper: Figure(f"{paper.subtotals[name]:g}" if name in paper.subtotals else ""),
        )

    def question(name: str) -> Series:
        def figure(paper: Paper) -> Figure:
            result = paper.results.get(name)
            return points(result.points, not result.confirmed) if result else Figure("")

        return Series(shorten(name, 10), 7, figure)

    whose = [
        Series(heading(Role.CLASS), 10, lambda paper: Figure(paper.class_name), is_text=True),
        Series(heading(Role.STUDENT), 10, lambda paper: Figure(paper.student), is_text=True),
        Series(heading(Role.NAME), 18, lambda paper: Figure(paper.name), is_text=True),
    ]
    return [
        *(
            series
            for series in whose[: 3 if with_names else 1]
            if any(series.figure(p).text for p in report.papers)
        ),
        Series(
            tr("Total"), 8, lambda paper: points(None if paper.absent else paper.total, paper.unconfirmed > 0)
        ),
        *map(subtotal, report.viewpoints),
        *(question(item.question.id) for item in items),
    ]
