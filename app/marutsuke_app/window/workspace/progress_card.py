"""How far the grading has come, and whether it is safe to stop."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from marutsuke.exam import Exam
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.widgets import Card, button, column, label, show_text, thin_bar

_PAUSE_MS = 150  # the estimate covers every question, so it waits for a gap between keys


def stopping_advice(exam: Exam) -> tuple[str, str]:
    """The wrong marks that are probably left, and what to do about them."""
    tallies = [question.tally() for question in exam.questions]
    total = sum(tally.total for tally in tallies)
    if total == sum(tally.confirmed for tally in tallies):
        return tr("✓ Every mark is confirmed"), ""
    errors = exam.estimate_errors()
    estimate = tr(
        "Wrong marks left:\nabout {expected:,.0f} ({low:,}–{high:,})",
        expected=errors.expected,
        low=errors.low,
        high=errors.high,
    )
    if exam.spot_check_outcomes() and not exam.spot_check_left():
        least_right = (total - errors.high) * 100 // total
        return estimate, tr(
            "{percent}% or more are probably right. If that will do, you can stop.", percent=least_right
        )
    if any(tally.needs_review > tally.held for tally in tallies):
        return estimate, tr("Check the doubts first.")
    return estimate, tr("To stop here, test this figure with a spot check.")


class ProgressCard(Card):
    def __init__(
        self, desk: Desk, spot_check: Callable[[], object], consistency: Callable[[], object]
    ) -> None:
        super().__init__()
        self._desk = desk
        self.confirmed, self.bar = label(role="heading"), thin_bar()
        self.estimate, self.advice = label(), label(role="small")
        self.spot_check = button(tr("Spot check…"), spot_check)
        self.spot_check.setToolTip(tr("Mark a few answers drawn at random, to test the estimate."))
        self.consistency = button(tr("Check consistency…"), consistency)
        self.consistency.setToolTip(tr("Find near-identical answers that you marked differently."))
        parts = self.confirmed, self.bar, self.estimate, self.advice, self.spot_check, self.consistency
        self.fill(column(*parts, gap=5))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._estimate)

    def refresh(self) -> None:
        questions = self._desk.exam.questions
        total = sum(len(question.answers) for question in questions)
        done = sum(question.tally().confirmed for question in questions if question.is_graded)
        self.confirmed.setText(tr("Confirmed {done:,} / {total:,}", done=done, total=total))
        self.bar.setRange(0, max(total, 1))
        self.bar.setValue(done)
        self.spot_check.setEnabled(self._desk.is_graded and done < total)
        self.consistency.setEnabled(self._desk.is_graded)
        self._pause.start()

    def _estimate(self) -> None:
        texts = stopping_advice(self._desk.exam) if self._desk.is_graded else ("", "")
        show_text(self.estimate, texts[0])
        show_text(self.advice, texts[1])
