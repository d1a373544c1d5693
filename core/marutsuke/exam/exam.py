"""The Exam: what a teacher can do to a test, each a single step that can be undone."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from marutsuke import sheets
from marutsuke.errors import MarutsukeError
from marutsuke.exam import review
from marutsuke.exam.agreement import Agreement
from marutsuke.exam.decisions import DEFAULT_THRESHOLD, WHOLE_EXAM, Decisions, Edit, SpotCheck
from marutsuke.exam.explanation import Explanation, explain
from marutsuke.exam.findings import lacks_key
from marutsuke.exam.ledger import Ledger
from marutsuke.exam.merge import MergeSummary, merge_readings, rebase_key
from marutsuke.exam.question import Question
from marutsuke.exam.results import Student, as_frame, chosen_submissions, repeated_submissions, result_rows
from marutsuke.exam.store import SUFFIX, Store
from marutsuke.exam.values import MARK_VERDICTS, NO_MARK, Answer, AnswerGroup, Mark, Result
from marutsuke.grading.scorer import Scorer
from marutsuke.grading.stopping import ErrorEstimate
from marutsuke.language import tr
from marutsuke.sheets.records import AnswerRecord, QuestionRecord, Reading
from marutsuke.sheets.sources import Paths

if TYPE_CHECKING:
    import pandas as pd


def load(
    paths: Paths,
    key: str | Path | None = None,
    *,
    model: str | Path | None = None,
    ignore_marks: bool = False,
    mapping: sheets.Mapping | None = None,
) -> "Exam":
    """Open spreadsheets as one test, or reopen a saved .marutsuke grading."""
    files = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
    if not any(file.suffix.lower() == SUFFIX for file in files):
        exam = Exam.from_reading(sheets.read(files, key, mapping), ignore_marks=ignore_marks)
    elif len(files) > 1 or key or ignore_marks:
        raise MarutsukeError(tr("A saved grading holds its own answers, key and marks. Open it by itself."))
    else:
        exam = Exam.open(files[0])
    if model is not None:
        try:
            exam.use_model(model)
        except MarutsukeError:
            exam.close()
            raise
    return exam


class Exam(Ledger):
    @classmethod
    def from_reading(cls, reading: Reading, scorer: Scorer | None = None, ignore_marks: bool = False) -> Self:
        decisions = Decisions(readings={WHOLE_EXAM: reading}, ignore_marks={WHOLE_EXAM: ignore_marks})
        decisions.submissions = chosen_submissions(reading.answers)
        return cls(decisions, scorer or Scorer())

    @classmethod
    def open(cls, path: str | Path, scorer: Scorer | None = None) -> Self:
        store = Store(Path(path))
        try:
            exam = cls(store.read_decisions(), scorer or Scorer())
            exam._resume(store)
        except BaseException:
            store.close()
            raise
        return exam

    # Results

    def grade(self) -> None:
        """Judge and score whatever is not graded yet."""
        self.require_keys()
        self._finish_grading()

    def grade_in_steps(self) -> Iterator[float]:
        """Grade while yielding the share done. Stop iterating to cancel; finished questions are kept."""
        for progress in self.grading_job():
            if progress.finished:
                self.accept(progress.finished)
            yield progress.fraction

    def require_keys(self) -> None:
        if missing := [question.id for question in self.questions if question.lacks_key]:
            message = tr(
                "There is no model answer for {questions}. Add a 模範解答 column or row, or give a key file.",
                questions=", ".join(missing[:5]) + ("…" if missing[5:] else ""),
            )
            raise MarutsukeError(message)

    def rows(self) -> list[Result]:
        """One result an answer, in the order of `reading.answers`."""
        self._finish_grading()
        chosen = self.decisions.submissions
        return list(result_rows(self.reading.answers, self.questions, chosen, self.ignore_marks))

    def results(self) -> "pd.DataFrame":
        return as_frame(self.rows())

    def groups(self, question_id: str) -> list[AnswerGroup]:
        question = self._graded(question_id)
        return [question.group(position) for position in range(len(question.groups))]

    def export(self, path: str | Path) -> None:
        """Write .xlsx, .csv or .jsonl."""
        from marutsuke.exam.export import export

        export(self, Path(path))

    def agreement(self, question_id: str | None = None) -> Agreement:
        """The automatic grades against the known marks: ROC curve, confusion, thresholds."""
        return Agreement(self._scope(question_id), common_threshold=question_id is None)

    def explain(self, item: Answer) -> Explanation:
        question = self._graded(item.question)
        return explain(question, self._position(item))

    # Marks

    def mark(
        self, items: Answer | Iterable[Answer], verdict: str | None, points: float | None = None
    ) -> None:
        """Mark one answer or several, and every identical one. None takes the mark back."""
        if verdict is not None and verdict not in MARK_VERDICTS:
            raise MarutsukeError(tr("A mark must be one of: {marks}.", marks=", ".join(MARK_VERDICTS)))
        if points is not None and verdict != "partial":
            raise MarutsukeError(tr("Only a partial mark takes points."))
        edits = []
        for item in _each(items):
            most = self.question(item.question).max_points
            if points is not None and not 0 <= points <= most:
                raise MarutsukeError(tr("Points must be between 0 and {most:g}.", most=most))
            mark = Mark(verdict, None if points is None else float(points)) if verdict else NO_MARK
            edits += self._mark_edits(item, mark)
        self._commit(edits)

    def confirm(self, items: Answer | Iterable[Answer]) -> None:
        """Make the verdicts that these answers now show the teacher's own. Held ones stay held."""
        self.confirm_as_seen(self._graded(i.question).group(self._position(i)) for i in _each(items))

    def confirm_as_seen(self, seen: Iterable[AnswerGroup]) -> None:
        """Confirm the verdicts that the teacher read, though marks on other answers have moved them since."""
        edits = []
        for shown in seen:
            waits = self._graded(shown.question).waiting[self._position(shown)]
            if waits and shown.verdict != "held":
                verdict = "incorrect" if shown.verdict == "blank" else shown.verdict
                mark = Mark(verdict, shown.points if verdict == "partial" else None)
                edits += self._mark_edits(shown, mark)
        self._commit(edits)

    def comment(self, items: Answer | Iterable[Answer], text: str) -> None:
        """Leave a comment for every student who gave these answers. Empty text removes it."""
        edits = []
        for item in _each(items):
            question = self._graded(item.question)
            if text.strip() or question.comment(self._position(item)):
                edits += [Edit("comments", name, text.strip()) for name in question.names_of(item.answer)]
        self._commit(edits)

    @property
    def has_marks(self) -> bool:
        """Whether any answer is marked ○, × or △, in the file or here."""
        in_file = {answer.mark for answer in self.reading.answers if not answer.absent}
        made_here = {mark.verdict for mark in self.decisions.marks.values()}
        return not (in_file | made_here).isdisjoint(("correct", "incorrect", "partial"))

    @property
    def ignore_marks(self) -> bool:
        """Whether the file's marks are only a reference to compare with."""
        return self.decisions.ignore_marks[WHOLE_EXAM]

    def set_ignore_marks(self, ignore: bool) -> None:
        self._commit([Edit("ignore_marks", WHOLE_EXAM, ignore)])

    # Thresholds

    @property
    def threshold(self) -> float:
        """For every question that has none of its own."""
        return self.decisions.thresholds.get(WHOLE_EXAM, DEFAULT_THRESHOLD)

    def set_threshold(self, value: float | None, question_id: str | None = None) -> None:
        """For all questions or for one. None goes back to the common threshold, or to the default."""
        self._commit([self._threshold_edit(value, question_id)])

    def preview_threshold(self, value: float, question_id: str | None = None) -> None:
        """Show a threshold while it is being dragged. It lasts until the next change, and is not saved."""
        self._preview(self._threshold_edit(value, question_id))

    # Review

    def next_to_review(
        self, question_id: str | None = None, *, doubtful_only: bool = False
    ) -> AnswerGroup | None:
        """The unmarked answer most worth checking, in one question or in all. Held ones are not offered.

        It stays on the question last marked while that has answers nearly as well worth checking.
        """
        return review.most_useful(self._scope(question_id), doubtful_only, self._last_touched().question)

    def inconsistencies(self, question_id: str | None = None) -> list[tuple[AnswerGroup, AnswerGroup]]:
        """Pairs of near-identical answers that the teacher marked differently."""
        return [pair for question in self._scope(question_id) for pair in review.inconsistent_pairs(question)]

    def start_spot_check(self, seed: int | None = None) -> list[AnswerGroup]:
        """Draw unconfirmed answers at random for the teacher to mark, unless some still wait."""
        if not self.spot_check_left():
            drawn = review.draw_spot_check(self._scope(None), random.Random(seed))
            self._commit(Edit("spot_checks", name, check) for name, check in drawn.items())
        return self.spot_check_left()

    def spot_check_left(self) -> list[AnswerGroup]:
        return [
            group for group, _ in self._spot_checks() if group.decided_by != "teacher" and not group.confirmed
        ]

    def spot_check_outcomes(self) -> list[tuple[float, bool]]:
        """For each checked answer: its chance of being wrong when it was drawn, and whether it was."""
        return [
            (check.error_chance, group.verdict != check.verdict)
            for group, check in self._spot_checks()
            if group.confirmed
        ]

    def estimate_errors(self) -> ErrorEstimate:
        """How many students' answers probably still have the wrong mark, with a range."""
        return review.errors_left(self._scope(None), self.spot_check_outcomes())

    # Keys and students

    def edit_key(self, record: QuestionRecord) -> None:
        """Replace a question's key, points or conditions. It is graded again; the teacher's marks stay."""
        self.question(record.id)
        if record.points is not None and not (math.isfinite(record.points) and record.points >= 0):
            raise MarutsukeError(tr("A question's points must be a number, 0 or more."))
        self._commit([Edit("keys", (record.id,), replace(record, alternatives=tuple(record.alternatives)))])

    def add_alternative(self, item: Answer) -> None:
        """Accept this answer as a 別解: mark it correct and grade its question again."""
        record, text = self.question(item.question).record, " ".join(item.answer.split())
        if not text:
            raise MarutsukeError(tr("A blank answer cannot be a correct one."))
        record = replace(record, alternatives=tuple(dict.fromkeys((*record.alternatives, text))))
        self._commit([*self._mark_edits(item, Mark("correct")), Edit("keys", (record.id,), record)])

    def repeated_submissions(self) -> dict[Student, list[AnswerRecord]]:
        return repeated_submissions(self.reading.answers)

    def choose_submissions(self, choices: dict[Student, int]) -> None:
        """Say which submission counts for each (class, student). Until then it is the latest."""
        repeated = self.repeated_submissions()
        for student, number in choices.items():
            if number not in {answer.submission for answer in repeated.get(student, ())}:
                message = tr("{student} has no submission {number}.", student=student[1], number=number)
                raise MarutsukeError(message)
        self._commit(Edit("submissions", student, number) for student, number in choices.items())

    def merge(self, source: Reading | Paths, key: str | Path | None = None) -> MergeSummary:
        """Take in a late or corrected spreadsheet. Unchanged answers keep their marks."""
        new = source if isinstance(source, Reading) else sheets.read(source, key)
        merged, summary = merge_readings(self.reading, new)
        edits = self._reading_edits(merged)
        choices = chosen_submissions(merged.answers) | self.decisions.submissions
        edits += [Edit("submissions", *choice) for choice in choices.items()]
        self._commit(edits)
        return summary

    def reread(self, reading: Reading) -> None:
        """Replace the answers with another reading of the same files. Those still there keep their marks."""
        # A key typed into the preview is in no file, so it must outlive the reading that held it.
        before = {record.id: record for record in self.reading.questions}
        questions = [before.get(new.id, new) if lacks_key(new) else new for new in reading.questions]
        self._commit(self._reading_edits(replace(reading, questions=questions)))

    def _reading_edits(self, reading: Reading) -> list[Edit]:
        """Take another reading. What it changes in a key reaches the teacher's edited one too."""
        before = {record.id: record for record in self.reading.questions}
        edits = [Edit("readings", WHOLE_EXAM, reading)]
        for after in reading.questions:
            if (edited := self.decisions.keys.get((after.id,))) and after.id in before:
                edits.append(Edit("keys", (after.id,), rebase_key(edited, before[after.id], after)))
        return edits

    def _finish_grading(self) -> None:
        if not self.is_graded:
            for _ in self.grade_in_steps():
                pass

    def _graded(self, question_id: str) -> Question:
        if not self.question(question_id).is_graded:
            self._finish_grading()
        return self.question(question_id)

    def _scope(self, question_id: str | None) -> list[Question]:
        if question_id is not None:
            return [self._graded(question_id)]
        self._finish_grading()
        return self.questions

    def _position(self, item: Answer) -> int:
        question = self._graded(item.question)
        positions = question.positions_of(item.answer)
        if not positions:
            raise MarutsukeError(tr("No student gave that answer to “{question}”.", question=item.question))
        if len(positions) > 1:  # identical answers that came with different marks
            if isinstance(item, AnswerGroup) and item.position in positions:
                return item.position
            source = getattr(item, "source", None)
            for position in positions:
                if any(answer.source == source for answer in question.groups[position].answers):
                    return position
        return positions[0]

    def _mark_edits(self, item: Answer, mark: Mark) -> list[Edit]:
        position = self._position(item)
        question = self.question(item.question)
        group, names = question.groups[position], question.names_of(item.answer)
        # Filling in the unmarked must not overwrite the differing marks that identical answers already have.
        if group.file_mark is None and len(question.positions_of(item.answer)) > 1:
            names, mark = group.names, mark._replace(spares_file_marks=True)
        return [Edit("marks", name, mark) for name in names]

    def _spot_checks(self) -> list[tuple[AnswerGroup, SpotCheck]]:
        return review.spot_checked(self._scope(None), self.decisions.spot_checks)

    def _threshold_edit(self, value: float | None, question_id: str | None) -> Edit:
        if value is not None and not 0 <= value <= 1:
            raise MarutsukeError(tr("The threshold must be between 0 and 1."))
        name = WHOLE_EXAM if question_id is None else (self.question(question_id).id,)
        return Edit("thresholds", name, None if value is None else float(value))


def _each(items: Answer | Iterable[Answer]) -> Iterable[Answer]:
    """An absent student has no answer to mark."""
    several: Any = [items] if isinstance(getattr(items, "question", None), str) else items
    rows = getattr(several, "itertuples", lambda: several)()  # a selection from `results()`
    return (item for item in rows if not getattr(item, "absent", False))
