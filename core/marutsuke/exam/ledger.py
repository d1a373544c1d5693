"""The state of a grading, and the one way it changes: save the edits, apply them, remember how to undo."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from marutsuke.errors import MarutsukeError
from marutsuke.exam.decisions import WHOLE_EXAM, Decisions, Edit
from marutsuke.exam.findings import Findings, Progress, Task, examine
from marutsuke.exam.question import Question, learner_of
from marutsuke.exam.store import Store
from marutsuke.grading.scorer import Scorer
from marutsuke.language import tr
from marutsuke.sheets.records import AnswerRecord, Reading

# Enough that undoing a few key edits needs no rescoring.
_FINDINGS_KEPT = 4


class Touched(NamedTuple):
    """Where an undo or redo happened, for a view to go there. Empty where it was not one place."""

    question: str = ""
    answer: str | None = None
    table: str = ""  # of the Decisions


class Ledger:
    def __init__(self, decisions: Decisions, scorer: Scorer) -> None:
        self.decisions = decisions
        self.scorer = scorer
        self._questions: dict[str, Question] = {}
        self._findings: dict[str, list[Findings]] = {}
        self._store: Store | None = None
        self._undo: list[list[Edit]] = []
        self._redo: list[list[Edit]] = []
        self._before_preview: Edit | None = None
        self._build_questions()

    @property
    def reading(self) -> Reading:
        return self.decisions.readings[WHOLE_EXAM]

    @property
    def questions(self) -> list[Question]:
        return list(self._questions.values())

    def question(self, question_id: str) -> Question:
        if question_id not in self._questions:
            raise MarutsukeError(tr("This test has no question “{question}”.", question=question_id))
        return self._questions[question_id]

    # Grading

    @property
    def is_graded(self) -> bool:
        return all(question.is_graded for question in self._questions.values())

    def grading_job(self, first: str = "") -> Iterator[Progress]:
        """The work left, safe to run on another thread. Hand what it finishes to `accept` on this one."""
        waiting = sorted((q for q in self.questions if not q.is_graded), key=lambda q: q.id != first)
        tasks = [
            Task(q.record, [answer.answer for answer in q.answers], tuple(self._findings.get(q.id, ())))
            for q in waiting
        ]
        return examine(tasks, self.scorer)

    def accept(self, findings: Findings) -> None:
        """Take a job's result, unless the question has changed since the job was made."""
        question = self._questions.get(findings.record.id)
        if question is None or question.is_graded or not question.fits(findings):
            return
        kept = self._findings.get(question.id, [])
        self._findings[question.id] = [findings, *kept][:_FINDINGS_KEPT]
        question.adopt(findings)
        if self._store:
            self._store.keep_findings([question])

    def use_model(self, model: str | Path | None) -> None:
        """Grade afresh with the model in this folder, or the bundled one. The teacher's marks stay."""
        scorer = Scorer(model)
        scorer.load()
        self.scorer = scorer
        for question_id, kept in self._findings.items():
            self._findings[question_id] = [f for f in kept if f.model in ("", scorer.identity)]
        self._build_questions()

    # Undo

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def steps_to_undo(self) -> int:
        return len(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> Touched | None:
        return self._replay(self._undo, self._redo)

    def redo(self) -> Touched | None:
        return self._replay(self._redo, self._undo)

    # The saved file

    @property
    def path(self) -> Path | None:
        return self._store.path if self._store else None

    def save(self, path: str | Path) -> None:
        """Write the grading to a .marutsuke file. From then on every change is saved there as it is made."""
        self.cancel_preview()
        if self._store and self._store.is_at(Path(path)):
            return
        store = Store.create(Path(path), self.decisions, [q for q in self.questions if q.is_graded])
        if self._store:
            self._store.close()
        self._store = store

    def close(self) -> None:
        """Release the saved file, if there is one. Later changes stay in memory."""
        if self._store:
            self._store.keep_learned(self.questions)
            self._store.close()
            self._store = None
        learner_of.cache_clear()  # or it would keep this exam's answers in memory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _resume(self, store: Store) -> None:
        for findings, learned in store.read_findings():
            self.accept(findings)
            question = self._questions.get(findings.record.id)
            if question and question.findings is findings:
                question.learned = learned
        self._store = store

    # Changing

    def cancel_preview(self) -> None:
        if self._before_preview:
            self.decisions.apply(self._before_preview)
            self._before_preview = None

    def _preview(self, edit: Edit) -> None:
        """Show an edit without saving it. Only for those that need no rebuilding."""
        self.cancel_preview()
        self._before_preview = self.decisions.current(edit)
        self.decisions.apply(edit)

    def _commit(self, edits: Iterable[Edit]) -> None:
        self.cancel_preview()
        effective = [edit for edit in edits if self.decisions.current(edit) != edit]
        if effective:
            self._undo.append(self._apply(effective))
            self._redo.clear()

    def _replay(self, source: list[list[Edit]], target: list[list[Edit]]) -> Touched | None:
        if not source:
            return None
        self.cancel_preview()
        target.append(self._apply(source[-1]))
        return _touched(source.pop())

    def _last_touched(self) -> Touched:
        return _touched(self._undo[-1]) if self._undo else Touched()

    def _apply(self, edits: list[Edit]) -> list[Edit]:
        """Returns the edits that take these back. If saving fails, nothing has changed."""
        inverse = [self.decisions.current(edit) for edit in edits]
        if self._store:
            self._store.write(edits)
        marked: dict[str, list[str]] = {}
        for edit in edits:
            self.decisions.apply(edit)
            if edit.table == "marks":
                marked.setdefault(edit.name[0], []).append(edit.name[1])

        tables = {edit.table for edit in edits}
        if tables & {"readings", "ignore_marks"}:
            self._build_questions()
        elif "keys" in tables:
            self._build_questions({edit.name[0] for edit in edits if edit.table == "keys"})
        for question_id, answers in marked.items():
            self._questions[question_id].notice_marks(answers)
        return inverse

    def _build_questions(self, only: set[str] | None = None) -> None:
        present: dict[str, list[AnswerRecord]] = {}
        for answer in self.reading.answers:
            if not answer.absent:
                present.setdefault(answer.question, []).append(answer)
        before, self._questions = self._questions, {}
        restored = []
        for record in self.reading.questions:
            if only is not None and record.id not in only:
                self._questions[record.id] = before[record.id]
                continue
            record = self.decisions.keys.get((record.id,), record)
            question = self._questions[record.id] = Question(
                record, present.get(record.id, []), self.decisions
            )
            if findings := next(filter(question.fits, self._findings.get(record.id, ())), None):
                question.adopt(findings)
                if record.id not in before or before[record.id].findings is not findings:
                    restored.append(question)
        if self._store and restored:
            self._store.keep_findings(restored)


def _touched(edits: list[Edit]) -> Touched:
    table, name, _ = edits[0]
    return Touched(*(() if table == "submissions" else name))._replace(table=table)
