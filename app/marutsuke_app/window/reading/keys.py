"""The questions that were found, with a place to type in each model answer."""

from collections import Counter
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from marutsuke.language import tr
from marutsuke.sheets import QuestionRecord, Reading, Role
from marutsuke.sheets.columns import heading
from marutsuke.sheets.values import parse_points
from marutsuke_app.window.reading.cells import set_up, text_cell

KEY_COLUMN, POINTS_COLUMN = 2, 3
# Past this many, typing keys is not the cure; those that lack one are listed first.
_MOST_LISTED = 500


def commonest_answers(reading: Reading) -> dict[str, str]:
    """They remind the teacher which question a column was."""
    counts = Counter((answer.question, answer.answer) for answer in reading.answers if answer.answer.strip())
    return {question: answer for (question, answer), _ in reversed(counts.most_common())}


class KeyTable(QTableWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        titles = (tr("Question"), tr("Commonest answer"), heading(Role.KEY), heading(Role.POINTS))
        set_up(self, list(zip(titles, (None, None, None, 8), strict=True)), wrap=True)
        self.setAccessibleName(heading(Role.KEY))
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        # An editor that is already open takes the Japanese IME's first keystroke.
        self.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.setItemDelegateForColumn(KEY_COLUMN, _Prompting(self))
        self._listed: list[QuestionRecord] = []
        self._typed: dict[str, dict[str, Any]] = {}  # outlasts a change of mapping
        self.itemChanged.connect(self._take)

    def as_typed(self, question: QuestionRecord) -> QuestionRecord:
        return replace(question, **self._typed.get(question.id, {}))

    def show_questions(self, questions: list[QuestionRecord], commonest: dict[str, str]) -> None:
        if len(questions) > _MOST_LISTED:
            questions = sorted(questions, key=lambda question: bool(question.key))[:_MOST_LISTED]
        self._listed = questions
        with QSignalBlocker(self):
            self.setRowCount(len(questions))
            for row, question in enumerate(map(self.as_typed, questions)):
                self.setItem(row, 0, text_cell(f"{question.id}　{question.text}", 40))
                self.setItem(row, 1, text_cell(commonest.get(question.id, ""), 30))
                self.setItem(row, KEY_COLUMN, QTableWidgetItem(question.key))
                self.setItem(row, POINTS_COLUMN, QTableWidgetItem(_shown_points(question)))

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        """Enter goes down to the next question, as in Excel."""
        super().closeEditor(editor, hint)
        if (
            hint == QStyledItemDelegate.EndEditHint.SubmitModelCache
            and self.currentRow() + 1 < self.rowCount()
        ):
            self.setCurrentCell(self.currentRow() + 1, self.currentColumn())

    def _take(self, item: QTableWidgetItem) -> None:
        question = self._listed[item.row()]
        typed = self._typed.setdefault(question.id, {})
        if item.column() == KEY_COLUMN:
            typed["key"] = item.text().strip()
        else:
            try:
                typed["points"] = parse_points(item.text())
            except ValueError:
                item.setText(_shown_points(self.as_typed(question)))
        self.edited.emit()


def _shown_points(question: QuestionRecord) -> str:
    return "" if question.points is None else f"{question.points:g}"


class _Prompting(QStyledItemDelegate):
    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if not index.data(Qt.ItemDataRole.DisplayRole):
            option.text = tr("✎ Type it here")
            option.palette.setBrush(QPalette.ColorRole.Text, option.palette.link())
