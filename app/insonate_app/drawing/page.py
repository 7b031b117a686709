"""Text and boxes laid down a page, on paper or on screen. Text is always plain."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from insonate_core.terms import Outcome

LEFT, RIGHT, CENTRE = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter


@dataclass(frozen=True)
class Inks:
    text: str
    muted: str
    faint: str
    accent: str
    outcomes: dict[Outcome, str]


PAPER = Inks(
    "#15181d", "#59636e", "#dde2e7", "#1f6fa8", dict(zip(Outcome, ("#1d8348", "#c0392b", "#a9b1ba"), strict=True))
)


class Page:
    def __init__(self, painter: QPainter, width: float, inks: Inks) -> None:
        self.painter, self.width, self.inks, self.y = painter, width, inks, 0.0
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)

    def make_room(self, height: float) -> None:
        """On paper, this may start a new page."""

    def _style(self, size: int, colour: str | None, bold: bool) -> None:
        font = QFont(self.painter.font())
        font.setPixelSize(size)
        font.setBold(bold)
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour or self.inks.text))

    def put(
        self,
        text: str,
        area: QRectF,
        size: int = 12,
        colour: str | None = None,
        align: Qt.AlignmentFlag = LEFT,
        *,
        bold: bool = False,
    ) -> None:
        """One line, shortened to fit."""
        self._style(size, colour, bold)
        fitted = self.painter.fontMetrics().elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideMiddle, int(area.width())
        )
        self.painter.drawText(area, align | Qt.AlignmentFlag.AlignVCenter, fitted)

    def write(self, text: str, size: int = 12, colour: str | None = None, *, bold: bool = False, x: float = 0) -> None:
        """A paragraph, after which the page goes on."""
        if text:
            self._style(size, colour, bold)
            area = QRectF(x, self.y, self.width - x, size * 8)
            self.y += (
                min(area.height(), self.painter.boundingRect(area, Qt.TextFlag.TextWordWrap, text).height()) + size / 3
            )
            self.painter.drawText(area, Qt.TextFlag.TextWordWrap, text)

    def heading(self, text: str, room: float = 80) -> None:
        self.make_room(room)
        self.y += 14
        self.write(text, 14, bold=True)

    def fill(self, area: QRectF, colour: str) -> None:
        self.painter.fillRect(area, QColor(colour))

    def line(self, points: list[tuple[float, float]], colour: str, width: float = 1, *, dashed: bool = False) -> None:
        self.painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
        self.painter.drawPolyline([QPointF(*point) for point in points])
