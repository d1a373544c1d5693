"""The questions that the window asks: which file, and which of a few choices."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def show_error(parent: QWidget | None, message: str) -> None:
    box = _message_box(parent, message, QMessageBox.Icon.Warning)
    box.exec()
    box.deleteLater()


def ask(parent: QWidget, question: str, choices: list[str]) -> int | None:
    """The position of the choice made, or None for Cancel. The first is the default."""
    box = _message_box(parent, question, QMessageBox.Icon.Question)
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.AcceptRole) for choice in choices]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next((position for position, each in enumerate(buttons) if each is box.clickedButton()), None)


def choose_files(parent: QWidget, title: str, folder: Path, kinds: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, str(folder), kinds)[0]]


def choose_destination(parent: QWidget, title: str, stem: Path, kinds: dict[str, str]) -> Path | None:
    """`kinds` names each extension. The dialog adds it, so that it asks about the file really replaced."""
    extensions = {f"{name} (*{extension})": extension for extension, name in kinds.items()}
    dialog = QFileDialog(parent, title, str(stem.parent), ";;".join(extensions))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(stem.name + next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(extensions[chosen]))
    accepted = dialog.exec()
    dialog.deleteLater()
    return Path(dialog.selectedFiles()[0]) if accepted else None


def _message_box(parent: QWidget | None, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "Marutsuke", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box
