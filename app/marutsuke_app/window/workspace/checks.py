"""The two checks before stopping: answers drawn at random, and marks that contradict each other."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from marutsuke.exam import AnswerGroup
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import Card, Part, Stack, button, column, label, row
from marutsuke_app.window.workspace.answer_card import AnswerCard
from marutsuke_app.window.workspace.answer_table import AnswerTable, Column
from marutsuke_app.window.workspace.mark_bar import MarkBar
from marutsuke_app.window.workspace.progress_card import stopping_advice
from marutsuke_app.window.workspace.question_header import QuestionHeader


class _Check(QDialog):
    marks: MarkBar

    def __init__(self, desk: Desk, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.desk = desk
        self._steps_before = desk.exam.steps_to_undo
        self.setWindowTitle(title)
        self.header = QuestionHeader(desk, editable=False)
        self.advice = label(role="heading")
        self.resize(min(860, parent.window().width()), min(540, parent.window().height()))

    def arrange(self, main: QWidget, marks: MarkBar) -> None:
        self.marks = marks
        bottom = row(marks, button(tr("Close"), self.accept))
        bottom.setStretch(0, 1)
        parts: tuple[Part, ...] = self.advice, self.header, main, bottom
        self.setLayout(layout := column(*parts))
        layout.setContentsMargins(14, 12, 14, 12)
        layout.setStretchFactor(main, 1)
        self.setFocusProxy(main)
        self.desk.changed.connect(self.refresh)
        self.finished.connect(self._leave)
        self.refresh()
        main.setFocus()

    def refresh(self) -> None:
        raise NotImplementedError

    def undo(self) -> None:
        """Only what was done here: an earlier mark would vanish unseen behind this dialog."""
        if self.desk.exam.steps_to_undo > self._steps_before:
            self.desk.undo()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo()
        elif not self.marks.press(event):
            super().keyPressEvent(event)

    def _leave(self) -> None:
        self.desk.changed.disconnect(self.refresh)
        self.deleteLater()


class SpotCheck(_Check):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(desk, parent, tr("Spot check"))
        self._left: list[AnswerGroup] = []
        self.card = AnswerCard(desk)
        self.estimate, self.conclusion = label(role="title"), label()
        for each in (self.estimate, self.conclusion):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.ending = Card(column(None, self.estimate, self.conclusion, None))
        self.ending.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.stack = Stack(self.card, self.ending)
        marks = MarkBar(desk, lambda: self._left[:1], edits_key=False, undo=self.undo)
        marks.confirm.setText(tr("Agree"))
        self.arrange(self.stack, marks)

    def refresh(self) -> None:
        if not self.desk.is_graded:  # the model has been changed
            self.reject()
            return
        exam = self.desk.exam
        self._left = exam.spot_check_left()
        self.header.setVisible(bool(self._left))
        self.stack.turn_to(self.card if self._left else self.ending)
        if self._left:
            self.advice.setText(
                tr("Mark these answers, drawn at random. Left: {count}", count=len(self._left))
            )
            self.header.show_question(exam.question(self._left[0].question))
            self.card.show_answer(self._left[0])
        else:
            wrong = [was_wrong for _, was_wrong in exam.spot_check_outcomes()]
            self.advice.setText(
                tr("You changed {wrong} of {count} marks.", wrong=sum(wrong), count=len(wrong))
            )
            for target, text in zip((self.estimate, self.conclusion), stopping_advice(exam), strict=True):
                target.setText(text)
        self.marks.refresh()


class ConsistencyCheck(_Check):
    def __init__(self, desk: Desk, parent: QWidget, pairs: list[tuple[AnswerGroup, AnswerGroup]]) -> None:
        super().__init__(desk, parent, tr("Check consistency"))
        self.advice.setText(
            tr("Each pair is nearly the same, but marked differently. Change any that should match.")
        )
        self._grouped = self._grouping()
        by_id = {question.id: question for question in desk.exam.questions}
        groups = [group for pair in pairs for group in pair]
        self.table = AnswerTable(desk, (Column.QUESTION, Column.MARK, Column.ANSWER, Column.COUNT), 2)
        self.table.show_rows(len(groups), lambda row: by_id[groups[row].question].group(groups[row].position))
        self.table.setSelectionMode(AnswerTable.SelectionMode.SingleSelection)
        marks = MarkBar(desk, self.table.selected, edits_key=False, undo=self.undo)
        marks.marked.connect(self.table.advance)
        self.arrange(self.table, marks)
        self.table.selectionModel().selectionChanged.connect(self.refresh)

    def _grouping(self) -> list[object]:
        return [question.is_graded and question.basis for question in self.desk.exam.questions]

    def refresh(self) -> None:
        if self._grouping() != self._grouped:  # the rows no longer stand for the same answers
            self.reject()
            return
        self.table.redraw()
        self.marks.refresh()
        for group in self.table.selected():
            self.header.show_question(self.desk.exam.question(group.question))
