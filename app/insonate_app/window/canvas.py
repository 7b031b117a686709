"""The scan, with zoom and pan, and the tools that place things on it."""

import math
from enum import Enum
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGraphicsPixmapItem

from insonate_app.window import theme
from insonate_app.window.annotator import Annotator
from insonate_app.window.handles import Handles
from insonate_app.window.overlay import Overlay
from insonate_app.window.session import Session
from insonate_core.geometry import Box, Point, Segment
from insonate_core.screen.beam import through
from insonate_core.screen.lines import Line
from insonate_core.terms import Criterion


class Tool(Enum):
    """Each value is its prompt."""

    GATE = "Click where the gate is."
    VESSEL = "Drag along the vessel."
    BEAM = "Drag along the cursor, or along a side of the colour box."
    SECOND_BEAM = "For a curved probe, now drag along a second beam. Esc keeps the beams parallel."
    BASELINE = "Click on the spectrum's baseline."
    AXIS_END = "Click on the end of the velocity axis, on the artery's side."
    BOX = "Drag a box over the artery."
    WAVEFORM = "Drag across the waveform, from one valley to the next."
    VELOCITY = "Drag between two marks of the velocity axis."
    TIME = "Drag between two time marks."


_CLICKED = Tool.GATE, Tool.BASELINE, Tool.AXIS_END


class _View(pg.ViewBox):  # type: ignore[misc]
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(lockAspect=True, invertY=True, enableMenu=False, defaultPadding=0)
        self._canvas = canvas

    def _point(self, scene_position: Any) -> Point:
        point = self.mapSceneToView(scene_position)
        return point.x(), point.y()

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self._canvas.clicked(self._point(event.scenePos()), event)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if self._canvas.tool is None or event.button() != Qt.MouseButton.LeftButton:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self._canvas.dragged((self._point(event.buttonDownScenePos()), self._point(event.scenePos())), event.isFinish())


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    prompted = Signal(str)
    menu_wanted = Signal(object)
    spanned = Signal(object, float)
    """A scale's tool, and the pixels between its two points."""

    def __init__(self, session: Session, annotator: Annotator) -> None:
        super().__init__(background=theme.BACKGROUND)
        self._session, self._annotator = session, annotator
        self.tool: Tool | None = None
        self._first_beam: Line | None = None
        self._fitted, self._fitted_size = True, (0, 0)
        self.view, self._picture, self.overlay = _View(self), QGraphicsPixmapItem(), Overlay(session, annotator)
        self.setCentralItem(self.view)
        self.setAcceptDrops(False)
        self.setAccessibleName("Scan")
        self._picture.setOffset(-0.5, -0.5)
        self._picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.view.addItem(self._picture)
        self.view.addItem(self.overlay, ignoreBounds=True)
        self.handles = Handles(self.view, session, annotator)
        self.view.sigRangeChangedManually.connect(self._left_fit)
        self.view.sigResized.connect(self._resized)
        session.selected.connect(self._selected)
        session.frame_shown.connect(self._show_frame)
        session.changed.connect(self.refresh)
        annotator.changed.connect(self.refresh)

    def _selected(self) -> None:
        self._picture.setPixmap(QPixmap())
        self._fitted_size = 0, 0
        self.use(None)

    def _show_frame(self) -> None:
        if shown := self._session.shown:
            self._picture.setPixmap(QPixmap.fromImage(shown.picture))
            if (size := (shown.picture.width(), shown.picture.height())) != self._fitted_size:
                self._fitted_size = size
                self.overlay.resize(*size)
                self.fit()

    def refresh(self) -> None:
        self.handles.place(enabled=self.overlay.isVisible() and self.tool is None)
        self.overlay.update()

    def fit(self) -> None:
        self._fitted = True
        if all(self._fitted_size):
            self.view.setRange(QRectF(-0.5, -0.5, *self._fitted_size), padding=0.005)

    def _left_fit(self) -> None:
        self._fitted = False

    def _resized(self) -> None:
        if self._fitted:
            self.fit()

    def zoom(self, factor: float) -> None:
        self._fitted = False
        self.view.scaleBy((1 / factor, 1 / factor))

    def zoom_to_colour(self) -> None:
        if self._session.doppler and (box := self._session.doppler.colour_box):
            self._fitted = False
            self.view.setRange(QRectF(box.x0, box.y0, box.width, box.height), padding=0.3)

    def hide_overlays(self, hidden: bool) -> None:
        self.overlay.setVisible(not hidden)
        self.refresh()

    def highlight(self, criterion: Criterion | None) -> None:
        self.overlay.focus = criterion
        self.overlay.update()

    def use(self, tool: Tool | None) -> None:
        self.tool, self.overlay.drawing = tool, None
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self.prompted.emit(tool.value if tool else "")
        self.refresh()

    def clicked(self, point: Point, event: Any) -> None:
        if self.tool is None:
            self._annotator.pick(point)
            if event.button() == Qt.MouseButton.RightButton:
                self.menu_wanted.emit(event.screenPos().toQPoint())
        elif self.tool in _CLICKED:
            self._place(self.tool, point)

    def _place(self, tool: Tool, point: Point) -> None:
        session = self._session
        if tool is Tool.GATE:
            session.correct("Place gate", gate=point, vessel_deg=None)
        elif tool is Tool.BASELINE:
            session.correct("Place baseline", baseline=point[1])
        else:
            session.correct("Place axis end", axis_end=point[1])
        # A spectrum that was not found needs both lines.
        lacking = {Tool.BASELINE: session.corrections.baseline, Tool.AXIS_END: session.corrections.axis_end}
        complete = tool is Tool.GATE or (session.doppler and session.doppler.spectrum)
        self.use(None if complete else next((other for other, value in lacking.items() if value is None), None))

    def dragged(self, line: Segment, finished: bool) -> None:
        tool, box = self.tool, Box.bounding(np.array(line))
        if not finished:
            self.overlay.drawing = None if tool in _CLICKED else box if tool in (Tool.BOX, Tool.WAVEFORM) else line
            self.overlay.update()
        elif tool in _CLICKED:
            self._place(tool, line[1])
        elif math.dist(*line) < 3 or (tool is Tool.BOX and min(box.width, box.height) < 2):
            self.use(tool)
        else:
            self.use(Tool.SECOND_BEAM if tool is Tool.BEAM else None)
            drawn = Line(line, error_px=1, drawn=True)
            match tool:
                case Tool.BOX:
                    self._annotator.draw(box)
                case Tool.WAVEFORM:
                    self._annotator.add_waveform(box.x0, box.x1)
                case Tool.VELOCITY | Tool.TIME:
                    self.spanned.emit(tool, box.height if tool is Tool.VELOCITY else box.width)
                case Tool.VESSEL:
                    self._annotator.point_along(line)
                case Tool.SECOND_BEAM if self._first_beam:
                    self._session.correct("Draw beam", beam=through([self._first_beam, drawn]))
                case _:
                    self._first_beam = drawn
                    self._session.correct("Draw beam", beam=through([drawn]))
