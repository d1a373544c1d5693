"""Every way that answers come in: files, pasted cells, the sample, a saved grading, a late spreadsheet."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QWidget

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke_app.window import dialogs, recent
from marutsuke_app.window.desk import Desk, Notice
from marutsuke_app.window.preferences import last_folder, set_preference
from marutsuke_app.window.recent import SUFFIX, Recent
from marutsuke_resources import SAMPLES

if TYPE_CHECKING:
    from marutsuke.exam import Exam
    from marutsuke.exam.merge import MergeSummary
    from marutsuke.sheets import Reading, Sources

SAMPLE = (SAMPLES / "sample-test.csv").resolve()
_SPREADSHEETS = "*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt"
Given = list[Path] | str  # files, or pasted cells


class Opener:
    def __init__(self, desk: Desk, window: QWidget) -> None:
        self._desk, self._window = desk, window

    def choose(self) -> None:
        self.open(self._choose_files(tr("Open answers"), f"{_SPREADSHEETS} *{SUFFIX}"))

    def choose_late(self) -> None:
        if paths := self._choose_files(tr("Add late or corrected answers"), _SPREADSHEETS):
            self._merge(paths)

    def open_sample(self) -> None:
        self.open([SAMPLE])

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        if "\n" in text.strip():
            self.offer(text)
        else:
            self._desk.failed.emit(tr("Copy the cells in Excel first, with their header row, then paste."))

    def offer(self, given: Given) -> None:
        """Dropped or pasted answers may belong to the test that is open."""
        if self._desk.is_open and not _holds_a_grading(given):
            question = tr("A test is already open. What are these answers?")
            choices = [tr("A different test"), tr("Late or corrected answers to this test")]
            choice = dialogs.ask(self._window, question, choices)
            if choice == 1:
                self._merge(given)
            if choice != 0:
                return
        if isinstance(given, str):
            self._begin(given, tr("Pasted answers"))
        else:
            self.open(given)

    def open(self, paths: list[Path]) -> None:
        paths = sorted(path.resolve() for path in paths)
        if not paths or self._desk.task:
            return
        if paths[0].parent not in (SAMPLE.parent, recent.recovery_folder()):
            set_preference("folder", str(paths[0].parent))
        names = [str(path) for path in paths]
        kept = [entry for entry in recent.recent_tests() if entry.grading]
        if _holds_a_grading(paths) and len(paths) > 1:
            self._desk.failed.emit(
                tr("A saved grading holds its own answers, key and marks. Open it by itself.")
            )
        elif _holds_a_grading(paths):
            self.resume(next((e for e in kept if e.grading == names[0]), Recent(paths[0].stem, names[0])))
        elif earlier := next((e for e in kept if e.sources == names and Path(e.grading).is_file()), None):
            self._continue_or_begin(earlier, paths)
        else:
            self._begin(paths, _title_of(paths))

    def _continue_or_begin(self, earlier: Recent, paths: list[Path]) -> None:
        lines = [tr("You have already begun grading {title}.", title=earlier.title)]
        if has_changed := earlier.sources_have_changed():
            lines.append(
                tr(
                    "The file has changed since. Continuing takes in the changes. "
                    "If it is now another test, start afresh."
                )
            )
        choice = dialogs.ask(self._window, "\n".join(lines), [tr("Continue grading"), tr("Start afresh")])
        if choice == 0:
            self.resume(earlier, with_changes=has_changed)
        elif choice == 1:
            self._begin(paths, _title_of(paths))

    def resume(self, entry: Recent, with_changes: bool = False) -> None:
        desk, paths = self._desk, [Path(source) for source in entry.sources]

        def reopen() -> Exam:
            from marutsuke.exam import Exam

            exam = Exam.open(entry.grading, desk.scorer)
            for question in exam.questions:
                if question.is_graded:
                    _ = question.key, question.outcome  # derived here, not on the window's thread
            return exam

        def carry_on(exam: Exam | None) -> None:
            if exam:
                desk.take(exam, entry)
            if with_changes:
                self._merge(paths)

        if not entry.grading:
            self.open(paths)
        elif desk.entry and desk.entry.grading == entry.grading:
            carry_on(None)
        else:
            desk.run(tr("Opening…"), reopen, carry_on)

    def remap(self) -> None:
        def reread(reading: Reading, _: bool) -> None:
            self._desk.run(
                tr("Reading…"), lambda: self._desk.exam.reread(reading), lambda _: self._tell(reading.notes)
            )

        self._read([Path(path) for path in self._desk.exam.reading.paths], reread, lambda _: True)

    def can_remap(self) -> bool:
        """Pasted cells have no file to read again."""
        return self._desk.is_ready and all(table.path for table in self._desk.exam.reading.tables)

    def resolve_submissions(self) -> None:
        from marutsuke_app.window.reading import SubmissionsDialog

        if not self._desk.exam.repeated_submissions():
            self._desk.noticed.emit(Notice(tr("No student submitted more than once.")))
            return
        dialog = SubmissionsDialog(self._desk.exam, self._window)
        dialog.exec()
        dialog.deleteLater()
        self._desk.refresh()

    def _choose_files(self, title: str, patterns: str) -> list[Path]:
        kinds = f"{tr('Answers')} ({patterns});;{tr('All files')} (*)"
        return dialogs.choose_files(self._window, title, last_folder(), kinds)

    def _read(
        self, given: Given, use: Callable[[Reading, bool], None], needs_asking: Callable[[Reading], bool]
    ) -> None:
        """`use` gets the reading, and whether the teacher had a hand in it."""

        def settle(found: tuple[Sources, Reading | None]) -> None:
            from marutsuke_app.window.reading import ReadingDialog

            sources, reading = found
            if reading and not needs_asking(reading):
                use(reading, False)
                return
            dialog = ReadingDialog(sources, self._window)
            if dialog.exec():
                use(dialog.reading, True)
            dialog.deleteLater()

        self._desk.run(tr("Reading…"), lambda: _try_reading(given), settle, can_abandon=True)

    def _begin(self, given: Given, title: str) -> None:
        desk, sources = self._desk, [] if isinstance(given, str) else [str(path) for path in given]

        def create(reading: Reading, by_hand: bool, path: Path | None = None) -> None:
            place = path or recent.new_recovery_file(title)
            desk.run(
                tr("Opening…"), lambda: _saved_exam(reading, desk, place), partial(start, reading, by_hand)
            )

        def start(reading: Reading, by_hand: bool, exam: Exam | MarutsukeError) -> None:
            if isinstance(exam, MarutsukeError):
                desk.failed.emit(str(exam))
                if elsewhere := choose_grading_file(self._window, title):
                    create(reading, by_hand, elsewhere)
                return
            entry = Recent(title, str(exam.path), sources)
            entry.note_sources()
            desk.take(exam, entry, as_in_files=bool(sources) and not by_hand)
            compared = tr(
                "Every answer in the file already has a mark, so those marks are only compared with the "
                "AI's. To count them as your own, turn off “Only compare with the file's marks”."
            )
            sample = tr("In this sample, four students are already marked. Try “2  Check the doubts” next.")
            remarks = {compared: exam.ignore_marks, sample: given == [SAMPLE]}
            notes = [text for text, applies in remarks.items() if applies] + reading.notes
            self._tell(notes, says_what_was_read=not by_hand and given != [SAMPLE])

        self._read(given, create, _lacks_a_key)

    def _merge(self, given: Given) -> None:
        desk = self._desk

        def merge(reading: Reading, _: bool) -> None:
            desk.run(tr("Reading…"), lambda: desk.exam.merge(reading), partial(report, reading))

        def report(reading: Reading, summary: MergeSummary) -> None:
            if desk.entry and set(desk.entry.sources) <= set(reading.paths):
                desk.entry.note_sources()
                recent.remember(desk.entry)
            counts = tr(
                "Answers added: {added}. Corrected: {changed}. Unchanged answers keep their marks.",
                added=summary.added,
                changed=summary.changed,
            )
            self._tell([counts, *reading.notes])

        self._read(given, merge, lambda _: False)  # late answers need no key of their own

    def _tell(self, notes: list[str], says_what_was_read: bool = False) -> None:
        from marutsuke_app.window.reading import describe_size

        if says_what_was_read:
            notes = [describe_size(self._desk.exam.reading), *notes]
        if self._desk.exam.repeated_submissions():
            text = "\n".join([tr("Some students submitted more than once."), *notes])
            self._desk.noticed.emit(Notice(text, tr("Choose which counts…"), self.resolve_submissions))
        elif says_what_was_read and self.can_remap():
            self._desk.noticed.emit(Notice("\n".join(notes), tr("Check how the file was read…"), self.remap))
        elif notes:
            self._desk.noticed.emit(Notice("\n".join(notes)))


def choose_grading_file(window: QWidget, title: str) -> Path | None:
    kinds = {SUFFIX: tr("Marutsuke grading")}
    return dialogs.choose_destination(window, tr("Save the grading"), last_folder() / title, kinds)


def _title_of(paths: list[Path]) -> str:
    if len(paths) > 1:
        return tr("{first} and {count} more", first=paths[0].stem, count=len(paths) - 1)
    return tr("Sample test") if paths == [SAMPLE] else paths[0].stem


def _lacks_a_key(reading: Reading) -> bool:
    from marutsuke.exam.findings import lacks_key

    return any(map(lacks_key, reading.questions))


def _holds_a_grading(given: Given) -> bool:
    return not isinstance(given, str) and any(path.suffix.lower() == SUFFIX for path in given)


def _try_reading(given: Given) -> tuple[Sources, Reading | None]:
    """No reading where the layout is unclear: the teacher is asked."""
    from marutsuke.sheets import Mapping, Sources, assemble

    sources = Sources.from_pasted(given) if isinstance(given, str) else Sources.from_files(given)
    try:
        return sources, assemble(sources, Mapping.remembered())
    except MarutsukeError:
        if not sources.grids:
            raise
        return sources, None


def _saved_exam(reading: Reading, desk: Desk, path: Path) -> Exam | MarutsukeError:
    """No exam opens without a file to save its marks to."""
    from marutsuke.exam import Exam

    exam = Exam.from_reading(reading, desk.scorer, ignore_marks=_is_fully_marked(reading))
    try:
        exam.save(path)
    except MarutsukeError as error:
        return error
    return exam


def _is_fully_marked(reading: Reading) -> bool:
    """The marks in one of our own exports are the teacher's work so far, however many there are."""
    marks = [answer.mark for answer in reading.answers if answer.answer.strip() and not answer.absent]
    return bool(marks) and all(marks) and all(table.layout != "graded" for table in reading.tables)
