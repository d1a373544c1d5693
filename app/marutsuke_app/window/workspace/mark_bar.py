"""The marking buttons, each showing its key, and what those keys do."""

import unicodedata
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDoubleSpinBox,
    QInputDialog,
    QLineEdit,
    QMenu,
    QPushButton,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
    QWidget,
)

from marutsuke.exam import AnswerGroup, Exam
from marutsuke.language import tr
from marutsuke_app.window.desk import Desk
from marutsuke_app.window.theme import colours
from marutsuke_app.window.widgets import Flow, button, named, prepare_button, without_wheel
from marutsuke_app.window.workspace.marks import mark_icon

_NAMED_KEYS = {
    Qt.Key.Key_Return: "Enter",
    Qt.Key.Key_Enter: "Enter",
    Qt.Key.Key_Delete: "Delete",
    Qt.Key.Key_Backspace: "Backspace",
    Qt.Key.Key_Space: "Space",
}
_COMMAND = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


def key_name(event: QKeyEvent) -> str:
    """Qt switches the IME off where no text is typed, but a keyboard may still send full-width or kana."""
    if event.modifiers() & _COMMAND:
        return ""
    if event.key() in _NAMED_KEYS:
        return _NAMED_KEYS[Qt.Key(event.key())]
    typed = unicodedata.normalize("NFKC", event.text()).upper()
    return typed if typed and typed.isascii() else QKeySequence(event.key()).toString()


def _is_letter(key: str) -> bool:
    return len(key) == 1 and key.isalpha()


class KeyButton(QPushButton):
    """A button with its key drawn on it."""

    def __init__(self, text: str, key: str, slot: Callable[[], object], role: str = "") -> None:
        super().__init__(text)
        self.key = key
        self.setAccessibleDescription(key)
        prepare_button(self, slot, role)

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(self._cap_width(), 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButtonBevel, option)
            option.rect = self.rect().adjusted(0, 0, -self._cap_width() - 6, 0)
            painter.drawControl(QStyle.ControlElement.CE_PushButtonLabel, option)
            on_accent = self.property("role") == "primary" and self.isEnabled()
            font = self.font()
            font.setPointSizeF(font.pointSizeF() - 2)
            font.setBold(False)
            painter.setFont(font)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours().on_accent if on_accent else colours().muted))
            width, height = self._cap_width(), self.fontMetrics().height() - 3
            cap = QRectF(self.width() - width - 7.5, (self.height() - height) // 2 - 0.5, width, height)
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self.key)
            painter.setOpacity(0.5)
            painter.drawRoundedRect(cap, 3, 3)

    def _cap_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self.key) * 4 // 5 + 10


class _PointsBox(QDoubleSpinBox):
    def __init__(self) -> None:
        super().__init__(decimals=1, suffix=tr(" pt"))
        self.is_giving = False  # a number key began the typing, so Enter gives these points
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)

    def begin_giving(self, digit: int) -> None:
        self.setFocus()
        self.selectAll()
        self.lineEdit().insert(str(digit))
        self.is_giving = True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_letter(key_name(event)):
            self.interpretText()
            event.ignore()  # the page's marking keys
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.is_giving = False
        super().focusOutEvent(event)


