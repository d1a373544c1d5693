"""A short list of files that the teacher has picked."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QListWidget, QListWidgetItem, QWidget

from marutsuke.language import tr
from marutsuke_app.window import dialogs
from marutsuke_app.window.preferences import last_folder
from marutsuke_app.window.widgets import Flow, button, column

_MOST_ROWS_SHOWN = 4


class PathList(QWidget):
    changed = Signal()

    def __init__(self, title: str, extensions: Sequence[str], takes_folders: bool = False) -> None:
        super().__init__()
        self._title = title
        self._kinds = f"{title} ({' '.join(f'*{extension}' for extension in extensions)})"
        self._list = quiet_list(title)
        self.add_button = button(tr("Add files…"), self._choose_files)
        self.remove_button = button(tr("Take off the list"), self._remove)
        folders = [button(tr("Add a folder…"), self._choose_folder)] if takes_folders else []
        self.setLayout(column(self._list, Flow(self.add_button, *folders, self.remove_button)))
        self._refresh()

    def paths(self) -> list[str]:
        return [self._list.item(at).data(Qt.ItemDataRole.UserRole) for at in range(self._list.count())]

    def add(self, paths: Iterable[str | Path]) -> None:
        for path in map(Path, paths):
            if str(path) not in self.paths():
                item = QListWidgetItem(path.name, self._list)
                item.setData(Qt.ItemDataRole.UserRole, str(path))
                self._list.setCurrentItem(item)
        self._refresh()

    def _choose_files(self) -> None:
        self.add(dialogs.choose_files(self, self._title, last_folder(), self._kinds))

    def _choose_folder(self) -> None:
        self.add(filter(None, [choose_folder(self, self._title)]))

    def _remove(self) -> None:
        self._list.takeItem(self._list.currentRow())
        self._refresh()

    def _refresh(self) -> None:
        count = self._list.count()
        self._list.setFixedHeight(min(count, _MOST_ROWS_SHOWN) * self._list.sizeHintForRow(0) + 10)
        self._list.setVisible(count > 0)
        self.remove_button.setVisible(count > 0)
        self.changed.emit()


def quiet_list(name: str) -> QListWidget:
    """One row is always selected, so the selection must not be the loudest thing on the page."""
    made = QListWidget()
    made.setAccessibleName(name)
    made.setProperty("role", "card")
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setStyleSheet(
        "QListView { padding: 3px; outline: 0; } QListView::item { padding: 3px; border-radius: 4px; }"
        "QListView::item:selected { background: rgba(90, 140, 240, 20%); color: palette(text); }"
    )
    return made


def choose_folder(parent: QWidget, title: str) -> str:
    return QFileDialog.getExistingDirectory(parent, title, str(last_folder()))
