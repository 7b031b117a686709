"""What can be dragged on the scan. Each drag is one step of undo, and the verdicts follow it as it goes."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from insonate_app.drawing.evidence import arrow_reach, beam_line
from insonate_app.window import theme
from insonate_app.window.annotator import Annotator
from insonate_app.window.session import Session
from insonate_core.geometry import Array, Box, FanBeam, ParallelBeam, Point, axis_deg, point_of, unit


class Handles:
    def __init__(self, view: pg.ViewBox, session: Session, annotator: Annotator) -> None:
        self._view, self._session, self._annotator = view, session, annotator
        self._gesture, self._placing = object(), False
        self.gate = self._dot(self._move_gate, theme.TEXT, size=18, filled=False)
        self.vessel = self._dot(self._turn_vessel, theme.TEXT)
        self.beam = self._dot(self._turn_beam, theme.ACCENT)
        self.baseline = self._level("baseline", "Move baseline")
        self.axis_end = self._level("axis_end", "Move axis end")
        self.arrow = self._dot(self._turn_site, theme.GREEN)
        self.box = pg.ROI((0, 0), pen=pg.mkPen(None), hoverPen=pg.mkPen(theme.TEXT), rotatable=False)
        for corner in ((0, 0), (0, 1), (1, 0), (1, 1)):
            self.box.addScaleHandle(corner, (1 - corner[0], 1 - corner[1]))
        self._add(self.box, self.box.sigRegionChanged, self.box.sigRegionChangeFinished, self._move_site, z=25)

    def _add(
        self, item: pg.GraphicsObject, moved: pg.QtCore.Signal, ended: pg.QtCore.Signal, act: Callable[[], None], z: int
    ) -> None:
        item.setZValue(z)
        item.hide()
        self._view.addItem(item, ignoreBounds=True)
        moved.connect(lambda *_: None if self._placing else act())
        ended.connect(self._end_gesture)

    def _end_gesture(self) -> None:
        self._gesture = object()

    def _dot(self, act: Callable[[Point], None], colour: str, size: int = 10, *, filled: bool = True) -> pg.TargetItem:
        brush, pen = pg.mkBrush(colour if filled else (0, 0, 0, 1)), pg.mkPen("k" if filled else colour, width=1.5)
        dot = pg.TargetItem(
            size=size, symbol="o", pen=pen, brush=brush, hoverBrush=brush, hoverPen=pg.mkPen("w", width=3)
        )
        dot.setCursor(Qt.CursorShape.SizeAllCursor)
        self._add(
            dot,
            dot.sigPositionChanged,
            dot.sigPositionChangeFinished,
            lambda: act(point_of(dot.pos())),
            z=30 if size > 10 else 31,
        )
        return dot

    def _level(self, name: str, text: str) -> pg.InfiniteLine:
        line = pg.InfiniteLine(
            angle=0, movable=True, pen=pg.mkPen((0, 0, 0, 0), width=4), hoverPen=pg.mkPen(theme.ACCENT, width=3)
        )
        line.setCursor(Qt.CursorShape.SizeVerCursor)

        def moved() -> None:
            self._session.correct(text, self._gesture, **{name: float(line.value())})

        self._add(line, line.sigPositionChanged, line.sigPositionChangeFinished, moved, z=20)
        return line

    def place(self, *, enabled: bool) -> None:
        """Puts each handle where its evidence is, or hides it. One that is being dragged is left to the mouse."""
        session, site = self._session, self._annotator.selected
        where: dict[pg.GraphicsObject, Point | Array | float] = {}
        if enabled and session.is_doppler and session.shown and (frame := session.doppler):
            height = len(session.shown.image)
            if gate := frame.gate:
                where[self.gate] = session.corrections.gate or gate.centre
                if gate.vessel_deg is not None and not self._annotator.blind:
                    where[self.vessel] = gate.centre + unit(gate.vessel_deg) * arrow_reach(frame, height) * 1.18
            if beam := beam_line(frame, height):
                where[self.beam] = beam[0] - unit(beam[1]) * beam[2]
            if frame.spectrum:
                where |= {self.baseline: frame.spectrum.strip.baseline, self.axis_end: frame.spectrum.axis_end}
            if site:
                where[self.box] = site.box[:2]
                if site.is_artery:
                    where[self.arrow] = site.box.centre + unit(site.vessel_deg or 0) * max(
                        site.box.width, site.box.height
                    )
        self._placing = True
        for item in (self.gate, self.vessel, self.beam, self.baseline, self.axis_end, self.arrow, self.box):
            dragged = getattr(item, "moving", False) or (
                item is self.box and (item.isMoving or any(h.isMoving for h in item.getHandles()))
            )
            if not dragged:
                item.setVisible(item in where)
                if item is self.box and site:
                    item.setPos(site.box[:2], finish=False)
                    item.setSize((site.box.width, site.box.height), finish=False)
                elif item in where:
                    item.setPos(np.asarray(where[item]).tolist())
        self._placing = False

    def _move_gate(self, point: Point) -> None:
        self._session.correct("Move gate", self._gesture, gate=point, vessel_deg=None)

    def _turn_vessel(self, point: Point) -> None:
        if self._session.doppler and (gate := self._session.doppler.gate):
            self._session.correct("Turn arrow", self._gesture, vessel_deg=axis_deg(*np.subtract(point, gate.centre)))

    def _turn_beam(self, point: Point) -> None:
        """Swings it about the gate. A fan keeps its depth."""
        if (frame := self._session.doppler) and (line := beam_line(frame, 1)):
            along = unit(axis_deg(*np.subtract(point, line[0])))
            beam: FanBeam | ParallelBeam = ParallelBeam(point_of(along))
            if isinstance(frame.beam, FanBeam):
                depth = math.copysign(math.dist(line[0], frame.beam.origin), line[0][1] - frame.beam.origin[1])
                beam = FanBeam(point_of(line[0] - along * depth))
            self._session.correct("Turn beam", self._gesture, beam=beam)

    def _move_site(self) -> None:
        if (index := self._annotator.site) is not None and (site := self._annotator.selected):
            (x, y), (width, height) = self.box.pos(), self.box.size()
            self._annotator.change(
                index, "Move box", replace(site, box=Box(x, y, x + max(width, 3), y + max(height, 3))), self._gesture
            )

    def _turn_site(self, point: Point) -> None:
        if (index := self._annotator.site) is not None and (site := self._annotator.selected):
            angle = round(axis_deg(*np.subtract(point, site.box.centre)), 2) % 180
            self._annotator.change(index, "Turn arrow", replace(site, vessel_deg=angle), self._gesture)
