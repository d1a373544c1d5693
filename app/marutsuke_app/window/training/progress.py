"""A running training: its stage, the time left, and the loss curve."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from marutsuke.language import tr
from marutsuke.learning.schedule import Status
from marutsuke_app.window.theme import colours
from marutsuke_app.window.widgets import Card, column, label, row, show_text, thin_bar
from marutsuke_app.window.workspace.plots import _Plot

_MOST_POINTS = 200


class LossCurve(_Plot):
    def __init__(self) -> None:
        super().__init__(tr("Loss: it falls as the model learns"), 130)
        self.losses: dict[int, float] = {}
        for side in ("left", "bottom"):
            self.getAxis(side).setTicks(None)
            self.getAxis(side).setStyle(maxTickLevel=0)
        self._line = self.plot(pen=pg.mkPen(colours().accent, width=2))

    def add(self, step: int, steps: int, loss: float) -> None:
        self.losses[step] = loss
        points = np.array(list(self.losses.items()))
        # Means of neighbours, or a long run would draw a solid band.
        parts = np.array_split(points, min(len(points), _MOST_POINTS))
        means = np.array([part.mean(axis=0) for part in parts])
        self._line.setData(*means.T)
        self.setRange(xRange=(0, steps), yRange=(0, means[:, 1].max() or 1), padding=0.05)


class ProgressCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.stage, self.time_left = label(role="heading"), label(role="muted", wrap=False)
        self.time_left.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.bar = thin_bar()
        self.curve = LossCurve()
        self._caption = label(role="small")
        self.fill(column(row(self.stage, self.time_left), self.bar, self.curve, self._caption))
        self.reset()

    def reset(self) -> None:
        self.curve.hide()
        show_text(self._caption, "")
        self.show_status(Status(tr("Reading the marks")))

    def show_status(self, status: Status) -> None:
        self.stage.setText(status.stage)
        self.time_left.setText(status.time_left())
        if status.progress is None:
            self.bar.setRange(0, 0)
            self.curve.losses.clear()  # the next stage's loss is on another scale
            return
        self.bar.setRange(0, status.progress.steps)
        self.bar.setValue(status.progress.step)
        self.curve.add(*status.progress)
        self.curve.show()
        show_text(self._caption, self.curve.accessibleName())
