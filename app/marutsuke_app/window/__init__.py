"""The teacher's window. It holds no grading logic: every view reads the Exam on the Desk."""

from pathlib import Path


def run(paths: list[Path]) -> int:
    """Open the window on these files, and return its exit status."""
    from marutsuke_app.window.application import run_application

    return run_application(paths)
