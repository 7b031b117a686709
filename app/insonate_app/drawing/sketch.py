"""Drawing at the frame's coordinates with lines and type that keep their size on screen, legible on any flow."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from insonate_core.geometry import Array, Box, Point, unit

SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_HALO = QColor(0, 0, 0, 190)


class Sketch:
    def __init__(self, painter: QPainter, type_px: int = 12) -> None:
        """Lines are widened in step with the type."""
        self._weight = type_px / 12
        self._painter, self._to_screen, self._taken = painter, painter.transform(), list[QRectF]()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = QFont(painter.font())
        font.setPixelSize(type_px)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)

    @property
    def px(self) -> float:
        """One screen pixel, in the frame's."""
        return 1 / abs(self._to_screen.m11())

    def emphasise(self, strength: float) -> None:
        self._painter.setOpacity(strength)

    def _at(self, point: Point | Array) -> QPointF:
        return self._to_screen.map(QPointF(float(point[0]), float(point[1])))

    def line(self, points: Array | list[Point], colour: str, style: Qt.PenStyle = SOLID, width: float = 1.6) -> None:
        polygon = QPolygonF([self._at(point) for point in points])
        for pen in (QPen(_HALO, (width + 2) * self._weight), QPen(QColor(colour), width * self._weight, style)):
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            self._painter.setPen(pen)
            self._painter.drawPolyline(polygon)

    def box(self, box: Box, colour: str, style: Qt.PenStyle = SOLID, width: float = 1.3) -> None:
        x0, y0, x1, y1 = box
        self.line([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)], colour, style, width)

    def corners(self, box: Box, colour: str, width: float = 1.4) -> None:
        """A box that leaves the vessel in it clear to see."""
        arm = min(box.width, box.height) / 4
        for x, dx in ((box.x0, arm), (box.x1, -arm)):
            for y, dy in ((box.y0, arm), (box.y1, -arm)):
                self.line([(x + dx, y), (x, y), (x, y + dy)], colour, width=width)

    def arrow(
        self, centre: Point, angle_deg: float, inner: float, outer: float, colour: str, width: float = 1.5
    ) -> None:
        """Two heads, as a vessel's axis has no sign, and a gap in the middle."""
        for angle in (angle_deg, angle_deg + 180):
            tip = centre + unit(angle) * outer
            self.line(np.array([centre + unit(angle) * inner, tip]), colour, width=width)
            barbs = [tip - unit(angle + turn) * 5 * self.px for turn in (-30, 30)]
            self.line(np.array([barbs[0], tip, barbs[1]]), colour, width=width)

    def _size(self, text: str) -> QRectF:
        return QRectF(0, 0, self._painter.fontMetrics().horizontalAdvance(text) + 10 * self._weight, 18 * self._weight)

    def _write(self, area: QRectF, text: str, colour: str) -> None:
        self._taken.append(area.adjusted(-1, -1, 1, 1))
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(10, 12, 15, 225))
        self._painter.drawRoundedRect(area, 4, 4)
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.setPen(QColor(colour))
        self._painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)

    def tag(self, point: Point, text: str, colour: str, dx: float = 0, dy: float = 0) -> None:
        """`dx` and `dy` are -1 or 1 to put it wholly to one side of the point. It is left out if it would overlap."""
        area = self._size(text)
        area.moveCenter(self._at(point) + QPointF(dx * (area.width() / 2 + 3), dy * 13 * self._weight))
        if not any(area.intersects(other) for other in self._taken):
            self._write(area, text, colour)

    def callout(self, box: Box, beside: Box, text: str, colour: str) -> None:
        """A tag for `box` that stands outside `beside`, off the flow, with a thin line to it."""
        way, area = (1 if box.centre[0] >= beside.centre[0] else -1), self._size(text)
        edge = self._at((max(beside.x1, box.x1) if way > 0 else min(beside.x0, box.x0), box.centre[1]))
        for step in range(40):
            area.moveCenter(
                edge + QPointF(way * (area.width() / 2 + 14), (step + 1) // 2 * 10 * self._weight * (-1) ** step)
            )
            if not any(area.intersects(other) for other in self._taken):
                break
        faint = QColor(colour)
        faint.setAlpha(150)
        self._painter.setPen(QPen(faint, 1))
        start = self._at((box.x1 if way > 0 else box.x0, box.centre[1]))
        self._painter.drawLine(start, QPointF(area.left() if way > 0 else area.right(), area.center().y()))
        self._write(area, text, colour)
