"""Every way that work goes out: the export, slips, the key, a template, and the grading itself."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QInputDialog, QWidget

from marutsuke.language import tr
from marutsuke_app.window import dialogs, recent
from marutsuke_app.window.desk import Desk, Notice
from marutsuke_app.window.opening import choose_grading_file
from marutsuke_app.window.preferences import last_folder, set_preference

_USUAL_QUESTIONS, _MOST_QUESTIONS = 10, 200


class Saver:
    def __init__(self, desk: Desk, window: QWidget) -> None:
        self._desk, self._window = desk, window

    def export(self) -> None:
        kinds = _spreadsheet_kinds() | {".jsonl": "JSON Lines"}
        name = tr("{title} graded", title=self._title)
        self._write(tr("Export the results"), name, kinds, self._desk.exam.export, self._doubts())

    def write_slips(self) -> None:
        from marutsuke_app.slips import write_slips

        write = partial(write_slips, self._desk.exam)
        name = tr("{title} slips", title=self._title)
        self._write(tr("Write students' slips"), name, {".pdf": "PDF"}, write, self._doubts())

    def write_key(self) -> None:
        def write(path: Path) -> None:
            from marutsuke.sheets import write_key

            exam = self._desk.exam
            write_key([question.record for question in exam.questions], path, exam.reading.paths)

        name = tr("{title} key", title=self._title)
        advice = tr("Open it together with the next class's answers.")
        self._write(tr("Save the key for the next class"), name, _spreadsheet_kinds(), write, advice)

    def write_template(self) -> None:
        def write(path: Path) -> None:
            from marutsuke.sheets import write_template

            write_template(path, count)

        title = tr("Make an empty template")
        count, accepted = QInputDialog.getInt(
            self._window, title, tr("How many questions?"), _USUAL_QUESTIONS, 1, _MOST_QUESTIONS
        )
        if accepted:
            advice = tr("Fill in the answers and the model answers, then drop it on this window.")
            self._write(title, tr("Answer template"), _spreadsheet_kinds(), write, advice)

    def save_as(self) -> None:
        desk, entry = self._desk, self._desk.entry
        path = choose_grading_file(self._window, self._title)
        if not (path and entry):
            return

        def move_entry(_: None) -> None:
            recent.forget(entry)
            if entry.is_in_recovery and entry.grading != str(desk.exam.path):
                with suppress(OSError):
                    Path(entry.grading).unlink()
            entry.title, entry.grading = path.stem, str(desk.exam.path)
            recent.remember(entry)
            desk.refresh()
            self._announce(path, tr("From now on, every mark is saved there as you make it."))

        desk.run(tr("Saving…"), lambda: desk.exam.save(path), move_entry)

    @property
    def _title(self) -> str:
        return self._desk.entry.title if self._desk.entry else ""

    def _doubts(self) -> str:
        tallies = [question.tally() for question in self._desk.exam.questions]
        count = sum(tally.total - tally.confirmed for tally in tallies)
        return tr("Marks not yet confirmed: {count}. The file shows which.", count=count) if count else ""

    def _write(
        self, title: str, name: str, kinds: dict[str, str], write: Callable[[Path], object], remark: str
    ) -> None:
        if path := dialogs.choose_destination(self._window, title, last_folder() / name, kinds):
            self._desk.run(tr("Saving…"), lambda: write(path), lambda _: self._announce(path, remark))

    def _announce(self, path: Path, remark: str) -> None:
        set_preference("folder", str(path.parent))
        folder = QUrl.fromLocalFile(path.parent)
        text = f"{tr('Saved {file}.', file=path.name)} {remark}"
        self._desk.noticed.emit(Notice(text, tr("Open the folder"), lambda: QDesktopServices.openUrl(folder)))


def _spreadsheet_kinds() -> dict[str, str]:
    return {".xlsx": tr("Excel workbook"), ".csv": "CSV"}
