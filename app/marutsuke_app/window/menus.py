"""The menu bar. Each command says when it can be used."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from marutsuke.language import language, tr
from marutsuke_app.window import help_pages, recent
from marutsuke_app.window.preferences import Name, preference
from marutsuke_app.window.widgets import shorten

if TYPE_CHECKING:
    from marutsuke_app.window.main_window import MainWindow

Condition = Callable[[], bool]


class Menus(QMenuBar):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._desk = window, window.desk
        self._conditions: dict[QAction, Condition] = {}
        self._add_file_menu()
        self._add_grading_menu()
        self._add_view_menu()
        menu = self.addMenu(tr("&Help"))
        self._add(menu, tr("How to grade, and the keys"), partial(help_pages.show_help, window), "F1")
        self._add(menu, tr("About Marutsuke"), partial(help_pages.show_about, window))
        self._desk.activity_changed.connect(self._refresh)
        self._refresh()

    def _add_file_menu(self) -> None:
        opener, saver = self._window.opener, self._window.saver
        menu = self.addMenu(tr("&File"))
        self._add(menu, tr("Open…"), opener.choose, "Ctrl+O")
        self._recent = menu.addMenu(tr("Recent tests"))
        self._recent.aboutToShow.connect(self._list_recent)
        self._add(menu, tr("Paste copied cells"), opener.paste, "Ctrl+V")
        self._add(menu, tr("Try the sample test"), opener.open_sample)
        self._add(menu, tr("Make an empty template…"), saver.write_template)
        menu.addSeparator()
        self._add(menu, tr("Add late or corrected answers…"), opener.choose_late, when=self._is_ready)
        self._add(menu, tr("Check how the file was read…"), opener.remap, when=opener.can_remap)
        self._add(menu, tr("Second submissions…"), opener.resolve_submissions, when=self._is_ready)
        menu.addSeparator()
        self._add(menu, tr("Export the results…"), saver.export, "Ctrl+E", self._is_graded)
        self._add(menu, tr("Write students' slips (PDF)…"), saver.write_slips, "Ctrl+P", self._is_graded)
        self._add(menu, tr("Save the key for the next class…"), saver.write_key, when=self._is_ready)
        self._add(menu, tr("Save the grading as…"), saver.save_as, "Ctrl+S", self._is_ready)
        menu.addSeparator()
        self._add(menu, tr("Close this test"), self._desk.close, "Ctrl+W", self._is_ready)
        self._add(menu, tr("Quit"), self._window.close, "Ctrl+Q")

    def _add_grading_menu(self) -> None:
        desk, window = self._desk, self._window
        menu = self.addMenu(tr("&Grading"))
        self._add(menu, tr("Undo"), desk.undo, "Ctrl+Z", lambda: desk.is_ready and desk.exam.can_undo)
        self._add(
            menu, tr("Redo"), desk.redo, "Ctrl+Y; Ctrl+Shift+Z", lambda: desk.is_ready and desk.exam.can_redo
        )
        menu.addSeparator()
        self._add(menu, tr("Next question"), partial(desk.step_question, 1), "Ctrl+Down", self._is_ready)
        self._add(menu, tr("Previous question"), partial(desk.step_question, -1), "Ctrl+Up", self._is_ready)
        self._add(menu, tr("Edit the key…"), lambda: window.workspace.edit_key(), "Ctrl+K", self._is_ready)
        menu.addSeparator()
        self._add(menu, tr("Spot check…"), lambda: window.workspace.spot_check(), when=self._is_graded)
        self._add(
            menu, tr("Check consistency…"), lambda: window.workspace.check_consistency(), when=self._is_graded
        )
        menu.addSeparator()
        self._add(menu, tr("Train or choose the model…"), window.show_training)

    def _add_view_menu(self) -> None:
        menu = self.addMenu(tr("&View"))
        for step, title in enumerate(help_pages.step_titles()):
            self._add(menu, title, partial(self._show_step, step), f"Ctrl+{step + 1}", self._is_ready)
        menu.addSeparator()
        hide = self._add(
            menu, tr("Hide names"), lambda: self._desk.set_hide_names(hide.isChecked()), "Ctrl+Shift+H"
        )
        hide.setCheckable(True)
        hide.setChecked(self._desk.hide_names)
        themes = {"": tr("Same as the system"), "light": tr("Light"), "dark": tr("Dark")}
        self._add_choices(menu.addMenu(tr("Colours")), "theme", themes, preference("theme"))
        languages = {"ja": "日本語", "en": "English"}
        self._add_choices(menu.addMenu("言語 / Language"), "language", languages, language())

    def _add(
        self,
        menu: QMenu,
        text: str,
        slot: Callable[[], object],
        keys: str = "",
        when: Condition | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
        action.triggered.connect(lambda: slot())
        self._conditions[action] = when or (lambda: not self._desk.task)
        return action

    def _add_choices(self, menu: QMenu, name: Name, choices: dict[str, str], chosen: str) -> None:
        group = QActionGroup(menu)
        for value, text in choices.items():
            action = group.addAction(self._add(menu, text, partial(self._window.prefer, name, value)))
            action.setCheckable(True)
            action.setChecked(value == chosen)

    def _list_recent(self) -> None:
        self._recent.clear()
        for entry in recent.recent_tests():
            action = self._recent.addAction(shorten(entry.title, 50).replace("&", "&&"))
            action.triggered.connect(lambda _=False, entry=entry: self._window.opener.resume(entry))

    def _show_step(self, step: int) -> None:
        self._window.workspace.steps.setCurrentIndex(step)

    def _is_ready(self) -> bool:
        return self._desk.is_ready

    def _is_graded(self) -> bool:
        return self._desk.is_graded

    def _refresh(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(condition())
