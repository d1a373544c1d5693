"""The two plots: the answers' chances with the threshold across them, and the ROC curve."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from marutsuke.language import tr
from marutsuke_app.window.theme import colours

_BINS = np.linspace(0, 1, 21)
_MOST_POINTS = 400
_TICKS = [[(share, f"{share:.0%}") for share in (0, 0.5, 1)]]


class _Plot(pg.PlotWidget):
    """A picture, not a tool: no menu, zoom or pan."""

    def __init__(self, name: str, least_height: int) -> None:
        super().__init__(background=colours().card, enableMenu=False)
        self.setAccessibleName(name)
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setInteractive(False)
        self.setMinimumHeight(least_height)
        self.hideButtons()
        font = self.font()
        font.setPointSize(font.pointSize() - 2)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(colours().border)
            axis.setTextPen(colours().muted)
            axis.setTicks(_TICKS)
            axis.setStyle(tickFont=font, tickLength=3, hideOverlappingLabels=False)
            axis.label.setFont(font)
            axis.setCacheMode(axis.CacheMode.DeviceCoordinateCache)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Histogram(_Plot):
    dragged = Signal(float)
    dropped = Signal(float)

    def __init__(self) -> None:
        super().__init__(tr("How many answers have each chance of ○"), 84)
        self.setMaximumHeight(150)
        self.hideAxis("left")
        self.setXRange(0, 1, padding=0.06)
        self.setYRange(0, 1.3, padding=0)
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        self._heights = np.zeros(len(_BINS) - 1)
        self.failing, self.passing = (
            pg.BarGraphItem(
                x0=_BINS[:-1], x1=_BINS[:-1], height=self._heights, brush=colour, pen=pg.mkPen(None)
            )
            for colour in (colours().incorrect, colours().correct)
        )
        self.line = pg.InfiniteLine(pen=pg.mkPen(colours().text, width=2))
        for text, side in (("× ←", 1), ("→ ○", 0)):
            pg.InfLineLabel(self.line, text, position=0.88, color=colours().text, anchors=[(side, 0.5)] * 2)
        for item in (self.failing, self.passing, self.line):
            self.addItem(item)
        for bars in (self.failing, self.passing):
            bars.setOpacity(0.6)

    def show_chances(self, chances: np.ndarray) -> None:
        heights, _ = np.histogram(chances, _BINS)
        # Most answers sit at the two ends. Square roots keep the few in between visible.
        self._heights = np.sqrt(heights / max(heights.max(), 1))

    def show_threshold(self, threshold: float) -> None:
        left, right = _BINS[:-1] + 0.004, _BINS[1:] - 0.004
        cut = np.clip(threshold, left, right)
        self.failing.setOpts(x0=left, x1=cut, height=self._heights)
        self.passing.setOpts(x0=cut, x1=right, height=self._heights)
        self.line.setValue(threshold)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(self._threshold_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.dropped.emit(self._threshold_at(event))

    def _threshold_at(self, event: QMouseEvent) -> float:
        place = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
        return round(min(max(place.x(), 0.0), 1.0), 2)


class RocPlot(_Plot):
    def __init__(self) -> None:
        super().__init__(tr("ROC curve"), 140)
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.07)
        self.setLabel("bottom", tr("Wrong answers given ○"))
        self.setLabel("left", tr("Right given ○"))
        self.curve = pg.PlotCurveItem(antialias=True)
        self.point = pg.ScatterPlotItem(
            size=12, brush=colours().accent, pen=pg.mkPen(colours().card, width=2)
        )
        guessing = pg.PlotCurveItem([0, 1], [0, 1], pen=colours().border, antialias=True)
        for item in (guessing, self.curve, self.point):
            self.addItem(item)

    def show_curve(self, fpr: np.ndarray, tpr: np.ndarray, is_reference: bool) -> None:
        kept = np.linspace(0, len(fpr) - 1, min(len(fpr), _MOST_POINTS)).round().astype(int)
        style = Qt.PenStyle.DashLine if is_reference else Qt.PenStyle.SolidLine
        pen = pg.mkPen(colours().muted if is_reference else colours().accent, width=2, style=style)
        self.curve.setData(fpr[kept], tpr[kept], pen=pen)
        self.point.setVisible(not is_reference)

    def show_point(self, fpr: float, tpr: float) -> None:
        self.point.setData([fpr], [tpr])
