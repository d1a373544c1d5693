"""Whether there is a screen, and drawing without one."""

import os
import sys
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PySide6.QtCore import QCoreApplication


def has_display() -> bool:
    """Qt aborts the process when it cannot reach a screen, so ask before starting it."""
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, variables))


@cache
def drawing_application() -> "QCoreApplication":
    """The application that Qt's fonts need, for writing an image or a PDF with or without a screen."""
    from PySide6.QtWidgets import QApplication

    # Qt's offscreen platform finds the system's fonts only on Linux.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    return QApplication.instance() or QApplication(["marutsuke", *platform])
