"""The open exam and the question in view. Every change passes through here, and the views hear of it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke_app.window import recent
from marutsuke_app.window.background import Job, Turns, import_pages
from marutsuke_app.window.preferences import preference, set_preference

if TYPE_CHECKING:
    from marutsuke.exam import Exam, Question
    from marutsuke.exam.findings import Findings, Progress
    from marutsuke.exam.ledger import Touched
    from marutsuke.grading.scorer import Scorer

_MOMENT_SECONDS = 0.03


class Notice(NamedTuple):
    text: str
    action: str = ""
    act: Callable[[], object] | None = None
    ends_with_a_change: bool = False  # after which it would no longer be true


class Desk(QObject):
    opened = Signal()  # another exam, or none
    changed = Signal()
    edited = Signal()  # by the teacher, unlike a question that has just been graded
    previewed = Signal()  # only the threshold has moved
    revisited = Signal(str)  # an undo or redo touched this answer of the question in view
    activity_changed = Signal()
    noticed = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.entry: recent.Recent | None = None
        self.question_id = ""
        self.hide_names = bool(preference("hide_names"))
        self.task = ""  # what a worker is doing to the exam; meanwhile nothing else may touch it
        self.grading_progress: float | None = None
        self._exam: Exam | None = None
        self._as_in_files = False
        self._scorer: Scorer | None = None
        self._making_scorer = threading.Lock()
        self._abandonable: Job | None = None
        self._after_task: Callable[[], object] | None = None
        self._grading: Job | None = None
        self._being_graded: set[Question] = set()
        self._held_back: list[Findings] = []

    # What is open

    @property
    def is_open(self) -> bool:
        return self._exam is not None

    @property
    def is_ready(self) -> bool:
        return self.is_open and not self.task

    @property
    def is_graded(self) -> bool:
        return self.is_ready and self.exam.is_graded

    @property
    def exam(self) -> Exam:
        assert self._exam is not None
        return self._exam

    @property
    def question(self) -> Question:
        return self.exam.question(self.question_id)

    def take(self, exam: Exam, entry: recent.Recent, as_in_files: bool = False) -> None:
        """`as_in_files` where opening its spreadsheets again would give just the same."""
        self._put_away()
        self._as_in_files = as_in_files
        self._exam, self.entry, self.question_id = exam, entry, exam.questions[0].id
        entry.left_open = True
        recent.remember(entry)
        self.opened.emit()
        self.refresh()

    def close(self) -> None:
        self._put_away()
        self.opened.emit()
        self.activity_changed.emit()

    def shut_down(self) -> None:
        """The file is released first, since grading may take seconds to stop."""
        self._put_away()
        for turns in self.findChildren(Turns):
            turns.stop()
        for job in self.findChildren(Job):
            job.cancel()
            job.wait()

    def _put_away(self) -> None:
        self._stop_grading()
        exam, entry = self._exam, self.entry
        self._exam, self.entry, self._being_graded, self._held_back = None, None, set(), []
        if exam is None or entry is None:
            return
        exam.close()
        recent.forget(entry)
        entry.left_open = False
        # A copy of the pupils' answers is kept only while it holds something that their files do not.
        if entry.is_in_recovery and self._as_in_files and not (exam.can_undo or exam.can_redo):
            with suppress(OSError):
                Path(entry.grading).unlink()
            entry.grading = ""
        recent.remember(entry)

    # Changing it

    def change(self, operation: Callable[[Exam], object]) -> bool:
        """Make a quick change. It is on disk before any view shows it."""
        if not self.is_ready:
            return False
        try:
            operation(self.exam)
        except MarutsukeError as error:
            self.refresh()
            self.failed.emit(str(error))
            return False
        self.edited.emit()
        self.refresh()
        return True

    def refresh(self) -> None:
        if self.is_ready:
            questions = self.exam.questions
            if all(question.id != self.question_id for question in questions):
                self.question_id = questions[0].id
            if any(not (q.is_graded or q in self._being_graded) for q in questions):
                self.start_grading()
            self.changed.emit()
        self.activity_changed.emit()

    def preview_threshold(self, value: float, question_id: str | None) -> None:
        self.exam.preview_threshold(value, question_id)
        self.previewed.emit()

    def undo(self) -> None:
        """Marks show that they were undone. Anything else is said, or one key too many would go unnoticed."""
        touched = self._replay(self.exam.undo)
        unseen = {
            "readings": tr("the answers added or read again"),
            "keys": tr("the change to the key"),
            "thresholds": tr("the change of threshold"),
            "ignore_marks": tr("the choice of how to use the file's marks"),
            "submissions": tr("the choice of submissions"),
        }
        if touched and touched.table in unseen:
            text = tr("Undone: {what}.", what=unseen[touched.table])
            self.noticed.emit(Notice(text, tr("Redo"), self.redo, ends_with_a_change=True))

    def redo(self) -> None:
        self._replay(self.exam.redo)

    def _replay(self, step: Callable[[], Touched | None]) -> Touched | None:
        places: list[Touched | None] = []
        touched = places[0] if self.change(lambda _: places.append(step())) else None
        if touched and touched.question:
            self.choose_question(touched.question)
            if touched.answer is not None:
                self.revisited.emit(touched.answer)
        return touched

    def choose_question(self, question_id: str) -> None:
        if question_id != self.question_id:
            self.question_id = question_id
            self.refresh()

    def step_question(self, step: int) -> None:
        ids = [question.id for question in self.exam.questions]
        self.choose_question(ids[(ids.index(self.question_id) + step) % len(ids)])

    def next_question_with(self, has_work: Callable[[Question], object]) -> Question | None:
        """The first such question after the one in view, going round."""
        questions = self.exam.questions
        at = questions.index(self.question)
        return next((q for q in questions[at + 1 :] + questions[:at] if q.is_graded and has_work(q)), None)

    def set_hide_names(self, hide: bool) -> None:
        self.hide_names = hide
        set_preference("hide_names", "yes" if hide else "")
        self.refresh()

    # Slow work

    def run(
        self,
        task: str,
        work: Callable[[], Any],
        then: Callable[[Any], object] = lambda _: None,
        *,
        can_abandon: bool = False,
    ) -> None:
        """Do `work` on another thread while the views wait, then hand its result to `then`."""
        if self.task:
            return
        results: list[Any] = []

        def finish(error: Exception | None) -> None:
            waiting, self._after_task = self._after_task, None
            self._end_task()
            if error:
                self._report(error)
            else:
                then(results.pop())
                if waiting:
                    waiting()

        self.task = task
        job = Job(self, lambda: [work()], results.append, finish)
        self._abandonable = job if can_abandon else None
        if not job.wait(_MOMENT_SECONDS):  # quicker work ends before the window is greyed out
            self.activity_changed.emit()

    def put_off(self, action: Callable[[], object]) -> bool:
        """Whether a task must end first. If it succeeds, `action` follows; if not, its error is shown."""
        must_wait = bool(self.task) and not self._abandonable
        if must_wait:
            self._after_task = action
        return must_wait

    @property
    def can_cancel(self) -> bool:
        return (self._abandonable if self.task else self._grading) is not None

    def cancel(self) -> None:
        if self._abandonable:
            self._abandonable.cancel()
            self._end_task()
        else:
            self._stop_grading()
            self.refresh()

    def _end_task(self) -> None:
        self.task, self._abandonable = "", None
        while self._held_back:
            self.exam.accept(self._held_back.pop())
        self.refresh()

    def _report(self, error: Exception) -> None:
        if not isinstance(error, MarutsukeError):
            raise error
        self.failed.emit(str(error))

    # Grading

    @property
    def scorer(self) -> Scorer:
        from marutsuke.grading.scorer import Scorer

        with self._making_scorer:  # the warm-up and the first file both ask, each on its own thread
            self._scorer = self._scorer or Scorer(preference("model") or None)
        return self._scorer

    def warm_up(self) -> None:
        """Load the model while the teacher is still looking for the file. Grading reports any fault in it."""
        if (folder := preference("model")) and not Path(folder).is_dir():
            set_preference("model", "")
            gone = tr("The model in {folder} is gone, so the bundled model is used.", folder=folder)
            self.noticed.emit(Notice(gone))

        def load_model() -> list[object]:
            from marutsuke.japanese import words

            return [self.scorer.load(), words("答")]

        def load_pages_and_model() -> Iterator[None]:
            yield from import_pages()
            Job(self, load_model, lambda _: None, lambda _: None)

        # Every job begins by importing the libraries, which the pages need.
        Job(self, list, lambda _: None, lambda _: Turns(self, load_pages_and_model()))

    def use_model(self, folder: Path | None) -> None:
        def load() -> Scorer:
            from marutsuke.grading.scorer import Scorer

            if self._exam:
                self._exam.use_model(folder)
            scorer = self._exam.scorer if self._exam else Scorer(folder)
            scorer.load()
            return scorer

        def keep(scorer: Scorer) -> None:
            self._scorer = scorer
            set_preference("model", str(folder or ""))
            self.noticed.emit(Notice(tr("The model has been changed. Your own marks stay as they are.")))

        if not self.task:
            self._stop_grading()  # what it still finds would be the old model's
            self.run(tr("Loading the model…"), load, keep)

    def start_grading(self) -> None:
        self._stop_grading()
        self._being_graded = {question for question in self.exam.questions if not question.is_graded}
        steps = self.exam.grading_job(first=self.question_id)
        self._grading = Job(self, lambda: steps, self._take_progress, self._end_grading)
        self.grading_progress = 0.0
        self.activity_changed.emit()

    def _take_progress(self, progress: Progress) -> None:
        self.grading_progress = progress.fraction
        if progress.finished and self.task:
            self._held_back.append(progress.finished)
        elif progress.finished:
            self.exam.accept(progress.finished)
            self.changed.emit()
        self.activity_changed.emit()

    def _end_grading(self, error: Exception | None) -> None:
        self._stop_grading()
        self.activity_changed.emit()
        if error:
            self._report(error)

    def _stop_grading(self) -> None:
        if self._grading:
            self._grading.cancel()
        self._grading = self.grading_progress = None
