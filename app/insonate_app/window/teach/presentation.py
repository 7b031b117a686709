"""One scan on a projector: full screen, large type, and a criterion at a time."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from insonate_app.drawing.evidence import draw_evidence
from insonate_app.drawing.pictures import as_qimage
from insonate_app.window import theme
from insonate_app.window.lane import Lane
from insonate_app.window.rows import Alarm, show_text
from insonate_app.window.viewer import Viewer
from insonate_core.assessment.results import DopplerFrame
from insonate_core.geometry import Image
from insonate_core.reports import wording
from insonate_core.terms import Criterion

_BACK = Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_PageUp, Qt.Key.Key_Backspace
_ON = Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_PageDown, Qt.Key.Key_Space, Qt.Key.Key_Return


def masked(image: Image) -> Image:
    from insonate_core.screen.privacy import Mask

    return Mask.of(image).apply(image)


class Presentation(QDialog):
    """Nothing of the scan shows until `picture`, which may be slow, has answered."""

    def __init__(self, parent: QWidget, picture: Callable[[], Image], frame: DopplerFrame) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Insonate")
        self.setStyleSheet("QLabel { font-size: 26px; }")
        self._frame, self._lane, self.revealed = frame, Lane(self), 0
        self.viewer, self._alarm, self.detail = Viewer(20), Alarm(), theme.label()
        self.rows = {criterion: theme.label() for criterion in Criterion}
        layout, side = QHBoxLayout(self), QVBoxLayout()
        layout.addWidget(self.viewer, 2)
        layout.addLayout(side, 1)
        side.setSpacing(14)
        for widget in (self._alarm, *self.rows.values(), self.detail):
            side.addWidget(widget)
        side.addStretch()
        self._alarm.set(frame.findings)
        self._lane.run(picture, lambda image: self.viewer.set(as_qimage(image)), self.detail.setText)
        self.finished.connect(self._lane.close)
        self._reveal(0)

    def _reveal(self, count: int) -> None:
        self.revealed = min(max(count, 0), len(Criterion))
        latest = list(Criterion)[self.revealed - 1] if self.revealed else None
        for number, (criterion, row) in enumerate(self.rows.items()):
            verdict, told = self._frame.criteria[criterion], number < self.revealed
            words = f"{wording.MARKS[verdict.outcome]}  {criterion.capitalize()}: {verdict.value}"
            row.setText(words if told else f"•  {criterion.capitalize()}")
            row.setStyleSheet(
                f"font-weight: 600; color: {theme.OUTCOME_COLOURS[verdict.outcome] if told else theme.MUTED}"
            )
        said = self._frame.criteria[latest] if latest else None
        show_text(
            self.detail, f"{said.reason} {said.advice}" if said else "Press → for each criterion, and Esc to leave."
        )
        self.viewer.draw = (
            (lambda sketch: draw_evidence(sketch, self._frame, self.viewer.picture.height(), latest))
            if latest
            else None
        )
        self.viewer.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _BACK + _ON:
            self._reveal(self.revealed + (1 if event.key() in _ON else -1))
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._reveal(self.revealed + 1)
