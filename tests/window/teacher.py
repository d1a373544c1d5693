"""Uses the real window as a teacher would: by keys, clicks and drops, and by answering its dialogs."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit, QMessageBox

from marutsuke_app.window.background import Turns
from marutsuke_app.window.main_window import MainWindow
from tests.exam.fakes import KEY

SURE, LIKELY, UNLIKELY, HOPELESS = (
    "水が蒸発して結晶が残るから。",
    "水がなくなるから。",
    "食塩がとけるから。",
    "色が変わるから。",
)
PATIENCE = 90_000  # ms, for a machine that is busy with something else
QUIET_TURNS = 6
LOGITS = {SURE: 7.0, LIKELY: 0.4, UNLIKELY: -0.8, HOPELESS: -7.0}
HEADER = "生徒ID,氏名,問題ID,模範解答,配点,解答,正誤"


def lines(answers, question="問1", key=KEY, marks="", first=1):
    marks = list(marks.ljust(len(answers)))
    return [
        f"{number},生徒{number:02},{question},{key},4,{answer},{mark.strip()}"
        for number, (answer, mark) in enumerate(zip(answers, marks, strict=True), first)
    ]


CLASS = lines([SURE, LIKELY, LIKELY, UNLIKELY, HOPELESS, ""]) + lines(
    ["光合成", "光合成", "呼吸", "光合成", "光合成", "光合成"], "問2", "光合成"
)


def is_idle(window):
    is_building = any(turns.isActive() for turns in window.findChildren(Turns))
    return not (is_building or window.desk.task) and window.desk.grading_progress is None


class Teacher:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.messages = []
        # For the dialogs to come: a button's text, a path to choose, or a function of the dialog.
        self.replies = []
        self._watch = QTimer(interval=5)
        # A timer does not fire inside its own slot, and answering one dialog may open another.
        self._watch.timeout.connect(lambda: QTimer.singleShot(0, self._answer))
        self._watch.start()
        self._start()

    def _start(self):
        self.window = MainWindow()
        self.desk = self.window.desk
        self.window.showNormal()
        self.window.resize(1366, 700)
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def quit(self):
        self.window.close()
        self.window.deleteLater()
        self.qtbot.wait(1)

    def restart(self):
        self.quit()
        self._start()

    def leave(self):
        self.quit()
        self._watch.stop()

    @property
    def exam(self):
        return self.desk.exam

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def page(self):
        return self.workspace.stack.current

    def write(self, rows, name="answers.csv", header=HEADER):
        path = self.folder / name
        path.write_text("\n".join([header, *rows]), encoding="utf-8")
        return path

    def open(self, rows=CLASS, step=1, **options):
        self.drop(path := self.write(rows, **options))
        self.press(f"Ctrl+{step}")
        return path

    def drop(self, *paths):
        dragged = QMimeData()
        dragged.setUrls([QUrl.fromLocalFile(path) for path in paths])
        how = Qt.DropAction.CopyAction, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(300, 300), *how))
        self.settle()

    def press(self, *keys):
        for key in keys:
            chord = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget() or self.window, chord.key(), chord.keyboardModifiers())
            self.settle()

    def click(self, text):
        inside = QApplication.activeModalWidget() or self.window
        (button,) = (b for b in inside.findChildren(QAbstractButton) if b.isVisible() and b.text() == text)
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))
        self.settle()

    def click_row(self, table, row):
        place = table.visualRect(table.model().index(row, 2)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
        self.settle()

    def choose(self, text):
        (action,) = (each for each in self.window.menuBar().findChildren(QAction) if each.text() == text)
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def settle(self):
        """It counts turns of the event loop, not time, so that a busy machine changes nothing."""
        quiet_turns = 0
        while quiet_turns < QUIET_TURNS:
            self.qtbot.wait(1)
            quiet_turns = quiet_turns + 1 if is_idle(self.window) else 0
            self.qtbot.waitUntil(lambda: is_idle(self.window), timeout=PATIENCE)
            if not QApplication.activeWindow():  # there is no window manager to hand the keys back
                (QApplication.activeModalWidget() or self.window).activateWindow()

    def reads(self):
        inside = QApplication.activeModalWidget() or self.window
        return "\n".join(label.text() for label in inside.findChildren(QLabel) if label.isVisible())

    def marks(self):
        """The teacher's own marks, as the exam holds them."""
        rows = self.exam.rows()
        return {row.answer: (row.verdict, row.points) for row in rows if row.decided_by == "teacher"}

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.messages.append(dialog.text())
            wanted = self.replies.pop(0) if len(dialog.buttons()) > 1 and self.replies else None
            buttons = [button for button in dialog.buttons() if button.text() == wanted]
            buttons[0].click() if buttons else dialog.reject()
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.replies.pop(0)))
            dialog.accept()
        elif dialog and self.replies and callable(self.replies[0]):
            self.replies.pop(0)(dialog)


def shown(table, column):
    model = table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]
