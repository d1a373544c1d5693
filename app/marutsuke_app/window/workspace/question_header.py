"""The question and its model answer, above whatever is being marked."""

from PySide6.QtWidgets import QWidget

from marutsuke.exam import Question
from marutsuke.grading.rules import format_elements, suggest_conditions
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import Card, button, column, is_cramped, label, row, shorten, show_text
from marutsuke_app.window.workspace.marks import points_text

_LONGEST = 240  # the key editor shows the whole
_ONE_LINE = 44


def edit_key(desk: Desk, question: Question, parent: QWidget) -> None:
    from marutsuke_app.window.key_editor import KeyEditor

    editor = KeyEditor(question.record, parent)
    if editor.exec() and editor.record != question.record:
        desk.change(lambda exam: exam.edit_key(editor.record))
    editor.deleteLater()


class QuestionHeader(Card):
    def __init__(self, desk: Desk, editable: bool = True) -> None:
        super().__init__()
        self._question: Question | None = None
        self.title, self.facts = label(role="title", wrap=False), label(role="small")
        self.text, self.key, self.more = label(), label(role="key"), label(role="muted")
        self.edit = button(tr("Edit the key…"), lambda: edit_key(desk, desk.question, self), "link")
        top = row(self.title, self.facts, self.edit, gap=10)
        top.setStretchFactor(self.facts, 1)
        key = row(label(tr("Model answer"), "muted", wrap=False), self.key, gap=10)
        key.setStretchFactor(self.key, 1)
        self.fill(column(top, self.text, key, self.more, gap=2))
        self.edit.setVisible(editable)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Maximum)

    def show_question(self, question: Question) -> None:
        if question is self._question:
            return
        self._question, record, key = question, question.record, question.key
        self.title.setText(shorten(question.id, 16))
        facts = [key.kind.label, points_text(question.max_points), *(c.describe() for c in key.conditions)]
        self.facts.setText(shorten(" ・ ".join(facts), _LONGEST))
        is_cut = self.title.text() != question.id
        longest = _ONE_LINE if is_cramped(self) else _LONGEST
        show_text(self.text, shorten(record.text or (question.id if is_cut else ""), longest))
        self.key.setText(tr("There is no key yet.") if question.lacks_key else shorten(record.key, _LONGEST))
        more = key.warnings()
        applied = {condition.rule for condition in key.conditions}
        if stated := [
            each.describe() for each in suggest_conditions(record.text) if each.rule not in applied
        ]:
            offer = tr(
                "Stated in the question, but not checked: {conditions}. Edit the key to add it.",
                conditions=" ・ ".join(stated),
            )
            more.append(offer)
        if record.alternatives:
            more.append(tr("Also accepted: {answers}", answers=" ／ ".join(record.alternatives)))
        if key.elements:
            elements = format_elements(key.elements).replace("\n", " ／ ")
            more.append(tr("Elements: {elements}", elements=elements))
        show_text(self.more, "\n".join(shorten(line, _LONGEST) for line in more))
