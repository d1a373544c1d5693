"""Tables of users' text, which must show as it was typed."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from marutsuke_app.window.widgets import shorten


def set_up(table: QTableWidget, columns: Sequence[tuple[str, int | None]], wrap: bool = False) -> None:
    """Each column's title and width in characters. Those with no width share the rest."""
    table.setColumnCount(len(columns))
    table.setHorizontalHeaderLabels([title for title, _ in columns])
    table.verticalHeader().hide()
    table.setWordWrap(wrap)
    if wrap:
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.setTabKeyNavigation(False)
    header = table.horizontalHeader()
    for index, (_, width) in enumerate(columns):
        mode = QHeaderView.ResizeMode.Stretch if width is None else QHeaderView.ResizeMode.Interactive
        header.setSectionResizeMode(index, mode)
        if width:
            table.setColumnWidth(index, table.fontMetrics().horizontalAdvance("0" * width))


def text_cell(text: str, most: int = 400) -> QTableWidgetItem:
    item = QTableWidgetItem(shorten(text, most))
    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
    item.setToolTip(plain_tip(text))
    return item


def plain_tip(text: str) -> str:
    return text and f'<p style="white-space: pre-wrap">{html.escape(text)}</p>'
