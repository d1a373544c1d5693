"""The preview: how each column was read, and the questions and students that came of it."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from marutsuke import sheets
from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets import Mapping, Reading, Role, Sources
from marutsuke.sheets.columns import REPEATABLE_ROLES
from marutsuke.sheets.layouts import outline_of
from marutsuke.sheets.mapping import NO_HEADER
from marutsuke.sheets.outline import Layout, Outline
from marutsuke.sheets.plan import make_plan
from marutsuke_app.window.latest import Latest
from marutsuke_app.window.reading.columns import ColumnTable
from marutsuke_app.window.reading.keys import KeyTable, commonest_answers
from marutsuke_app.window.widgets import column, holder, label, row


def describe_size(reading: Reading) -> str:
    return tr(
        "Students: {students:,}. Questions: {questions:,}. Answers: {answers:,}.",
        students=len({(answer.class_name, answer.student) for answer in reading.answers}),
        questions=len(reading.questions),
        answers=len(reading.answers),
    )


@dataclass
class _Attempt:
    sources: Sources
    outlines: list[Outline]  # the key file's come last
    reading: Reading | None = None
    problem: str = ""
    size: str = ""
    commonest: dict[str, str] = field(default_factory=dict)


def _attempt(sources: Sources, mapping: Mapping, key: Path | None) -> _Attempt:
    outlines: list[Outline] = []
    try:
        sources = sources.with_key(key) if key else sources
        plan = make_plan(sources, mapping)
        outlines = plan.outlines + plan.key_outlines
        reading = sheets.assemble(sources, mapping, plan)
    except MarutsukeError as error:
        with suppress(MarutsukeError):
            outlines = outlines or [outline_of(grid, mapping) for grid in sources.grids + sources.key_grids]
        return _Attempt(sources, outlines, problem=str(error))
    return _Attempt(sources, outlines, reading, "", describe_size(reading), commonest_answers(reading))


class ReadingDialog(QDialog):
    """Once accepted, `reading` is the test as it was shown, with any model answers typed in."""

    reading: Reading

    def __init__(self, sources: Sources, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("How the file was read"))
        self._mapping = Mapping.remembered()
        self._known_before = deepcopy(self._mapping.known)
        self._shown = _Attempt(sources, [])
        self._work = Latest(self._show, self)

        self.sheet_choice = QComboBox(minimumContentsLength=16)
        self.sheet_choice.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.sheet_used = QCheckBox(tr("Grade this sheet"))
        self.header_row = QSpinBox(minimum=NO_HEADER, maximum=9999)
        self.header_row.setKeyboardTracking(False)
        self.header_row.setSpecialValueText(tr("none"))
        self.layout_note = label(role="muted")
        self.columns = ColumnTable()
        self.key_file = QPushButton(tr("Open a key file…"), autoDefault=False)
        self.keys = KeyTable()
        self.status = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.status.setAccessibleName(tr("What was read"))
        self.buttons = QDialogButtonBox()
        self.start = self.buttons.addButton(tr("Start grading"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.forget = self.buttons.addButton(tr("Read automatically"), QDialogButtonBox.ButtonRole.ResetRole)
        self._arrange()

        self.sheet_choice.activated.connect(self._show_sheet)
        self.sheet_used.clicked.connect(self._use_sheet)
        self.header_row.valueChanged.connect(self._choose_header_row)
        self.columns.role_chosen.connect(self._choose_role)
        self.key_file.clicked.connect(self._ask_for_key)
        self.keys.edited.connect(self._show_status)
        self.forget.clicked.connect(self._forget)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._read()

    def use_key(self, path: Path) -> None:
        self._read(path)

    def accept(self) -> None:
        self.status.setFocus()  # commits a model answer that is still being typed
        self._work.finish()
        if self._shown.reading is None:
            return
        questions = list(map(self.keys.as_typed, self._shown.reading.questions))
        self.reading = replace(self._shown.reading, questions=questions)
        if self._mapping.header_row:
            for outline in self._shown.outlines:
                self._mapping.known.setdefault(outline.signature, {})
        if self._mapping.known != self._known_before:
            with suppress(MarutsukeError):  # a full disk must not keep the teacher from grading
                self._mapping.remember()
        super().accept()

    def _arrange(self) -> None:
        self.sheet_choice.setAccessibleName(tr("Sheet"))
        self.header_row.setAccessibleName(tr("Header row"))
        sheet = row(self.sheet_choice, label(tr("Header row"), wrap=False), self.header_row, self.sheet_used)
        sheet.setStretch(0, 1)
        key = row(label(tr("Questions and model answers"), "heading", wrap=False), None, self.key_file)
        panes = QSplitter(childrenCollapsible=False, handleWidth=12)
        panes.addWidget(holder(column(sheet, self.layout_note, self.columns)))
        panes.addWidget(holder(column(key, self.keys)))
        panes.setSizes([560, 540])
        self.status.setFixedHeight(self.fontMetrics().lineSpacing() * 4)
        whole = QVBoxLayout(self)
        whole.addWidget(panes, 1)
        whole.addWidget(self.status)
        whole.addWidget(self.buttons)
        room = self.screen().availableSize() * 0.9
        self.resize(min(1180, room.width()), min(660, room.height()))

    def _read(self, key: Path | None = None) -> None:
        self._work.start(partial(_attempt, self._shown.sources, deepcopy(self._mapping), key))
        self._show_status()

    def _show(self, attempt: _Attempt) -> None:
        place = self.sheet_choice.currentIndex()
        if place < 0:
            place = next((at for at, outline in enumerate(attempt.outlines) if outline.used), 0)
        self._shown = attempt
        self.sheet_choice.clear()
        self.sheet_choice.addItems([outline.grid.where() for outline in attempt.outlines])
        self.sheet_choice.setCurrentIndex(min(place, len(attempt.outlines) - 1))
        self._show_sheet()
        self.keys.show_questions(attempt.reading.questions if attempt.reading else [], attempt.commonest)
        self._show_status()

    @property
    def _outline(self) -> Outline:
        return self._shown.outlines[self.sheet_choice.currentIndex()]

    def _show_sheet(self) -> None:
        for control in (self.header_row, self.sheet_used):
            control.setEnabled(0 <= self.sheet_choice.currentIndex() < len(self._shown.sources.grids))
        if not self._shown.outlines:
            return
        outline = self._outline
        self.columns.show_outline(outline)
        self.sheet_used.setChecked(outline.used and self.sheet_used.isEnabled())
        self.sheet_used.setVisible(bool(outline.grid.sheet))
        self.header_row.blockSignals(True)
        self.header_row.setValue(outline.grid.numbers[outline.header_index])
        self.header_row.blockSignals(False)
        self.layout_note.setText(_describe(outline.layout))

    def _show_status(self) -> None:
        reading = self._shown.reading
        self.start.setEnabled(reading is not None and not self._work.is_busy)
        if self._work.is_busy or reading is None:
            self.status.setPlainText(tr("Reading…") if self._work.is_busy else f"⚠ {self._shown.problem}")
            return
        warnings = list(reading.notes)
        if missing := sum(not question.key for question in map(self.keys.as_typed, reading.questions)):
            message = tr(
                "Questions with no model answer: {count}. Type them in above, or open a key file. "
                "Until then their answers are held.",
                count=missing,
            )
            warnings.insert(0, message)
        self.status.setPlainText("\n⚠ ".join([self._shown.size, *warnings]))

    def _choose_role(self, index: int, name: str) -> None:
        role = Role(name)
        chosen = self._mapping.known.setdefault(self._outline.signature, {})
        if role not in REPEATABLE_ROLES and self._outline.layout not in (Layout.WIDE, Layout.UNKNOWN):
            chosen |= {at: Role.OTHER for at, own in chosen.items() if own is role}
        chosen[index] = role
        self._read()

    def _choose_header_row(self, number: int) -> None:
        self._drop_known(self._outline)
        self._mapping.header_row = number
        self._read()

    def _use_sheet(self, used: bool) -> None:
        outlines = self._shown.outlines[: len(self._shown.sources.grids)]
        names = {outline.grid.sheet for outline in outlines if outline.used} - {""}
        own = {self._outline.grid.sheet}
        self._mapping.sheets = tuple(names | own if used else names - own)
        self._read()

    def _forget(self) -> None:
        for outline in self._shown.outlines:
            self._drop_known(outline)
        self._mapping = Mapping(known=self._mapping.known)
        self._read()

    def _drop_known(self, outline: Outline) -> None:
        self._mapping.known.pop(outline.signature, None)

    def _ask_for_key(self) -> None:
        folder = next((str(Path(grid.path).parent) for grid in self._shown.sources.grids if grid.path), "")
        patterns = " ".join(f"*{extension}" for extension in sheets.EXTENSIONS)
        path, _ = QFileDialog.getOpenFileName(self, tr("Open a key file…"), folder, patterns)
        if path:
            self.use_key(Path(path))


def _describe(layout: Layout) -> str:
    return {
        Layout.LONG: tr("Each row is read as one answer."),
        Layout.WIDE: tr("Each row is read as one student, and each column of answers as one question."),
        Layout.GRADED: tr("This is an exported grading. Only the teacher's marks are taken from it."),
        Layout.KEY: tr("Each row is read as one question's model answer."),
        Layout.UNKNOWN: tr("Choose what each column holds, beginning with the answers."),
    }[layout]
