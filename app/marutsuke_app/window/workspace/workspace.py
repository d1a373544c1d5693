"""The workspace: the steps along the top, the questions at the side, and the page of the step in view."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabBar, QWidget

from marutsuke.exam import AnswerGroup
from marutsuke.exam.report import Report
from marutsuke.language import tr
from marutsuke_app.window.background import Turns
from marutsuke_app.window.desk import Desk, Notice
from marutsuke_app.window.help_pages import step_titles
from marutsuke_app.window.results import ResultsPage
from marutsuke_app.window.saving import Saver
from marutsuke_app.window.widgets import Card, Stack, button, column, holder, label, row
from marutsuke_app.window.workspace.checks import ConsistencyCheck, SpotCheck
from marutsuke_app.window.workspace.confirm_page import ConfirmPage
from marutsuke_app.window.workspace.overview_page import OverviewPage
from marutsuke_app.window.workspace.progress_card import ProgressCard
from marutsuke_app.window.workspace.question_header import QuestionHeader, edit_key
from marutsuke_app.window.workspace.question_list import QuestionList
from marutsuke_app.window.workspace.review_page import ReviewPage
from marutsuke_app.window.workspace.roc_card import RocCard
from marutsuke_app.window.workspace.tuning_panel import TuningPanel
from marutsuke_app.window.workspace.view import View

OVERVIEW, REVIEW, CONFIRM, RESULTS = range(4)
_SIDE_IN_EMS = 15
_ROOM_FOR_SIDE = 800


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
        state = tr("Grading was stopped.") if self.desk.grading_progress is None else tr("Grading…")
        self.message.setText("" if self.desk.is_graded else state)


class _Results(View):
    def __init__(self, desk: Desk, page: ResultsPage) -> None:
        super().__init__(desk)
        self.page = page
        self.setLayout(column(self.page))
        self.setFocusProxy(self.page)
        self._added_up: object = None

    def refresh(self) -> None:
        QTimer.singleShot(0, self, self._work_out)

    def _work_out(self) -> None:
        """The end of any task refreshes every view, so it first asks whether a figure can have changed."""
        desk = self.desk
        if not (self.can_refresh() and desk.is_graded):
            return
        questions = [(question.standing, question.threshold) for question in desk.exam.questions]
        state = questions, dict(desk.exam.decisions.submissions), desk.hide_names
        if state != self._added_up:
            self._added_up = state
            desk.run(tr("Adding up…"), lambda: Report.of(desk.exam), self._show)

    def _show(self, report: Report) -> None:
        self.page.show_report(report, with_names=not self.desk.hide_names)


class Workspace(View):
    def __init__(self, desk: Desk, saver: Saver) -> None:
        super().__init__(desk)
        self.steps = QTabBar(
            drawBase=False, expanding=False, usesScrollButtons=False, elideMode=Qt.TextElideMode.ElideRight
        )
        self.steps.setProperty("role", "steps")
        for title in step_titles():
            self.steps.addTab(title)
        self.steps.currentChanged.connect(self._change_step)
        self.slips = button(tr("Slips (PDF)…"), saver.write_slips)
        self.export = button(tr("Export…"), saver.export, "primary")
        self._arrows = holder(
            row(
                self._arrow("▲", tr("Previous question"), -1), self._arrow("▼", tr("Next question"), 1), gap=0
            )
        )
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
        self.setLayout(
            layout := column(row(self.steps, None, self._arrows, self.slips, self.export, gap=4), body, gap=6)
        )
        layout.setStretch(1, 1)
        self.setFocusProxy(self.stack)
        Turns(self, self._build_overview())

    def _arrow(self, symbol: str, name: str, step: int) -> QWidget:
        arrow = button(symbol, lambda: self.desk.step_question(step), "link")
        arrow.setAccessibleName(name)
        arrow.setToolTip(name)
        return arrow

    def _build_overview(self) -> Iterator[None]:
        """Charts are slow to make, so each takes a turn of its own."""
        roc = RocCard(self.desk)
        yield
        tuning = TuningPanel(self.desk, roc)
        yield
        self._pages[OVERVIEW] = self.stack.add(OverviewPage(self.desk, tuning))
        yield
        self.catch_up()

    def _build_results(self) -> Iterator[None]:
        page = ResultsPage()
        yield
        self._pages[RESULTS] = self.stack.add(_Results(self.desk, page))
        self.catch_up()

    def _page(self, step: int) -> QWidget:
        """Each is built when first needed."""
        if step == RESULTS and step not in self._pages:
            self._pages[step] = self._waiting
            Turns(self, self._build_results())
        makers: dict[int, Callable[[], QWidget]] = {
            REVIEW: lambda: ReviewPage(self.desk, self._begin_confirming),
            CONFIRM: lambda: ConfirmPage(self.desk, lambda: self.steps.setCurrentIndex(RESULTS)),
        }
        if step in makers and step not in self._pages:
            self._pages[step] = self.stack.add(makers[step]())
        return self._pages.get(step, self._waiting)

    def refresh(self) -> None:
        step = self.steps.currentIndex()
        is_graded = self.desk.is_graded if step == RESULTS else self.desk.question.is_graded
        self.stack.turn_to(self._page(step) if is_graded else self._waiting)
        self._fit()
        self.questions.refresh()
        self.progress.refresh()
        self.export.setEnabled(self.desk.is_graded)
        self.slips.setEnabled(self.desk.is_graded)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """On a tiny screen two arrows stand in for the side. The rest of it is in the menus."""
        is_roomy = self.window().width() >= _ROOM_FOR_SIDE
        self._side.setVisible(is_roomy and self.steps.currentIndex() != RESULTS)
        self.slips.setVisible(is_roomy)
        self._arrows.setVisible(not is_roomy)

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

    def _begin_confirming(self) -> None:
        self.desk.choose_question(self.desk.exam.questions[0].id)
        self.steps.setCurrentIndex(CONFIRM)

    def _change_step(self) -> None:
        self.catch_up()
        self._focus_page()

    def _focus_page(self) -> None:
        self.stack.setFocus()
