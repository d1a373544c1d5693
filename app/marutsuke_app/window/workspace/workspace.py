"""The workspace: the steps along the top, the questions at the side, and the page of the step in view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar, QWidget

from marutsuke.exam import AnswerGroup
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk, Notice
from marutsuke_app.window.help_pages import step_titles
from marutsuke_app.window.saving import Saver
from marutsuke_app.window.widgets import Card, Stack, button, column, holder, label, row
from marutsuke_app.window.workspace.checks import ConsistencyCheck, SpotCheck
from marutsuke_app.window.workspace.confirm_page import ConfirmPage
from marutsuke_app.window.workspace.overview_page import OverviewPage
from marutsuke_app.window.workspace.progress_card import ProgressCard
from marutsuke_app.window.workspace.question_header import QuestionHeader, edit_key
from marutsuke_app.window.workspace.question_list import QuestionList
from marutsuke_app.window.workspace.review_page import ReviewPage
from marutsuke_app.window.workspace.view import View

OVERVIEW, REVIEW, CONFIRM, RESULTS = range(4)
_SIDE_IN_EMS = 15


class _Waiting(View):
    """Stands in for a page until its answers are graded."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.header, self.message = QuestionHeader(desk), label(role="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(layout := column(self.header, Card(column(self.message))))
        layout.setStretch(1, 1)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        desk.activity_changed.connect(self.catch_up)

    def refresh(self) -> None:
        self.header.show_question(self.desk.question)
        is_running = self.desk.grading_progress is not None
        self.message.setText(tr("Grading…") if is_running else tr("Grading was stopped."))


class _Results(View):
    def __init__(self, desk: Desk) -> None:
        from marutsuke_app.window.results import ResultsPage

        super().__init__(desk)
        self.page = ResultsPage(self)
        self.setLayout(column(self.page))

    def refresh(self) -> None:
        if self.desk.is_graded:
            self.page.show_exam(self.desk.exam, with_names=not self.desk.hide_names)


class Workspace(View):
    def __init__(self, desk: Desk, saver: Saver) -> None:
        super().__init__(desk)
        self.steps = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.steps.setProperty("role", "steps")
        for title in step_titles():
            self.steps.addTab(title)
        self.steps.currentChanged.connect(self._change_step)
        self.slips = button(tr("Slips (PDF)…"), saver.write_slips)
        self.export = button(tr("Export…"), saver.export, "primary")
        self.questions = QuestionList(desk)
        self.progress = ProgressCard(desk, self.spot_check, self.check_consistency)
        self._side = holder(side := column(self.questions, self.progress, gap=6))
        side.setStretch(0, 1)
        self._side.setFixedWidth(self.fontMetrics().horizontalAdvance("あ") * _SIDE_IN_EMS)
        self._waiting = _Waiting(desk)
        self.stack = Stack(self._waiting)
        self._pages: dict[int, QWidget] = {}
        self.questions.clicked.connect(self._focus_page)
        body = row(self._side, self.stack)
        body.setStretch(1, 1)
        self.setLayout(layout := column(row(self.steps, None, self.slips, self.export), body, gap=6))
        layout.setStretch(1, 1)
        self.setFocusProxy(self.stack)

    def page(self, step: int) -> QWidget:
        """Each is built when first needed."""
        if step not in self._pages:
            makers = (
                lambda: OverviewPage(self.desk),
                lambda: ReviewPage(self.desk, lambda: self.steps.setCurrentIndex(CONFIRM)),
                lambda: ConfirmPage(self.desk, lambda: self.steps.setCurrentIndex(RESULTS)),
                lambda: _Results(self.desk),
            )
            self._pages[step] = makers[step]()
        return self._pages[step]

    def refresh(self) -> None:
        step = self.steps.currentIndex()
        is_graded = self.desk.is_graded if step == RESULTS else self.desk.question.is_graded
        self.stack.turn_to(self.page(step) if is_graded else self._waiting)
        self._side.setVisible(step != RESULTS)
        self.questions.refresh()
        self.progress.refresh()
        self.export.setEnabled(self.desk.is_graded)
        self.slips.setEnabled(self.desk.is_graded)

    def edit_key(self) -> None:
        edit_key(self.desk, self.desk.question, self)

    def spot_check(self) -> None:
        if self.desk.change(lambda exam: exam.start_spot_check()):
            SpotCheck(self.desk, self).open()

    def check_consistency(self) -> None:
        def show(pairs: list[tuple[AnswerGroup, AnswerGroup]]) -> None:
            if pairs:
                ConsistencyCheck(self.desk, self, pairs).open()
            else:
                self.desk.noticed.emit(Notice(tr("No near-identical answers were given different marks.")))

        self.desk.run(tr("Comparing marks…"), self.desk.exam.inconsistencies, show)

    def _change_step(self) -> None:
        self.catch_up()
        self._focus_page()

    def _focus_page(self) -> None:
        self.stack.setFocus()
