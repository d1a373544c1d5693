"""Retake the pictures in docs/images from the sample test: python docs/screenshots.py"""

import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from marutsuke.language import set_language
from marutsuke_app.window.main_window import MainWindow
from marutsuke_app.window.preferences import set_preference
from marutsuke_app.window.workspace.workspace import CONFIRM, OVERVIEW, RESULTS, REVIEW

IMAGES = Path(__file__).parent / "images"
SIZE = (1366, 700)
PICTURES = {
    "window": (OVERVIEW, "問7"),
    "review": (REVIEW, "問3"),
    "confirm": (CONFIRM, "問2"),
    "results": (RESULTS, "問1"),
}


def settle(window: MainWindow) -> None:
    quiet_turns = 0
    while quiet_turns < 50:
        QApplication.processEvents()
        time.sleep(0.01)
        quiet_turns = 0 if window.desk.task or window.desk.grading_progress is not None else quiet_turns + 1


def take_pictures(language: str, ending: str) -> None:
    set_language(language)
    set_preference("theme", "light")
    window = MainWindow()
    window.showNormal()
    window.resize(*SIZE)
    window.opener.open_sample()
    settle(window)
    window.notice.hide()
    for name, (step, question) in PICTURES.items():
        window.desk.choose_question(question)
        window.workspace.steps.setCurrentIndex(step)
        settle(window)
        window.grab().save(str(IMAGES / f"{name}{ending}.png"), quality=0)  # the tightest compression
    window.close()


if __name__ == "__main__":
    if sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    font = application.font()
    font.setStyleStrategy(font.StyleStrategy.NoSubpixelAntialias)  # its coloured fringes show when scaled
    application.setFont(font)
    with tempfile.TemporaryDirectory() as home:
        os.environ["MARUTSUKE_HOME"] = home
        take_pictures("ja", "")
        take_pictures("en", ".en")
