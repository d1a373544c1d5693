"""Choosing which submission counts, for students who sent in more than one."""

from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QRadioButton,
    QTableWidget,
    QWidget,
)

from marutsuke.errors import MarutsukeError
from marutsuke.exam import Exam
from marutsuke.language import tr
from marutsuke.sheets import AnswerRecord, Role
from marutsuke_app.window.reading.cells import set_up, text_cell
from marutsuke_app.window.widgets import label


class SubmissionsDialog(QDialog):
    """Accepting it records the choices in the exam, as one step that can be undone."""

    def __init__(self, exam: Exam, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Students who submitted more than once"))
        self._exam = exam
        self._repeated = list(exam.repeated_submissions().items())
        self._choices = {
            student: exam.decisions.submissions.get(student)
            or max((not answer.absent, answer.submission) for answer in answers)[1]
            for student, answers in self._repeated
        }
        self.students = QListWidget()
        self.students.setAccessibleName(tr("Students who submitted more than once"))
        self.students.setMaximumWidth(280)
        self.students.addItems([self._title(place) for place in range(len(self._repeated))])
        self.options = QButtonGroup(self)
        self.answers = QTableWidget()
        self.answers.setAccessibleName(tr("Answers in each submission"))
        self.note = label(tr("Choose the submission that counts. The others are kept, but earn no points."))
        buttons = QDialogButtonBox()
        buttons.addButton(tr("Use these"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(tr("Decide later"), QDialogButtonBox.ButtonRole.RejectRole)

        self._option_row = QHBoxLayout()
        self._option_row.addStretch()
        layout = QGridLayout(self)
        layout.addWidget(self.note, 0, 0, 1, 2)
        layout.addWidget(self.students, 1, 0, 2, 1)
        layout.addLayout(self._option_row, 1, 1)
        layout.addWidget(self.answers, 2, 1)
        layout.addWidget(buttons, 3, 0, 1, 2)
        layout.setColumnStretch(1, 1)
        self.resize(min(980, self.screen().availableSize().width()), 460)

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.options.idClicked.connect(self._choose)
        self.students.currentRowChanged.connect(self._show_student)
        self.students.setCurrentRow(0)

    def accept(self) -> None:
        try:
            self._exam.choose_submissions(self._choices)
        except MarutsukeError as error:
            self.note.setText(f"⚠ {error}")
        else:
            super().accept()

    def _title(self, place: int) -> str:
        student, answers = self._repeated[place]
        whose = " ".join(dict.fromkeys(filter(None, (*student, answers[0].name))))
        return f"{whose} → {tr('Submission {number}', number=self._choices[student])}"

    def _show_student(self, place: int) -> None:
        student, answers = self._repeated[place]
        sent = {answer.submission: answer for answer in sorted(answers, key=lambda answer: answer.submission)}
        for button in self.options.buttons():
            self.options.removeButton(button)
            button.setParent(None)
        before: QWidget = self.students
        for number in sent:
            button = QRadioButton(tr("Submission {number}", number=number))
            self.options.addButton(button, number)
            button.setChecked(number == self._choices[student])
            self._option_row.insertWidget(self._option_row.count() - 1, button)
            self.setTabOrder(before, button)
            before = button

        titles = [f"{tr('Submission {number}', number=n)}\n{self._time(sent[n])}".strip() for n in sent]
        set_up(self.answers, [(tr("Question"), 20), *((title, None) for title in titles)], wrap=True)
        by_question: dict[str, dict[int, str]] = {}
        for answer in answers:
            by_question.setdefault(answer.question, {})[answer.submission] = answer.answer
        self.answers.setRowCount(len(by_question))
        for row, (question, texts) in enumerate(by_question.items()):
            differs = len(set(texts.values())) > 1
            title = tr("{question} (differs)", question=question) if differs else question
            for column, text in enumerate((title, *(texts.get(number, "") for number in sent))):
                item = text_cell(text)
                font = item.font()
                font.setBold(differs)
                item.setFont(font)
                self.answers.setItem(row, column, item)

    def _time(self, answer: AnswerRecord) -> str:
        table = self._exam.reading.tables[answer.source[0]]
        return table.rows[answer.source[1]][table.roles.index(Role.TIME)] if Role.TIME in table.roles else ""

    def _choose(self, number: int) -> None:
        place = self.students.currentRow()
        self._choices[self._repeated[place][0]] = number
        self.students.item(place).setText(self._title(place))
