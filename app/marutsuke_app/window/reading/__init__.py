"""Showing how a file was read, and letting the teacher correct it."""

from marutsuke_app.window.reading.dialog import ReadingDialog, describe_size
from marutsuke_app.window.reading.submissions import SubmissionsDialog

__all__ = ["ReadingDialog", "SubmissionsDialog", "describe_size"]
