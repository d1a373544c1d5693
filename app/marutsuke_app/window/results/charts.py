"""Bar charts on which every bar carries its figure."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt

from marutsuke_app.window.theme import colours

_MOST_BINS = 16


class BarChart(pg.PlotWidget):
    def __init__(self, title: str) -> None:
        super().__init__(background=colours().card, enableMenu=False)
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(160, 110)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.hideAxis("left")
        axis = self.getAxis("bottom")
        axis.setPen(colours().border)
        axis.setTextPen(colours().text)
        axis.setStyle(tickLength=0, tickTextOffset=4, hideOverlappingLabels=False)
        self._names: list[str] = []
        self.getViewBox().sigResized.connect(self._name_bars)

    def show_bars(self, bars: Sequence[tuple[str, float, str]], top: float = 0, width: float = 0.6) -> None:
        """Each bar is its name, its height, and its figure in words."""
        self.clear()
        heights = [height for _, height, _ in bars]
        self.addItem(
            pg.BarGraphItem(x=range(len(bars)), height=heights, width=width, brush=colours().accent, pen=None)
        )
        for place, (_, height, figure) in enumerate(bars):
            text = pg.TextItem(figure, colours().text, anchor=(0.5, 0.95))
            text.setPos(place, height)
            self.addItem(text)
        self._names = [name for name, _, _ in bars]
        self._name_bars()
        margin = max(0, 3 - len(bars)) / 2 + 0.5  # or a lone bar would fill the chart
        self.setXRange(-margin, len(bars) - 1 + margin, padding=0)
        self.setYRange(0, 1.18 * (top or max(heights, default=0) or 1), padding=0)
        self.setAccessibleDescription(", ".join(f"{name}: {figure or 0}" for name, _, figure in bars))

    def sizeHint(self) -> QSize:
        return QSize(300, 150)

    def _name_bars(self) -> None:
        """Names are cut to their bar's width; where that leaves nothing to read, some are skipped."""
        metrics = self.fontMetrics()
        room = self.getViewBox().width() / max(len(self._names), 3)
        step = math.ceil(metrics.horizontalAdvance("00–") / max(room, 1))
        names = [
            metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(room * step)) for name in self._names
        ]
        self.getAxis("bottom").setTicks([list(enumerate(names))[::step]])


def histogram(totals: Sequence[float], full_marks: float) -> list[tuple[str, float, str]]:
    """Bins of a round width. "10–" holds the totals from 10 up to the next bin's start."""
    widths = (step * 10**power for power in range(12) for step in (1, 2, 5))
    width = next(width for width in widths if full_marks // width < _MOST_BINS)
    bins = np.array([math.floor(total / width) for total in totals], np.int64)
    counts = np.bincount(bins, minlength=int(full_marks // width) + 1).tolist()
    is_exact = width == 1 and all(total == int(total) for total in totals)
    return [
        (f"{at * width}" + "–" * (not is_exact and at * width < full_marks), count, f"{count or ''}")
        for at, count in enumerate(counts)
    ]
