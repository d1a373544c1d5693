"""The Help menu's two pages."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from marutsuke.language import tr
from marutsuke_app.window.recent import recovery_folder
from marutsuke_app.window.widgets import Part, column, holder, label, scrolling


def step_titles() -> list[str]:
    return [tr("1  Overview"), tr("2  Check the doubts"), tr("3  Confirm the rest"), tr("4  Results")]


def show_help(parent: QWidget) -> None:
    steps = (
        tr("See every answer with the AI's mark, and change any. A dotted mark is not confirmed yet."),
        tr("Mark the answers that the AI is least sure of. It learns from each mark."),
        tr("Read the rest a page at a time, and flip only the wrong ones."),
        tr("See the totals and the hard questions, then export."),
    )
    keys = (
        ("O / X", tr("Correct / incorrect")),
        ("P, 0–9", tr("Partial, or exactly that many points")),
        ("H", tr("Hold for later")),
        ("Enter", tr("Confirm the mark shown")),
        ("A", tr("Accept as an alternative answer")),
        ("C", tr("Comment for the students")),
        ("S", tr("List similar answers")),
        ("Delete", tr("Take my mark back")),
        ("Backspace, Ctrl+Z", tr("Undo")),
        ("Ctrl+Y", tr("Redo")),
        ("Ctrl+F", tr("Search")),
        ("Ctrl+↓ / Ctrl+↑", tr("Next / previous question")),
    )
    _show(
        parent,
        tr("How to grade, and the keys"),
        _table(list(zip(step_titles(), steps, strict=True))),
        label(tr("The keys work with Japanese input on."), "muted"),
        _table(list(keys)),
    )


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    _show(
        parent,
        tr("About Marutsuke"),
        label(f"Marutsuke {version('marutsuke')}", "title"),
        label(tr("Grading happens on this computer. Nothing is sent anywhere.")),
        label(tr("Gradings that you have not saved elsewhere are in {folder}.", folder=recovery_folder())),
        label(tr("The program is under Apache-2.0 and its model under CC BY-SA 4.0. It uses Qt (LGPL-3.0).")),
    )


def _table(rows: list[tuple[str, str]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setColumnStretch(1, 1)
    grid.setHorizontalSpacing(20)
    for line, (term, meaning) in enumerate(rows):
        grid.addWidget(label(term, "heading", wrap=False), line, 0)
        grid.addWidget(label(meaning), line, 1)
    return grid


def _show(parent: QWidget, title: str, *parts: Part) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    content = holder(column(*parts, None, gap=14))
    area = scrolling(content)
    area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # the arrow keys scroll it
    layout = column(area, buttons)
    layout.setContentsMargins(20, 16, 20, 16)
    dialog.setLayout(layout)
    dialog.resize(680, min(content.heightForWidth(620) + 90, parent.height()))
    area.setFocus()
    dialog.exec()
    dialog.deleteLater()
