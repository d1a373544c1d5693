"""The empty window: what to do first, and the tests graded lately."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLayout, QWidget

from marutsuke.language import tr
from marutsuke_app.window import dialogs, recent
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.opening import Opener
from marutsuke_app.window.recent import Recent
from marutsuke_app.window.saving import Saver
from marutsuke_app.window.widgets import Card, button, column, holder, label, row, shorten
from marutsuke_resources import ICONS

_WIDTH = 760
_RECENT_SHOWN = 5


class Welcome(QWidget):
    def __init__(self, desk: Desk, opener: Opener, saver: Saver) -> None:
        super().__init__()
        self._desk, self._opener = desk, opener
        content = column(self._drop_zone(saver), gap=12)
        entries = recent.recent_tests()
        if interrupted := next((entry for entry in entries if entry.left_open), None):
            content.insertWidget(0, self._recovery(interrupted))
        content.addWidget(self._recent(entries[:_RECENT_SHOWN]) if entries else self._steps())
        centre = holder(content)
        centre.setMaximumWidth(_WIDTH)
        across = row(None, None)
        across.insertWidget(1, centre, 100)
        page = column(None, across, None)
        page.setContentsMargins(12, 12, 12, 12)
        self.setLayout(page)

    def _drop_zone(self, saver: Saver) -> Card:
        logo = label()
        logo.setPixmap(QIcon(str(ICONS / "marutsuke.svg")).pixmap(56))
        lines = [
            logo,
            label(tr("Drop the students' answers here"), "hero"),
            label(tr("An Excel or CSV file, or a download from Google Forms, Microsoft Forms or Moodle.")),
            label(tr("Grading happens on this computer. Nothing is sent anywhere."), "muted"),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button(tr("Choose a file…"), self._opener.choose, "primary")
        self.setFocusProxy(choose)
        layout = column(
            *lines,
            row(None, choose, button(tr("Try the sample test"), self._opener.open_sample), None),
            row(
                None,
                button(tr("Paste copied cells"), self._opener.paste, "link"),
                button(tr("Make an empty template…"), saver.write_template, "link"),
                None,
            ),
        )
        layout.insertSpacing(len(lines), 10)
        zone = Card(layout, "drop")
        layout.setContentsMargins(24, 24, 24, 18)
        return zone

    @staticmethod
    def _steps() -> QWidget:
        steps = (
            (tr("1  The AI marks first"), tr("Every answer gets ○ or ×. Identical answers become one row.")),
            (tr("2  You check the doubts"), tr("One key each. The AI learns from every mark that you make.")),
            (tr("3  Export"), tr("A workbook of marks and totals, and a slip for each student.")),
        )
        layout = row(gap=12)
        for title, text in steps:
            layout.addWidget(Card(column(label(title, "heading"), label(text, "muted"), None, gap=2)), 1)
        return holder(layout)

    def _recovery(self, entry: Recent) -> Card:
        text = tr("{title} was left open. Every mark that you made is saved.", title=entry.title)
        resume = button(tr("Continue grading"), partial(self._opener.resume, entry), "primary")
        self.setFocusProxy(resume)
        layout = row(resume)
        layout.insertWidget(0, label(text), 1)
        return Card(layout, "notice")

    def _recent(self, entries: list[Recent]) -> Card:
        return Card(column(label(tr("Recent tests"), "heading"), *map(self._recent_row, entries), gap=2))

    def _recent_row(self, entry: Recent) -> QLayout:
        state = tr("Marks saved") if entry.grading else tr("Not begun")
        used = f"{state}   {datetime.fromtimestamp(entry.used_at):%Y/%m/%d %H:%M}"
        title = shorten(entry.title, 30).replace("&", "&&")
        remove = tr("Delete…") if entry.is_in_recovery else tr("Remove from list")
        return row(
            button(title, partial(self._opener.resume, entry), "link"),
            None,
            label(used, "small", wrap=False),
            button(remove, partial(self._remove, entry), "link"),
        )

    def _remove(self, entry: Recent) -> None:
        def delete() -> None:
            from marutsuke.exam.store import delete_grading

            delete_grading(Path(entry.grading))

        def forget(_: None = None) -> None:
            recent.forget(entry)
            self._desk.close()

        question = tr("Delete the marks saved for {title}? This cannot be undone.", title=entry.title)
        if not entry.is_in_recovery:
            forget()
        elif dialogs.ask(self, question, [tr("Keep them"), tr("Delete the marks")]) == 1:
            self._desk.run(tr("Deleting…"), delete, forget)
