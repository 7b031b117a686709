"""A clip's quality over time, which is also its seek bar, and playback."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QColor

from insonate_app.window import theme
from insonate_app.window.annotator import Annotator
from insonate_app.window.session import Session
from insonate_core.geometry import Array


class Player(QObject):
    """Follows the clip's own clock, and skips frames that the decoder cannot keep up with."""

    playing_changed = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._timer, self._clock, self._start_s = (
            session,
            QTimer(self, interval=12),
            QElapsedTimer(),
            0.0,
        )
        self._timer.timeout.connect(self._tick)
        session.selected.connect(self.pause)

    def toggle(self) -> None:
        entry = self._session.current
        if self._timer.isActive() or not entry or entry.times_s is None or entry.frames < 2:
            self.pause()
            return
        self._start_s = 0 if self._session.frame == entry.frames - 1 else entry.times_s[self._session.frame]
        self._clock.start()
        self._timer.start()
        self.playing_changed.emit(True)

    def pause(self) -> None:
        self._timer.stop()
        self.playing_changed.emit(False)

    def _tick(self) -> None:
        if (entry := self._session.current) and entry.times_s is not None:
            self._session.seek(
                int(np.searchsorted(entry.times_s, self._start_s + self._clock.elapsed() / 1000, "right")) - 1
            )
            if self._session.frame == entry.frames - 1:
                self.pause()


class _View(pg.ViewBox):  # type: ignore[misc]
    def __init__(self, session: Session, annotator: Annotator, player: Player) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self._session, self._annotator, self._player = session, annotator, player
        self.setMouseEnabled(x=True, y=False)

    def _frame(self, scene_position: Any) -> int:
        last = self._session.current.frames - 1 if self._session.current else 0
        return min(max(round(float(self.mapSceneToView(scene_position).x())), 0), last)

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self._player.pause()
        self._annotator.select_span(None)
        self._session.seek(self._frame(event.scenePos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self._player.pause()
        self._session.seek(now := self._frame(event.scenePos()))
        if self._annotator.active and self._session.is_brain:
            start = self._frame(event.buttonDownScenePos())
            self._annotator.select_span((min(start, now), max(start, now)))


def _shade(colour: str, alpha: int) -> QColor:
    shade = QColor(colour)
    shade.setAlpha(alpha)
    return shade


class Timeline(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, session: Session, annotator: Annotator, player: Player) -> None:
        super().__init__(background=theme.PANEL, viewBox=_View(session, annotator, player))
        self._session, self._annotator = session, annotator
        self._drawn: tuple[object, ...] = ()
        self._marks: list[pg.GraphicsObject] = []
        self.setFixedHeight(92)
        self.setAcceptDrops(False)
        self.setAccessibleName("Frame quality")
        self.hideButtons()
        self.hideAxis("bottom")
        self.getAxis("left").setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        self.setYRange(-0.32, 1.12, padding=0)
        self.curve = self.plot(pen=pg.mkPen(theme.ACCENT, width=1), connect="finite")
        self.curve.setDownsampling(auto=True, method="peak")
        self._best = pg.ScatterPlotItem(symbol="d", size=10, brush=theme.TEXT, pen="k")
        self._head = pg.InfiniteLine(pen=pg.mkPen(theme.TEXT, width=2))
        self._span = pg.LinearRegionItem(movable=False, brush=_shade(theme.ACCENT, 60), pen=pg.mkPen(theme.ACCENT))
        for item in (self._best, self._span, self._head):
            self.addItem(item, ignoreBounds=True)
        session.changed.connect(self.refresh)
        annotator.changed.connect(self.refresh)

    def refresh(self) -> None:
        if not (entry := self._session.current):
            return
        self._head.setValue(self._session.frame)
        self._span.setVisible(self._annotator.span is not None)
        if span := self._annotator.span:
            self._span.setRegion((span[0] - 0.5, span[1] + 0.5))
        if self._drawn[:2] != (entry, entry.frames):
            self.setLimits(xMin=-0.5, xMax=entry.frames - 0.5, minXRange=min(entry.frames, 10))
            self.setXRange(-0.5, entry.frames - 0.5, padding=0)
        assessment, blind = entry.assessment, self._annotator.blind
        brain, timeline = (assessment.brain, assessment.timeline) if assessment else (None, None)
        state = entry, entry.frames, brain, timeline, entry.labels.runs, blind
        if state == self._drawn and entry.timeline is None:
            return
        self._drawn = state
        known = entry.timeline if entry.timeline is not None else brain.scores if brain else timeline
        scores: Array = np.asarray([] if known is None or blind else known, float)
        self.curve.setData(scores)
        best = [] if not (assessment and scores.size) else list(brain.best.values()) if brain else [assessment.frame]
        self._best.setData(best, scores[best])
        for mark in self._marks:
            self.removeItem(mark)
        self._marks = []
        if brain and brain.runs and not blind:
            self._bars(list(brain.runs), 0, 1, [_shade(theme.GREEN, 55)] * len(brain.runs))
        if runs := entry.labels.runs:
            self._bars([(r.first, r.last) for r in runs], -0.3, 0.24, [theme.QUALITY_COLOURS[r.quality] for r in runs])
            for run in runs[:60]:
                self._marks.append(text := pg.TextItem(run.plane or run.quality.name.lower(), "k", anchor=(0, 0.5)))
                text.setPos(run.first - 0.5, -0.18)
                self.addItem(text, ignoreBounds=True)

    def _bars(self, runs: list[tuple[int, int]], y: float, height: float, brushes: list[Any]) -> None:
        first, last = np.transpose(runs)
        bars = pg.BarGraphItem(x0=first - 0.5, x1=last + 0.5, y0=y, height=height, brushes=brushes, pen=pg.mkPen(None))
        self._marks.append(bars)
        self.addItem(bars, ignoreBounds=True)
