"""What the window remembers between runs."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import QSettings, QStandardPaths

from marutsuke.folders import user_folder

Name = Literal["language", "theme", "hide_names", "model", "folder", "geometry", "recent"]


def preference(name: Name) -> str:
    return str(_settings().value(name, ""))


def set_preference(name: Name, value: str) -> None:
    settings = _settings()
    settings.setValue(name, value)
    settings.sync()


def last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next((Path(f) for f in (preference("folder"), documents) if f and Path(f).is_dir()), Path.home())


def _settings() -> QSettings:
    return QSettings(str(user_folder() / "window.ini"), QSettings.Format.IniFormat)
