"""The tests graded lately, and the recovery folder that holds those with no place of their own."""

import json
import time
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path

from marutsuke.folders import user_folder
from marutsuke_app.window.preferences import preference, set_preference

SUFFIX = ".marutsuke"
_MOST_REMEMBERED = 50


@dataclass
class Recent:
    title: str
    grading: str  # the .marutsuke file; empty where nothing was marked, so that none was kept
    sources: list[str] = field(default_factory=list)
    stamps: list[str] = field(default_factory=list)  # of the sources, when they were last read
    used_at: float = field(default_factory=time.time)
    left_open: bool = False

    @property
    def is_in_recovery(self) -> bool:
        return bool(self.grading) and Path(self.grading).parent == recovery_folder()

    def note_sources(self) -> None:
        self.stamps = self._current_stamps()

    def sources_have_changed(self) -> bool:
        return self.stamps != self._current_stamps()

    def _current_stamps(self) -> list[str]:
        found = [path.stat() for path in map(Path, self.sources) if path.is_file()]
        return [f"{facts.st_size} {facts.st_mtime_ns}" for facts in found]


def recovery_folder() -> Path:
    return user_folder("recovery").resolve()


def new_recovery_file(title: str) -> Path:
    return recovery_folder() / f"{title[:40]}-{uuid.uuid4().hex[:8]}{SUFFIX}"


def recent_tests() -> list[Recent]:
    """Latest first. The recovery folder is read too, so losing the list loses no grading."""
    listed = _listed()
    known = {entry.grading for entry in listed}
    found = [
        Recent(path.stem.rpartition("-")[0] or path.stem, str(path), used_at=path.stat().st_mtime)
        for path in recovery_folder().glob(f"*{SUFFIX}")
        if str(path) not in known
    ]
    return sorted(listed + found, key=lambda entry: -entry.used_at)


def remember(entry: Recent) -> None:
    entry.used_at = time.time()
    _write([entry, *(other for other in _listed() if not _supersedes(entry, other))])


def forget(entry: Recent) -> None:
    _write([other for other in _listed() if (other.grading, other.sources) != (entry.grading, entry.sources)])


def _supersedes(entry: Recent, other: Recent) -> bool:
    return other.grading == entry.grading if other.grading else other.sources == entry.sources


def _listed() -> list[Recent]:
    try:
        return [Recent(**fields) for fields in json.loads(preference("recent"))]
    except (ValueError, TypeError):
        return []


def _write(entries: list[Recent]) -> None:
    set_preference("recent", json.dumps([asdict(entry) for entry in entries[:_MOST_REMEMBERED]]))
