"""What the window says in passing: a notice above the page, and progress and saving below it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from marutsuke.language import tr
from marutsuke_app.window.desk import Desk, Notice
from marutsuke_app.window.widgets import Card, button, is_cramped, label, row, scrolling, shorten, thin_bar

_PATIENCE_MS = 300  # quicker work ends before its progress would be read
_TALLEST_NOTICE = 84


class NoticeBar(Card):
    def __init__(self, desk: Desk) -> None:
        super().__init__(role="notice")
        self._notice = Notice("")
        self.text = label()
        self._area = scrolling(self.text)
        self.action = button("", self._act)
        self.fill(layout := row(self._area, self.action, button(tr("Close"), self.hide, "link")))
        layout.setContentsMargins(12, 2, 4, 2)
        self.hide()
        desk.noticed.connect(self._show)
        desk.opened.connect(self.hide)
        desk.edited.connect(self._expire)

    def _show(self, notice: Notice) -> None:
        self._notice = notice
        self.text.setText(notice.text)
        self.action.setText(notice.action)
        self.action.setVisible(bool(notice.action))
        width = self.window().width() * 2 // 3
        self._area.setFixedHeight(min(self.text.heightForWidth(width), _TALLEST_NOTICE))
        self.show()

    def _expire(self) -> None:
        if self._notice.ends_with_a_change:
            self.hide()

    def _act(self) -> None:
        if self._notice.act:
            self._notice.act()


class StatusBar(QStatusBar):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 10, 0)
        self.activity = label(role="small", wrap=False)
        self.progress = thin_bar()
        self.progress.setFixedWidth(180)
        self.cancel = button(tr("Cancel"), desk.cancel, "link")
        self.resume = button(tr("Resume grading"), desk.start_grading, "link")
        self.saved = label(role="small", wrap=False)
        self.saved.setMinimumHeight(self.cancel.sizeHint().height())  # so that the page does not jump
        for widget in (self.activity, self.progress, self.cancel, self.resume):
            self.addWidget(widget)
        self.addPermanentWidget(self.saved)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self.refresh)
        self._was_working = False
        desk.activity_changed.connect(self.refresh)

    def refresh(self) -> None:
        desk = self._desk
        working = bool(desk.task) or desk.grading_progress is not None
        if working and not self._was_working:
            self._patience.start()
        self._was_working = working
        shown = working and not self._patience.isActive()
        stopped = desk.is_ready and not working and not desk.is_graded
        doing = (desk.task or tr("Grading…")) if shown else ""
        self.activity.setText(tr("Grading was stopped.") if stopped else doing)
        self.progress.setRange(0, 0 if desk.task else 100)
        self.progress.setValue(int(100 * (desk.grading_progress or 0)))
        self.progress.setVisible(shown)
        self.cancel.setVisible(shown and desk.can_cancel)
        self.resume.setVisible(stopped)
        self.saved.setText(self._where_saved())
        self.setVisible(shown or stopped or not is_cramped(self))

    def _where_saved(self) -> str:
        entry = self._desk.entry
        if entry is None:
            return ""
        if entry.is_in_recovery:
            return tr("✓ Every mark is saved on this computer as you make it")
        return tr("✓ Every mark is saved in {file}", file=shorten(entry.title, 30) + ".marutsuke")
