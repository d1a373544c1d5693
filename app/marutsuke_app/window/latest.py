"""Work that is redone whenever the user changes something, and may be too slow for the UI thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QObject, QTimer

_MOMENT_SECONDS = 0.03


class Latest(QObject):
    """Runs work on another thread, and hands only the newest outcome to `show`, on the UI thread."""

    def __init__(self, show: Callable[[Any], None], parent: QObject) -> None:
        super().__init__(parent)
        self._show = show
        self._thread = ThreadPoolExecutor(1)
        self._future: Future[Any] | None = None
        self._timer = QTimer(self, interval=int(_MOMENT_SECONDS * 1000))
        self._timer.timeout.connect(lambda: self._deliver(0))

    @property
    def is_busy(self) -> bool:
        return self._future is not None

    def start(self, work: Callable[[], Any]) -> None:
        if self._future:
            self._future.cancel()
        self._future = self._thread.submit(work)
        self._timer.start()
        self._deliver(_MOMENT_SECONDS)  # a class's worth is done by then, and shows with no flicker

    def finish(self) -> None:
        self._deliver(None)

    def _deliver(self, patience: float | None) -> None:
        if self._future and wait([self._future], patience).done:
            future, self._future = self._future, None
            self._timer.stop()
            self._show(future.result())
