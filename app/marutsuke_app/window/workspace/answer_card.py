"""One answer, large, with the suggested mark and the reasons for it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from marutsuke.exam import AnswerGroup
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import Card, column, holder, is_cramped, label, row
from marutsuke_app.window.workspace import marks
from marutsuke_app.window.workspace.why import RichText, answer_html, reasons, reasons_html

_MARK_SIZE = 48
_LONG = 160


class AnswerCard(Card):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.students, self.answer = label(role="muted"), RichText()
        self.source, self.picture = label(role="muted"), label()
        self.verdict, self.chance = label(role="heading"), label(role="muted")
        self.picture.setMinimumHeight(_MARK_SIZE)
        for each in (self.source, self.picture, self.verdict, self.chance):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        suggestion = holder(column(self.source, self.picture, self.verdict, self.chance, None, gap=2))
        suggestion.setFixedWidth(self.fontMetrics().horizontalAdvance("あ") * 11)
        self.fill(layout := row(suggestion, column(self.students, self.answer, gap=0), gap=12))
        layout.setContentsMargins(8, 12, 16, 6)
        layout.setStretch(1, 1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A long answer scrolls. The marking keys go on to the page."""
        self.answer.verticalScrollBar().keyPressEvent(event)

    def show_answer(self, group: AnswerGroup) -> None:
        exam = self._desk.exam
        why = exam.explain(group)
        self.students.setText(
            marks.students_text(exam.question(group.question), group.position, self._desk.hide_names)
        )
        text = group.answer if group.answer.strip() else tr("(no answer)")
        extra_size = 3 if len(text) >= _LONG or is_cramped(self) else 8
        large = answer_html(text, why.shared_spans, self.font().pointSize() + extra_size)
        self.answer.setHtml(large + reasons_html(reasons(group, why)))
        sources = {"teacher": tr("Your mark"), "rule": tr("By rule"), "model": tr("The AI suggests")}
        self.source.setText(sources[group.decided_by])
        self.picture.setPixmap(marks.mark_picture(group.verdict, _MARK_SIZE, marks.is_firm(group)))
        for each in (self.picture, self.chance):
            each.setVisible(not is_cramped(self))
        self.verdict.setText(marks.verdict_text(group))
        self.chance.setText(f"{tr('Chance of ○')} {marks.chance_text(group.probability)}")
        self.setAccessibleName(f"{group.answer} {self.source.text()} {self.verdict.text()}")