class MarkBar(QWidget):
    """`targets` gives the answers that a mark would go to, as the teacher sees them."""

    marking = Signal()  # before the mark is made
    marked = Signal()

    def __init__(
        self,
        desk: Desk,
        targets: Callable[[], list[AnswerGroup]],
        confirm: Callable[[], object] | None = None,
        edits_key: bool = True,
        undo: Callable[[], object] | None = None,
    ) -> None:
        super().__init__()
        self._desk, self._targets = desk, targets
        self._points_for = ("", 0.0)
        self._keys: dict[str, Callable[[], object]] = {"Backspace": undo or desk.undo}
        self.correct = self._mark_button("correct", tr("Correct"), "O")
        self.incorrect = self._mark_button("incorrect", tr("Incorrect"), "X")
        self.partial = self._mark_button("partial", tr("Partial"), "P")
        self.hold = self._mark_button("held", tr("Hold"), "H")
        self.points = without_wheel(named(_PointsBox(), tr("Points for △")))
        self.points.setToolTip(tr("The points that △ gives. A number key gives that many points at once."))
        self.confirm = KeyButton(tr("Confirm"), "Enter", confirm or self._confirm, "primary")
        self.more = button(tr("More ▾"))
        self.menu = QMenu(self.more)
        self.more.setMenu(self.menu)
        self.alternative = KeyButton(tr("Also accept this"), "A", self._add_alternative)
        self._edits_key = edits_key
        if edits_key:
            self.add_command(tr("Accept as an alternative answer"), "A", self._add_alternative)
        self.add_command(tr("Comment for the students…"), "C", self._comment)
        self.add_command(tr("Take my mark back"), "Delete", self._unmark)
        self._keys["Enter"] = self.confirm.click
        self._keys |= {str(digit): partial(self._type_digit, digit) for digit in range(10)}
        marking = self.correct, self.incorrect, self.partial, self.points, self.hold
        self._controls = *marking, self.confirm, self.alternative, self.more
        self.setLayout(Flow(*self._controls))

    def add_command(self, text: str, key: str, slot: Callable[[], object]) -> None:
        self.menu.addAction(f"{text}\t{key}").triggered.connect(lambda: slot())
        self._keys[key] = slot

    def refresh(self) -> None:
        targets = self._targets()
        for each in self._controls:
            each.setEnabled(bool(targets))
        self.confirm.setEnabled(any(group.verdict != "held" for group in targets))
        if targets:
            question = self._desk.exam.question(targets[0].question)
            if self._points_for != (question.id, most := question.max_points):
                self._points_for = question.id, most
                self.points.setRange(0, most)
                self.points.setSingleStep(1 if most > 1 else 0.1)
                self.points.setValue(most // 2 or most / 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """To stay on one line, it leaves the alternative to the menu, and then the marks to their shapes."""
        marks = self.correct, self.incorrect, self.partial, self.hold
        for each in marks:
            each.setText(each.accessibleName())
        self.alternative.setVisible(self._edits_key and Flow.width_of(*self._controls) <= self.width())
        if Flow.width_of(*(each for each in self._controls if each is not self.alternative)) > self.width():
            for each in marks:
                each.setText("")

    def press(self, event: QKeyEvent) -> bool:
        """Whether this was one of the marking keys."""
        key = key_name(event)
        is_searching = isinstance(QApplication.focusWidget(), QLineEdit)
        if is_searching or (self.points.hasFocus() and not _is_letter(key)):
            if key == "Enter":  # it ends the typing, and must not confirm anything
                if self.points.is_giving:
                    self._give_typed()
                self._return_focus()
            return key == "Enter"
        if key in self._keys and not event.isAutoRepeat():  # a key held down would mark answers unread
            self._keys[key]()
        return key in self._keys

    def _return_focus(self) -> None:
        page = self.parentWidget()
        while page and not page.focusProxy():
            page = page.parentWidget()
        if page:
            page.setFocus()

    def _mark_button(self, verdict: str, text: str, key: str) -> KeyButton:
        made = named(KeyButton(text, key, partial(self.mark, verdict)), text)
        made.setToolTip(text)
        made.setIcon(mark_icon(verdict))
        self._keys[key] = made.click
        return made

    def mark(self, verdict: str, points: float | None = None) -> None:
        if verdict == "partial" and points is None:
            points = self.points.value()
        self._apply(lambda exam, targets: exam.mark(targets, verdict, points))

    def _type_digit(self, digit: int) -> None:
        """The 1 of 12 points waits for its 2, which would otherwise go to the next answer."""
        if 0 < 10 * digit <= self.points.maximum() and self.points.isEnabled():
            self.points.begin_giving(digit)
        else:
            self._give(digit)

    def _give_typed(self) -> None:
        self._give(self.points.value())
        self._points_for = ("", 0.0)  # or P would go on giving the full marks just typed
        self.refresh()

    def _give(self, points: float) -> None:
        most = self.points.maximum()
        if points in (0, most):
            self.mark("correct" if points else "incorrect")
        elif points < most:
            self.mark("partial", points)

    def _confirm(self) -> None:
        self._apply(Exam.confirm_as_seen)

    def _unmark(self) -> None:
        self._desk.change(lambda exam: exam.mark(self._targets(), None))

    def _add_alternative(self) -> None:
        if len(self._targets()) > 1:
            self._desk.failed.emit(tr("Choose just one answer to accept as an alternative."))
        else:
            self._apply(lambda exam, targets: exam.add_alternative(targets[0]))

    def _comment(self) -> None:
        if targets := self._targets():
            prompt = tr("Every student who gave this answer sees it on their slip.")
            text, accepted = QInputDialog.getText(self, tr("Comment"), prompt, text=targets[0].comment)
            if accepted:
                self._desk.change(lambda exam: exam.comment(targets, text))

    def _apply(self, operation: Callable[[Exam, list[AnswerGroup]], object]) -> None:
        targets = self._targets()
        self.marking.emit()
        if targets and self._desk.change(lambda exam: operation(exam, targets)):
            if self.points.hasFocus():
                self._return_focus()
            self.marked.emit()
