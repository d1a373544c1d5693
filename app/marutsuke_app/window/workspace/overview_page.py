"""Step 1: all of a question's answers, beside the threshold and the ROC curve."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QComboBox, QLineEdit

from marutsuke.exam import AnswerGroup, Question
from marutsuke.exam.verdicts import Basis
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import beside_answers, button, column, is_cramped, label, named, row
from marutsuke_app.window.workspace import listing
from marutsuke_app.window.workspace.answer_table import AnswerTable, Column
from marutsuke_app.window.workspace.mark_bar import MarkBar
from marutsuke_app.window.workspace.marks import counts_text
from marutsuke_app.window.workspace.tuning_panel import TuningPanel
from marutsuke_app.window.workspace.view import MarkingPage
from marutsuke_app.window.workspace.why import WhyStrip

_ROOM_FOR_BOTH = 1100  # in a narrower window the threshold panel starts folded away


class OverviewPage(MarkingPage):
    def __init__(self, desk: Desk, tuning: TuningPanel) -> None:
        super().__init__(desk)
        self.positions: list[int] = []
        self._listed_for: tuple[Question, Basis, float] | None = None
        self._selected = ("", "")  # the question and answer to come back to when the rows are listed afresh
        self._following = self._selected  # where a mark moves on to
        self._marked_among = self.positions
        self._is_roomy = True
        self._filters = listing.filters()
        self.filter = beside_answers(named(QComboBox(), tr("Show")))
        self.filter.addItems(list(self._filters))
        self.filter.activated.connect(self._refilter)
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setMaximumWidth(200)
        self.search.setProperty("role", "search")
        self.search.textChanged.connect(self._list_from_top)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.counts = label(role="heading", wrap=False)
        self.table = self._make_table()
        self.marks = MarkBar(desk, self.table.selected)
        self.marks.add_command(tr("List similar answers"), "S", self._list_similar)
        self._offer_sorting()
        self.marks.marking.connect(self._note_following)
        self.marks.marked.connect(self._move_on)
        self.why = WhyStrip(desk, most_lines=4)
        self.tuning = tuning
        self.show_tuning = button(tr("Threshold"))
        self.show_tuning.setCheckable(True)
        self.show_tuning.setChecked(True)
        self.show_tuning.toggled.connect(self._share_room)

        tools = row(self.filter, self.search, None, self.counts, self.show_tuning)
        answers = column(self.header, tools, self.table, self.why, self.marks, gap=6)
        answers.setStretchFactor(self.table, 1)
        self.setLayout(layout := row(answers, self.tuning))
        layout.setStretch(0, 1)
        self.setFocusProxy(self.table)
        desk.previewed.connect(self._follow_threshold)
        desk.revisited.connect(self._revisit)

    def _make_table(self) -> AnswerTable:
        table = AnswerTable(self.desk, [each for each in Column if each != Column.QUESTION])
        header = table.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(Column.CHANCE, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self._list_from_top)
        table.selectionModel().selectionChanged.connect(self._explain)
        return table

    def _offer_sorting(self) -> None:
        """The keyboard cannot click a header."""
        menu = self.marks.menu.addMenu(tr("Sort by"))
        for by in (Column.MARK, Column.ANSWER, Column.COUNT, Column.CHANCE, Column.STATUS):
            menu.addAction(
                self.table.answers.headerData(by, Qt.Orientation.Horizontal), partial(self._sort, by)
            )

    def _sort(self, by: Column) -> None:
        header, order = self.table.horizontalHeader(), Qt.SortOrder
        reverses = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (by, order.AscendingOrder)
        header.setSortIndicator(by, order.DescendingOrder if reverses else order.AscendingOrder)
        self.table.setFocus()

    def refresh(self) -> None:
        question = self.desk.question
        self.header.show_question(question)
        self.table.set_column_shown(Column.STUDENTS, not self.desk.hide_names)
        self.table.set_column_shown(Column.FILE_MARK, self.desk.exam.ignore_marks)
        # A mark changes the other answers' chances, but the rows stay put under the teacher's hands.
        if self._listed_for != (question, question.basis, question.threshold):
            question_id, answer = self._selected
            self._list_from_top()
            if question_id == question.id:
                self._select(answer)
        self.table.redraw()
        self._follow_threshold()
        self._explain()

    def hideEvent(self, event: QHideEvent) -> None:
        self._listed_for = None
        self.table.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_roomy != (is_roomy := self.window().width() >= _ROOM_FOR_BOTH):
            self._is_roomy = is_roomy
            self.show_tuning.setChecked(is_roomy)
        self._share_room()

    def _share_room(self) -> None:
        """In a narrow window the threshold panel leaves room only for the answers and their counts."""
        is_tuning = self.show_tuning.isChecked()
        is_squeezed = is_tuning and not self._is_roomy
        self.tuning.setVisible(is_tuning)
        for each in (self.header, self.filter, self.search, self.marks):
            each.setVisible(not is_squeezed)
        self.why.setVisible(not (is_squeezed or is_cramped(self)))

    def _current(self) -> AnswerGroup | None:
        row = self.table.currentIndex().row()
        return self.table.answers.group(row) if row >= 0 else None

    def _refilter(self) -> None:
        self._list_from_top()
        self.table.setFocus()

    def _list_from_top(self) -> None:
        header = self.table.horizontalHeader()
        by = Column(header.sortIndicatorSection()) if header.sortIndicatorSection() >= 0 else Column.CHANCE
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._list(listing.sorted_by(self.desk.question, by, descending))

    def _list_similar(self) -> None:
        if current := self._current():
            self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.DescendingOrder)
            self._list(listing.most_like(self.desk.question, current.position))

    def _list(self, order: np.ndarray) -> None:
        question, keep = self.desk.question, self._filters[self.filter.currentText()]
        positions = listing.listed(question, order, keep, self.search.text(), self.desk.hide_names)
        self.positions, self._listed_for = positions, (question, question.basis, question.threshold)
        self.table.show_rows(len(positions), lambda row: question.group(positions[row]))
        self._explain()

    def _select(self, answer: str) -> bool:
        """Whether it is listed."""
        listed = [each for each in self.desk.question.positions_of(answer) if each in self.positions]
        if listed:
            self.table.go_to(self.positions.index(listed[0]))
        return bool(listed)

    def _revisit(self, answer: str) -> None:
        """The next key is meant for the answer that was undone, so no filter may hide it."""
        if self.can_refresh() and not self._select(answer):
            self.filter.setCurrentIndex(0)
            self.search.clear()
            self._list_from_top()
            self._select(answer)

    def _note_following(self) -> None:
        self._marked_among = self.positions
        if rows := self.table.selected_rows():
            following = self.table.answers.group(min(rows[-1] + 1, len(self.positions) - 1))
            self._following = following.question, following.answer

    def _move_on(self) -> None:
        if not self.can_refresh():  # a new alternative: the question is being graded again
            self._selected = self._following
        elif self.positions is self._marked_among:
            self.table.advance()
        else:
            self._select(self._following[1])

    def _follow_threshold(self) -> None:
        self.table.redraw_marks()
        self.counts.setText(counts_text(self.desk.question.tally()))

    def _explain(self) -> None:
        self.marks.refresh()
        count, current = len(self.table.selected_rows()), self._current()
        self._selected = (current.question, current.answer) if current else ("", "")
        if count > 1:
            self.why.text.setPlainText(
                tr("{count} answers are selected. One key marks them all.", count=count)
            )
        elif current:
            self.why.explain(current)
        else:
            self.why.text.setPlainText(tr("No answer matches the filter or the search."))
