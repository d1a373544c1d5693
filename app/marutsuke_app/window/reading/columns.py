"""A sheet's columns, each with what it is read as."""

from functools import partial
from itertools import islice

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QTableWidget

from marutsuke.language import tr
from marutsuke.sheets.columns import RESULT_ROLES, Role, heading
from marutsuke.sheets.grid import column_letter
from marutsuke.sheets.headers import question_part
from marutsuke.sheets.outline import Outline
from marutsuke_app.window.reading.cells import set_up, text_cell
from marutsuke_app.window.widgets import without_wheel

_FIRST = (Role.ANSWER, Role.KEY, Role.QUESTION, Role.STUDENT, Role.NAME, Role.CLASS, Role.MARK)
_OFFERED = tuple(dict.fromkeys((Role.OTHER, *_FIRST, *(role for role in Role if role not in RESULT_ROLES))))
_ROLE_COLUMN = 3
_SAMPLE_ROWS = 30


class ColumnTable(QTableWidget):
    role_chosen = Signal(int, str)

    def __init__(self) -> None:
        super().__init__()
        set_up(
            self, [(tr("Column"), 7), (tr("Header"), None), (tr("First cells"), None), (tr("Read as"), 22)]
        )
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Tab goes from one choice to the next
        self.setAccessibleName(tr("Columns"))

    def show_outline(self, outline: Outline) -> None:
        self.setRowCount(len(outline.header))
        sample = [row for _, row in islice(outline.body(), _SAMPLE_ROWS)]
        for index, (header, role) in enumerate(zip(outline.header, outline.roles, strict=True)):
            cells = dict.fromkeys(row[index] for row in sample if row[index].strip())
            # A form repeats the whole question in the headers of its score and feedback.
            part = question_part(header) if role is Role.OTHER else None
            title = f"└ {part[2]}" if part else header
            for column, text in enumerate((column_letter(index), title, " ｜ ".join(islice(cells, 4)))):
                item = text_cell(text)
                if role is Role.OTHER:
                    item.setForeground(self.palette().placeholderText())
                self.setItem(index, column, item)
            box = self.choice(index)
            box.setAccessibleName(header or column_letter(index))
            box.show_role(role)

    def choice(self, index: int) -> "_RoleBox":
        """The same box lasts from one reading to the next, so that the keyboard's focus stays on it."""
        box = self.cellWidget(index, _ROLE_COLUMN)
        if not isinstance(box, _RoleBox):
            box = _RoleBox()
            box.activated.connect(partial(self._announce, index))
            self.setCellWidget(index, _ROLE_COLUMN, box)
        return box

    def _announce(self, index: int, _place: int) -> None:
        self.role_chosen.emit(index, self.choice(index).currentData())


class _RoleBox(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        without_wheel(self)
        self.setMaxVisibleItems(len(_OFFERED))
        for role in _OFFERED:
            self.addItem(tr("(not graded)") if role is Role.OTHER else heading(role), role.value)

    def show_role(self, role: Role) -> None:
        if self.findData(role.value) < 0:
            self.addItem(heading(role), role.value)
        self.setCurrentIndex(self.findData(role.value))
