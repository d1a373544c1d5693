"""The main window: the welcome page or the workspace, under the menus."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QLibraryInfo, QSize, Qt, QTimer, QTranslator
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFontMetrics, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from marutsuke.language import LANGUAGE_VARIABLE, language, set_language, tr
from marutsuke_app.window import dialogs
from marutsuke_app.window.background import import_libraries
from marutsuke_app.window.desk import Desk, Notice
from marutsuke_app.window.menus import Menus
from marutsuke_app.window.opening import Opener
from marutsuke_app.window.preferences import Name, preference, set_preference
from marutsuke_app.window.saving import Saver
from marutsuke_app.window.status import NoticeBar, StatusBar
from marutsuke_app.window.theme import apply_theme, colours, colours_for
from marutsuke_app.window.welcome import Welcome
from marutsuke_app.window.widgets import Stack, column, files_in, holder, scrolling

if TYPE_CHECKING:
    from marutsuke_app.window.training_window import TrainingWindow
    from marutsuke_app.window.workspace.workspace import Workspace

_USUAL_SIZE = QSize(1366, 800)
_RETRY_MS = 1000
# Not translated: whoever needs it cannot see Japanese.
_NO_FONT = "No Japanese font was found. Install one, such as fonts-noto-cjk, and restart Marutsuke."


class MainWindow(QMainWindow):
    workspace: Workspace  # while a test is open

    def __init__(self) -> None:
        super().__init__()
        if preference("language") and LANGUAGE_VARIABLE not in os.environ:
            set_language(preference("language"))
        self.desk = Desk(self)
        self.opener, self.saver = Opener(self.desk, self), Saver(self.desk, self)
        self.training: TrainingWindow | None = None
        self._focus_before_task: QWidget | None = None
        self._qt_translator = QTranslator(self)
        self.setAcceptDrops(True)
        self.desk.opened.connect(self._show_page)
        self.desk.activity_changed.connect(self._follow_activity)
        self.desk.failed.connect(self._show_error)
        QApplication.styleHints().colorSchemeChanged.connect(
            self._follow_system_colours, Qt.ConnectionType.QueuedConnection
        )
        self._build()
        if not self.restoreGeometry(QByteArray.fromHex(preference("geometry").encode())):
            room = self.screen().availableSize()
            self.resize(_USUAL_SIZE.boundedTo(room))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def start(self, paths: list[Path]) -> None:
        """The slow part of starting, once the window has been drawn."""

        def begin() -> None:
            if not QFontMetrics(self.font()).inFontUcs4(ord("答")):
                self.desk.noticed.emit(Notice(_NO_FONT))
            self.desk.warm_up()
            self.opener.open(paths)

        QTimer.singleShot(30, self, begin)

    def prefer(self, name: Name, value: str) -> None:
        set_preference(name, value)
        if name == "language":
            set_language(value)
        QTimer.singleShot(0, self, self._build)  # the menu that asked is still in use

    def show_training(self) -> None:
        def show(_: None) -> None:
            from marutsuke_app.window.training_window import TrainingWindow

            self.training = self.training or TrainingWindow(self.desk, self)
            self.training.offer_exam()
            self.training.show()
            self.training.activateWindow()

        self.desk.run(tr("Opening…"), import_libraries, show)

    def _build(self) -> None:
        """Made afresh for each language and theme."""
        step = self.workspace.steps.currentIndex() if self.desk.is_open else 0
        apply_theme(cast(QApplication, QApplication.instance()), preference("theme"))
        QApplication.removeTranslator(self._qt_translator)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if language() == "ja" and self._qt_translator.load("qtbase_ja", folder):
            QApplication.installTranslator(self._qt_translator)
        self.setMenuBar(Menus(self))
        self._status = StatusBar(self.desk)
        self.setStatusBar(self._status)
        self._status.refresh()
        self.notice = NoticeBar(self.desk)
        self._pages = Stack()
        area = scrolling(self._pages)
        layout = column(self.notice, area, gap=4)
        layout.setContentsMargins(10, 4, 10, 2)
        layout.setStretchFactor(area, 1)
        self._central = holder(layout)
        self.setCentralWidget(self._central)
        self._show_page()
        if step:
            self.workspace.steps.setCurrentIndex(step)

    def _follow_system_colours(self) -> None:
        """It may change by itself at dusk. Rebuilding loses the teacher's place, so it waits for a break."""
        if QApplication.activeWindow() or QApplication.activeModalWidget() or self.desk.task:
            QTimer.singleShot(_RETRY_MS, self, self._follow_system_colours)
        elif colours_for(preference("theme")) != colours():
            self._build()

    def _show_page(self) -> None:
        page: QWidget
        if self.desk.is_open:
            from marutsuke_app.window.workspace.workspace import Workspace

            page = self.workspace = Workspace(self.desk, self.saver)
            self.workspace.steps.currentChanged.connect(self.notice.hide)
        else:
            vars(self).pop("workspace", None)  # it would keep the closed test in memory
            page = Welcome(self.desk, self.opener, self.saver)
        if self._pages.current:
            self._pages.current.deleteLater()  # later, since one of its own buttons may have led here
        self._focus_before_task = None
        self._pages.turn_to(self._pages.add(page))
        page.setFocus()
        self._follow_activity()

    def _follow_activity(self) -> None:
        entry = self.desk.entry
        self.setWindowTitle(f"{entry.title} - Marutsuke" if entry else "Marutsuke")
        central, is_free = self._central, not self.desk.task
        if central.isEnabled() == is_free:
            return
        if not is_free:
            self._focus_before_task = self.focusWidget()
        central.setEnabled(is_free)
        if is_free and self._focus_before_task:
            self._focus_before_task.setFocus()

    def _show_error(self, message: str) -> None:
        dialogs.show_error(QApplication.activeModalWidget() or self, message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._status.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.notice.hide()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files_in(event.mimeData()) and not self.desk.task:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = files_in(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete the file
        event.accept()
        # The file manager stays frozen until this returns, and opening may ask a question.
        QTimer.singleShot(0, self, lambda: self.opener.offer(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        # An export that failed after the window had gone would pass for a success.
        if self.desk.put_off(self.close) or (self.training and not self.training.page.may_close()):
            event.ignore()
            return
        set_preference("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        self.hide()
        self.desk.shut_down()
        event.accept()
