"""A picture that fills its widget, with evidence drawn over it. It is quick enough for moving pictures."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from insonate_app.drawing.sketch import Sketch
from insonate_app.window import theme


class Viewer(QWidget):
    pointed = Signal(object)
    """A place in the picture, as the mouse is pressed or dragged there."""

    def __init__(self, type_px: int = 13) -> None:
        super().__init__()
        self.picture, self._type_px = QImage(), type_px
        self.draw: Callable[[Sketch], None] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(240, 180)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    @property
    def to_widget(self) -> QTransform:
        width, height = max(1, self.picture.width()), max(1, self.picture.height())
        scale = min(self.width() / width, self.height() / height)
        return QTransform(scale, 0, 0, scale, (self.width() - width * scale) / 2, (self.height() - height * scale) / 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.BACKGROUND))
            painter.setTransform(self.to_widget)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QPointF(0, 0), self.picture)
            if self.draw and not self.picture.isNull():
                self.draw(Sketch(painter, self._type_px))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self.to_widget.inverted()[0].map(event.position()).toTuple())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
