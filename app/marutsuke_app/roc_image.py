"""ROC curves as a PNG file."""

import html
from collections.abc import Mapping
from itertools import cycle
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, Qt

from marutsuke.grading.curves import Confusion, RocCurve
from marutsuke.sheets.writing import replacing
from marutsuke_app.display import drawing_application

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
_LINES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DashDotLine)


def write_roc(curves: Mapping[str, RocCurve], path: Path, point: Confusion | None = None) -> None:
    """The labels are English, because a server may have no Japanese font."""
    drawing_application()
    plot = pg.PlotWidget(background="w")
    plot.resize(720, 720)
    plot.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.02)
    plot.hideButtons()
    plot.plotItem.setContentsMargins(8, 16, 16, 8)
    for side, label in (("bottom", "False positive rate"), ("left", "True positive rate")):
        axis = plot.getAxis(side)
        axis.enableAutoSIPrefix(False)
        axis.setTextPen("k")
        axis.setLabel(label, color="#000")
    plot.addLegend(offset=(-20, -20), labelTextColor="k")
    plot.plot([0, 1], [0, 1], pen=pg.mkPen("#999", style=Qt.PenStyle.DotLine), antialias=True)
    for (name, curve), colour, line in zip(curves.items(), cycle(_COLOURS), cycle(_LINES)):
        pen = pg.mkPen(colour, width=2, style=line)
        label = f"{html.escape(name)} (AUC {curve.auc:.3f})"
        plot.plot(curve.fpr, curve.tpr, pen=pen, name=label, antialias=True)
    if point:
        label = f"The verdicts given (accuracy {point.accuracy:.3f}, n = {point.total})"
        plot.plot([point.fpr], [point.tpr], pen=None, symbol="o", symbolBrush="k", name=label)
    buffer = QBuffer()
    plot.grab().save(buffer, "PNG")
    with replacing(path) as file:
        file.write(buffer.data().data())
