"""Work on another thread, whose results arrive on the window's."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, Qt, QTimer, Signal

# None of these uses Qt. All but the first would otherwise load later, on the window's thread.
_LIBRARIES = (
    "marutsuke.exam",
    "marutsuke.exam.report_sheets",
    "numpy.random",
    "numpy.ma",
    "fugashi",
    "pydoc",
    "multiprocessing.connection",
)
_PAGES = ("pyqtgraph", "marutsuke_app.window.reading", "marutsuke_app.window.workspace.workspace")
_CLASSES_A_TURN = 50
_importing = threading.Lock()


def import_libraries() -> None:
    """They take longer to import than the window may take to appear, so the first job does it."""
    with _importing:
        for name in _LIBRARIES:
            import_module(name)


def import_pages() -> Iterator[None]:
    """On the window's thread: PySide can crash if another one defines a Qt class while events are handled."""
    for module in (QtCore, QtGui, QtWidgets):
        for count, name in enumerate(dir(module)):
            getattr(module, name)  # each is made on first use, and pyqtgraph uses them all at once
            if count % _CLASSES_A_TURN == 0:
                yield
    for name in _PAGES:
        import_module(name)
        yield


class Turns(QTimer):
    """For work that only the window's thread can do: at each yield, keys and painting get a turn."""

    def __init__(self, parent: QObject, steps: Iterator[None]) -> None:
        super().__init__(parent)
        self._steps = steps
        self.timeout.connect(self._advance)
        self.start(0)

    def _advance(self) -> None:
        if next(self._steps, self) is self:
            self.stop()


class Job(QObject):
    """Hands each item of `steps()` to `on_step`, then calls `on_end` with the error that ended it, if any."""

    _arrived = Signal(object)

    def __init__(
        self,
        parent: QObject,
        steps: Callable[[], Iterable[Any]],
        on_step: Callable[[Any], object],
        on_end: Callable[[Exception | None], object],
    ) -> None:
        super().__init__(parent)
        self._cancelled = False
        self._calls: deque[Callable[[], object] | None] = deque()
        # One call to each turn of the event loop, so that keys and painting get theirs in between.
        self._turn = QTimer(self, singleShot=True)
        self._turn.timeout.connect(self._deliver)
        self._arrived.connect(self._queue, Qt.ConnectionType.QueuedConnection)
        # Not a QThread: on macOS its stack is too small for NumPy.
        self._thread = threading.Thread(target=self._run, args=(steps, on_step, on_end), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """Nothing more is delivered. The thread stops after its current step."""
        self._cancelled = True

    def wait(self, seconds: float | None = None) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self, steps: Callable[[], Iterable[Any]], on_step: Callable, on_end: Callable) -> None:
        failure = None
        try:
            import_libraries()
            for step in steps():
                if self._cancelled:
                    break
                self._arrived.emit(partial(on_step, step))
        except Exception as error:
            failure = error
        self._arrived.emit(partial(on_end, failure))
        self._arrived.emit(None)

    def _queue(self, call: Callable[[], object] | None) -> None:
        self._calls.append(call)
        self._turn.start()

    def _deliver(self) -> None:
        call = self._calls.popleft()
        if self._calls:
            self._turn.start()
        if call is None:
            self._thread.join()
            self.deleteLater()
        elif not self._cancelled:
            call()
