"""Starting the program: the Qt application, and what happens to an error that nothing caught."""

import gc
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from marutsuke.errors import MarutsukeError
from marutsuke.folders import user_folder
from marutsuke.language import tr
from marutsuke_app.window.dialogs import show_error
from marutsuke_app.window.main_window import MainWindow
from marutsuke_resources import ICONS

# Each call into Qt hands the interpreter to a busy worker. At Python's default of 5 ms a repaint would crawl.
_SWITCH_SECONDS = 0.0002
_COLLECT_MS = 1000
_MOST_NEW_OBJECTS = 100_000  # more would take over 20 ms to pass over


class _Application(QApplication):
    def event(self, event: QEvent) -> bool:
        # macOS sends a double-clicked file as an event, not as an argument.
        if isinstance(event, QFileOpenEvent):
            for window in self.topLevelWidgets():
                if isinstance(window, MainWindow):
                    window.opener.open([Path(event.file())])
        return super().event(event)


def run_application(paths: list[Path]) -> int:
    sys.setswitchinterval(_SWITCH_SECONDS)
    sys.excepthook = report_unexpected
    application = cast(QApplication, QApplication.instance() or _Application(sys.argv[:1]))
    _collect_garbage_unseen(application)
    QApplication.setApplicationName("Marutsuke")
    QApplication.setWindowIcon(QIcon(str(ICONS / "marutsuke.svg")))
    window = MainWindow()
    window.show()
    window.start(paths)
    return application.exec()


def _collect_garbage_unseen(application: QApplication) -> None:
    """A collection stops every thread, for 0.2 s in a large test, so a long one waits for a break.

    All of them run on this thread, the only one that may destroy a widget.
    """

    def collect_new() -> None:
        if gc.get_count()[0] > _MOST_NEW_OBJECTS:
            gc.freeze()
            gc.unfreeze()  # which leaves them among the old, unexamined
        gc.collect(0)

    def collect_all(state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            gc.collect()

    gc.disable()
    timer = QTimer(application, interval=_COLLECT_MS)
    timer.timeout.connect(collect_new)
    timer.start()
    application.applicationStateChanged.connect(collect_all)


def report_unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if issubclass(kind, KeyboardInterrupt):
        QApplication.exit(1)
        return
    if isinstance(error, MarutsukeError):
        show_error(QApplication.activeWindow(), str(error))
        return
    log = user_folder() / "errors.log"
    # The error's own message could quote a pupil's answer, so only its kind and place are kept.
    with suppress(OSError), log.open("a", encoding="utf-8") as file:
        file.writelines([f"{datetime.now():%Y-%m-%d %H:%M} {kind.__name__}\n", *traceback.format_tb(trace)])
    message = tr(
        "Something unexpected went wrong. The marks shown so far are saved. If it happens again, "
        "restart Marutsuke. The details are in {log}.",
        log=log,
    )
    show_error(QApplication.activeWindow(), message)
