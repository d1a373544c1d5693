"""The saved grading: one SQLite file, locked while it is open, written before any change is shown."""

import json
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from marutsuke.errors import MarutsukeError
from marutsuke.exam import codec
from marutsuke.exam.decisions import WHOLE_EXAM, Decisions, Edit
from marutsuke.exam.findings import Findings
from marutsuke.exam.question import Learned, Question
from marutsuke.folders import new_draft
from marutsuke.language import tr

SUFFIX = ".marutsuke"
FORMAT_VERSION = 1
_APPLICATION_ID = 0x4D52544B  # "MRTK"
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE decisions (kind TEXT, name TEXT, value BLOB NOT NULL, PRIMARY KEY (kind, name));
CREATE TABLE findings (question TEXT PRIMARY KEY, facts TEXT NOT NULL, arrays BLOB NOT NULL);
CREATE TABLE learned (question TEXT PRIMARY KEY, arrays BLOB NOT NULL);
"""
_MALFORMED = (ValueError, KeyError, IndexError, TypeError, AttributeError, EOFError, zipfile.BadZipFile)


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._require_file()
        with _plain_errors(path):
            self._connection = _lock(self.path)
        try:
            with _plain_errors(path):
                self._check_format()
        except MarutsukeError:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path, decisions: Decisions, questions: Iterable[Question]) -> Self:
        """Write beside `path`, then move into place: a failure leaves any old file whole."""
        if path.suffix.lower() != SUFFIX:
            raise MarutsukeError(tr("A saved grading's name must end in {suffix}.", suffix=SUFFIX))
        with _plain_errors(path):
            draft_path = new_draft(path.parent)
            try:
                with closing(_lock(draft_path)) as draft:
                    draft.executescript(_SCHEMA)
                    with draft:
                        _write_edits(draft, decisions.as_edits())
                        _write_findings(draft, questions)
                _release_for_replacing(path)
                draft_path.replace(path)
            finally:
                draft_path.unlink(missing_ok=True)
        return cls(path)

    def is_at(self, path: Path) -> bool:
        return path.exists() and self.path.exists() and path.samefile(self.path)

    def read_decisions(self) -> Decisions:
        decisions = Decisions()
        with _plain_errors(self.path):
            try:
                for table, name, value in self._connection.execute("SELECT kind, name, value FROM decisions"):
                    decisions.apply(Edit(table, tuple(json.loads(name)), codec.decode_decision(table, value)))
            except _MALFORMED as error:
                raise _damaged(self.path) from error
        if WHOLE_EXAM not in decisions.readings or WHOLE_EXAM not in decisions.ignore_marks:
            raise _damaged(self.path)
        return decisions

    def read_findings(self) -> Iterator[tuple[Findings, Learned | None]]:
        """Damaged scores are left out: they can be computed again, and must not block the marks."""
        query = (
            "SELECT facts, findings.arrays, learned.arrays FROM findings LEFT JOIN learned USING (question)"
        )
        with suppress(sqlite3.DatabaseError):
            for facts, arrays, learned in self._connection.execute(query):
                try:
                    found = (
                        codec.decode_findings(facts, arrays),
                        codec.decode_learned(learned) if learned else None,
                    )
                except _MALFORMED:
                    continue
                yield found

    def write(self, edits: list[Edit]) -> None:
        """All on disk when this returns, or none and an error."""
        self._require_file()  # outside Windows, writing to a deleted file succeeds
        with _plain_errors(self.path), self._connection:
            _write_edits(self._connection, edits)

    def keep_findings(self, questions: Iterable[Question]) -> None:
        # Scores can be computed again, so failing to keep them must not stop the grading.
        with suppress(sqlite3.OperationalError), self._connection:
            _write_findings(self._connection, questions)

    def keep_learned(self, questions: Iterable[Question]) -> None:
        rows = [
            (json.dumps(q.id), codec.encode_learned(q.learned)) for q in questions if q.learned and q.marks
        ]
        with suppress(sqlite3.OperationalError), self._connection:
            self._connection.executemany("REPLACE INTO learned VALUES (?, ?)", rows)

    def close(self) -> None:
        self._connection.close()

    def _require_file(self) -> None:
        if not self.path.is_file():
            message = tr("{file} was not found. It may have been moved or deleted.", file=self.path)
            raise MarutsukeError(message)

    def _check_format(self) -> None:
        if self._connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise _damaged(self.path)
        if self._connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            message = tr(
                "{file} was saved by a newer Marutsuke. Update Marutsuke to open it.", file=self.path.name
            )
            raise MarutsukeError(message)


def delete_grading(path: Path) -> None:
    """Unless a window has it open."""
    with _plain_errors(path):
        _release_for_replacing(path)
        path.unlink(missing_ok=True)


def _lock(path: Path) -> sqlite3.Connection:
    """Connect, and hold SQLite's exclusive lock until closed. The system frees it if the process dies."""
    # A worker thread may open the file and hand it over; two threads never use it at once.
    connection = sqlite3.connect(path, timeout=0.2, check_same_thread=False)
    try:
        connection.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA temp_store = MEMORY; PRAGMA trusted_schema = OFF; BEGIN EXCLUSIVE; COMMIT;"
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _release_for_replacing(path: Path) -> None:
    """Refuse if another window has the file. Clear any journal, or it would be replayed into the new one."""
    if path.exists():
        try:
            _lock(path).close()
        except sqlite3.DatabaseError as error:
            if _code(error) == sqlite3.SQLITE_BUSY:
                raise
    path.with_name(path.name + "-journal").unlink(missing_ok=True)


def _write_edits(connection: sqlite3.Connection, edits: list[Edit]) -> None:
    for table, name, value in edits:
        place = table, json.dumps(name)
        if value is None:
            connection.execute("DELETE FROM decisions WHERE kind = ? AND name = ?", place)
        else:
            connection.execute(
                "REPLACE INTO decisions VALUES (?, ?, ?)", (*place, codec.encode_decision(value))
            )


def _write_findings(connection: sqlite3.Connection, questions: Iterable[Question]) -> None:
    for question in questions:
        assert question.findings is not None
        name = json.dumps(question.id)
        connection.execute("DELETE FROM learned WHERE question = ?", (name,))
        connection.execute(
            "REPLACE INTO findings VALUES (?, ?, ?)", (name, *codec.encode_findings(question.findings))
        )


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is the primary result code


def _damaged(path: Path) -> MarutsukeError:
    return MarutsukeError(
        tr("{file} is damaged or is not a saved grading. Open a backup, or the spreadsheet.", file=path.name)
    )


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        if _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            message = tr("{file} is open in another Marutsuke window. Close it there first.", file=path.name)
        elif _code(error) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            raise _damaged(path) from error
        else:
            message = tr(
                "{file} cannot be written, so the last change was not made. The disk may be full, read-only "
                "or unplugged. Free some space, or save to another folder.",
                file=path,
            )
        raise MarutsukeError(message) from error
