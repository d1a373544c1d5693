"""The table of answers. It asks for a row only to draw it, so its length costs nothing."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent, QTextOption
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from marutsuke.exam import AnswerGroup, Question
from marutsuke.exam.grouping import file_mark
from marutsuke.exam.values import verdict_symbol
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.theme import colours
from marutsuke_app.window.widgets import shorten
from marutsuke_app.window.workspace import marks
from marutsuke_app.window.workspace.mark_bar import key_name

Index = QModelIndex | QPersistentModelIndex
_PADDING = 8
_MARK_SIZE = 18
_CENTRED_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_WRAPPED = QTextOption(_CENTRED_LEFT)
_WRAPPED.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)


class Column(IntEnum):
    QUESTION = 0
    MARK = 1
    ANSWER = 2
    COUNT = 3
    STUDENTS = 4
    FILE_MARK = 5
    CHANCE = 6
    STATUS = 7


_EMS = {Column.QUESTION: 6, Column.MARK: 5, Column.COUNT: 3, Column.STUDENTS: 6.5, Column.STATUS: 6}
# In a narrower table the answers need this column's room.
_LEAST_WIDTHS = {Column.STUDENTS: 700, Column.COUNT: 480, Column.CHANCE: 480, Column.FILE_MARK: 480}


def file_marks_text(question: Question, position: int) -> str:
    given = (mark for answer in question.groups[position].answers if (mark := file_mark(answer)))
    return " ".join(dict.fromkeys(verdict_symbol(mark.verdict) for mark in given))


def first_student(question: Question, position: int) -> str:
    first, *others = question.groups[position].answers[:2]
    return (first.name or first.student) + (" …" if others else "")


class AnswerModel(QAbstractTableModel):
    def __init__(self, desk: Desk, parent: QTableView) -> None:
        super().__init__(parent)
        self._desk = desk
        self._count = 0
        self._source: Callable[[int], AnswerGroup] = [].__getitem__
        self._read: dict[int, AnswerGroup] = {}
        self._titles = [
            tr("Question"),
            tr("Mark"),
            tr("Answer"),
            tr("Students"),
            tr("Written by"),
            tr("In the file"),
            tr("Chance of ○"),
            tr("Status"),
        ]
        self._questions: dict[str, Question] = {}

    def reset(self, count: int, source: Callable[[int], AnswerGroup]) -> None:
        self.beginResetModel()
        self._count, self._source, self._read = count, source, {}
        self._questions = {question.id: question for question in self._desk.exam.questions} if count else {}
        self.endResetModel()

    def forget(self) -> None:
        self._read = {}

    def reread(self, rows: range) -> list[int]:
        """Which of these rows now read differently."""
        before, self._read = self._read, {}
        return [row for row in rows if self.group(row) != before.get(row)]

    def group(self, row: int) -> AnswerGroup:
        if row not in self._read:
            self._read[row] = self._source(row)
        return self._read[row]

    def text(self, row: int, column: int) -> str:
        group = self.group(row)
        match column:
            case Column.QUESTION:
                return group.question
            case Column.MARK:
                return marks.mark_text(group)
            case Column.ANSWER:
                return group.answer.strip() or tr("(no answer)")
            case Column.COUNT:
                return f"{group.size:,}"
            case Column.STUDENTS:
                return first_student(self._questions[group.question], group.position)
            case Column.FILE_MARK:
                return file_marks_text(self._questions[group.question], group.position)
            case Column.CHANCE:
                return marks.chance_text(group.probability)
        return marks.status_text(group)

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(Column)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_text = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
        return self.text(index.row(), index.column()) if is_text else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._titles[section] if is_title else None


class _Cells(QStyledItemDelegate):
    def __init__(self, table: "AnswerTable") -> None:
        super().__init__(table)
        self._table, self._tones = table, colours()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, tones = self._table.answers, self._tones
        row, column, area = index.row(), index.column(), option.rect
        group, text = model.group(row), model.text(row, column)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(tones.selection))
            if column == Column.MARK:
                painter.fillRect(QRect(area.left(), area.top(), 3, area.height()), QColor(tones.accent))
        if (row + 1) % self._table.rows_together == 0:
            painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(tones.border))
        area = area.adjusted(_PADDING, 0, -_PADDING, 0)
        is_main = (column == Column.ANSWER and group.verdict != "blank") or (
            column == Column.COUNT and group.size > 1
        )
        painter.setPen(QColor(tones.text if is_main else tones.muted))
        if column == Column.ANSWER:
            painter.drawText(QRectF(area), text, _WRAPPED)
            return
        if column == Column.MARK:
            box = QRectF(area.left() + 2, area.center().y() - _MARK_SIZE / 2 + 1, _MARK_SIZE, _MARK_SIZE)
            marks.draw_mark(painter, box, group.verdict, marks.is_firm(group))
            area.adjust(_MARK_SIZE + 7, 0, _PADDING, 0)
            text = "" if group.verdict in ("correct", "incorrect") else text.removeprefix("△ ")
        elif column == Column.CHANCE:
            track = QRect(
                area.right() - area.width() // 2 + 4, area.center().y() - 1, area.width() // 2 - 4, 4
            )
            painter.fillRect(track, QColor(tones.border))
            track.setWidth(round(track.width() * group.probability))
            painter.fillRect(track, QColor(tones.accent))
        elif column == Column.STATUS and group.needs_review:
            painter.fillRect(
                QRect(area.left() - 4, area.center().y() - 10, area.width(), 22), QColor(tones.doubt)
            )
            painter.setPen(QColor(tones.text))
        line = option.fontMetrics.elidedText(shorten(text, 40), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, _CENTRED_LEFT, line)


class AnswerTable(QTableView):
    resized = Signal()

    def __init__(self, desk: Desk, columns: Sequence[Column], rows_together: int = 1) -> None:
        super().__init__()
        self.rows_together = rows_together
        self._columns = set(columns)
        self.answers = AnswerModel(desk, self)
        self.setModel(self.answers)
        self.setItemDelegate(_Cells(self))
        self.setProperty("role", "card")
        self.setAccessibleName(tr("Answers"))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        self.setMinimumSize(280, 84)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(_CENTRED_LEFT)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(Column.ANSWER, QHeaderView.ResizeMode.Stretch)
        em = self.fontMetrics().horizontalAdvance("あ")
        for column in Column:
            if column != Column.ANSWER:
                self.setColumnWidth(column, max(int(em * _EMS.get(column, 7)), self._title_width(column)))
        self._show_columns()
        header.sectionResized.connect(self._fit_rows)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)

    def show_rows(self, count: int, source: Callable[[int], AnswerGroup], current: int = 0) -> None:
        self.answers.reset(count, source)
        self.scrollToTop()
        self._fit_rows()
        self.go_to(current)

    def clear(self) -> None:
        self.answers.reset(0, [].__getitem__)

    def redraw(self) -> None:
        self.answers.forget()
        self.viewport().update()

    def redraw_marks(self) -> None:
        """Only the rows whose mark has changed, to keep up with a drag."""
        last = self.rowAt(self.viewport().height())
        in_view = range(max(self.rowAt(0), 0), last + 1 if last >= 0 else self.answers.rowCount())
        for row in self.answers.reread(in_view):
            self.viewport().update(0, self.rowViewportPosition(row), self.width(), self.rowHeight(row))

    def set_column_shown(self, column: Column, shown: bool) -> None:
        if shown != (column in self._columns):
            self._columns ^= {column}
            self._show_columns()

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        return sorted({row for each in ranges for row in range(each.top(), each.bottom() + 1)})

    def selected(self) -> list[AnswerGroup]:
        return [self.answers.group(row) for row in self.selected_rows()]

    def go_to(self, row: int) -> None:
        index = self.answers.index(min(row, self.answers.rowCount() - 1), Column.ANSWER)
        flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
        self.selectionModel().setCurrentIndex(index, flags)
        self.scrollTo(index)

    def advance(self) -> None:
        self.go_to(max(self.selected_rows(), default=-1) + 1)

    def height_of(self, answer: str) -> int:
        area = QRect(0, 0, max(self.columnWidth(Column.ANSWER) - 2 * _PADDING, 40), 0)
        heights = (
            self.fontMetrics().boundingRect(area, wrapping, answer.strip() or " ").height()
            for wrapping in (Qt.TextFlag.TextWordWrap, Qt.TextFlag.TextWrapAnywhere)
        )
        return max(*heights, self.fontMetrics().height()) + 12

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = key_name(event)
        if len(key) == 1 or key in ("Enter", "Space", "Delete", "Backspace"):
            event.ignore()  # the page's marking keys
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_columns()
        self._fit_rows()
        self.resized.emit()

    def _title_width(self, column: Column) -> int:
        title = self.answers.headerData(column, Qt.Orientation.Horizontal)
        return self.fontMetrics().horizontalAdvance(title) + (3 if column == Column.CHANCE else 2) * _PADDING

    def _show_columns(self) -> None:
        for column in Column:
            is_crowded = self.width() < _LEAST_WIDTHS.get(column, 0)
            self.setColumnHidden(column, column not in self._columns or is_crowded)

    def _fit_rows(self) -> None:
        """Only the rows in view are measured."""
        row, count = max(self.rowAt(0), 0), self.answers.rowCount()
        while row < count and self.rowViewportPosition(row) < self.viewport().height() + 100:
            self.setRowHeight(row, self.height_of(self.answers.group(row).answer))
            row += 1
