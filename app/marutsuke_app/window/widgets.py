"""The small parts that every page is built from."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from marutsuke.language import tr

GAP = 8
_FLOW_GAP = 6
_LEAST_EASY_HEIGHT = 460
Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | None  # None is stretch


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    """Always plain text, so that nothing a pupil typed is taken for markup."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # or one long unbroken word would widen the window
    return made


def show_text(target: QLabel, text: str) -> None:
    """An empty label takes no room."""
    target.setText(text)
    target.setVisible(bool(text))


def shorten(text: str, most: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"


def class_title(name: str) -> str:
    """A bare number would be taken for a student's, or for a score."""
    return tr("Class {number}", number=name) if name.isdecimal() else name


def files_in(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


def is_cramped(widget: QWidget) -> bool:
    """As on a small screen at 200%, where only what marking needs is shown."""
    return widget.window().height() < _LEAST_EASY_HEIGHT


def button(text: str, slot: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    made = QPushButton(text)
    prepare_button(made, slot, role)
    return made


def prepare_button(made: QPushButton, slot: Callable[[], object] | None, role: str) -> None:
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the answers
    made.setAutoDefault(True)  # Enter presses it once Tab has reached it
    if slot:
        made.clicked.connect(lambda: slot())


def named(widget: Widget, name: str) -> Widget:
    """For screen readers, where no label stands beside it."""
    widget.setAccessibleName(name)
    return widget


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_wheel = event.type() == QEvent.Type.Wheel
        if is_wheel:
            event.ignore()  # it goes on to whatever scrolls
        return is_wheel


def without_wheel(widget: Widget) -> Widget:
    """Scrolling past it neither changes its value nor gives it the keys."""
    widget.installEventFilter(_WheelGuard(widget))
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return widget


def beside_answers(widget: Widget) -> Widget:
    """A click leaves the keys with the answers, so that ↓ goes to the next one and changes no setting."""
    without_wheel(widget).setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def thin_bar() -> QProgressBar:
    bar = QProgressBar()
    bar.setProperty("role", "thin")
    bar.setTextVisible(False)
    return bar


def row(*parts: Part, gap: int = GAP) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, gap)


def column(*parts: Part, gap: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, gap)


def _filled(box: QBoxLayout, parts: tuple[Part, ...], gap: int) -> QBoxLayout:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """On a small or magnified screen, everything can still be reached."""
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(content)
    area.viewport().setAutoFillBackground(False)
    content.setAutoFillBackground(False)
    return area


class Card(QFrame):
    def __init__(self, layout: QLayout | None = None, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        if layout:
            self.fill(layout)

    def fill(self, layout: QLayout) -> None:
        layout.setContentsMargins(12, 8, 12, 8)
        self.setLayout(layout)


class Flow(QLayout):
    """A row that wraps when the window is narrow."""

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._heights: dict[int, int] = {}  # Qt asks again whenever any label in the window changes
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    @staticmethod
    def width_of(*widgets: QWidget) -> int:
        """What they need to stay on one line."""
        return sum(widget.sizeHint().width() + _FLOW_GAP for widget in widgets) - _FLOW_GAP

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = max((place.bottom() + 1 for _, place in self._places(width)), default=0)
        return self._heights[width]

    def invalidate(self) -> None:
        self._heights = {}
        super().invalidate()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.sizeHint())
        return size

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._places(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places, corner, height = [], QPoint(), self.minimumSize().height()
        for item in self._items:
            wanted = item.sizeHint().width()
            if corner.x() and corner.x() + wanted > width:
                corner = QPoint(0, corner.y() + height + GAP // 2)
            places.append((item, QRect(corner, QSize(wanted, height))))
            corner = corner + QPoint(wanted + _FLOW_GAP if wanted else 0, 0)
        return places


class Stack(QWidget):
    """Shows one page at a time. Unlike Qt's, it gives that page the keys, and hidden pages no room."""

    def __init__(self, *pages: QWidget) -> None:
        super().__init__()
        self.current: QWidget | None = None
        self._layout = column()
        self.setLayout(self._layout)
        for page in pages:
            self.add(page)

    def add(self, page: Widget) -> Widget:
        """At once, and not when it is first shown: a page without a parent would never be freed."""
        page.hide()
        self._layout.addWidget(page)
        return page

    def turn_to(self, page: QWidget) -> None:
        if page is self.current:
            return
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        before, self.current = self.current, page
        if before:
            before.hide()
        page.show()
        self.setFocusProxy(page)
        if had_focus:
            page.setFocus()
