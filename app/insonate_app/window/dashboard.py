"""Running an audit, and its dashboard. Clicking a bar opens those scans."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QGridLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QWidget,
)

from insonate_app.drawing.audit_charts import AuditCharts
from insonate_app.drawing.page import Inks, Page
from insonate_app.exports.auditing import audit_and_report, progress_words
from insonate_app.window import theme
from insonate_app.window.lane import Lane
from insonate_core.audit.run import Progress
from insonate_core.audit.summary import Summary, Tag, scans_with
from insonate_core.models import Models
from insonate_core.terms import Outcome

_INKS = Inks(theme.TEXT, theme.MUTED, theme.LINE, theme.ACCENT, theme.OUTCOME_COLOURS | {Outcome.UNKNOWN: theme.MUTED})


class Dashboard(QWidget):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.summary: Summary | None = None
        self.bars: list[tuple[QRectF, Tag]] = []
        self.setMouseTracking(True)
        self.setMinimumWidth(700)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.summary:
            with QPainter(self) as painter:
                self.bars = AuditCharts(page := Page(painter, self.width() - 10, _INKS), self.summary).bars
            self.setMinimumHeight(round(page.y))

    def _under(self, event: QMouseEvent) -> Tag | None:
        return next((tag for area, tag in self.bars if area.adjusted(0, -4, 0, 4).contains(event.position())), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor if self._under(event) else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if tag := self._under(event):
            self.picked.emit(tag)


class AuditDialog(QDialog):
    picked = Signal(str, object)

    def __init__(self, parent: QWidget, models: Models) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Audit")
        self.resize(900, 700)
        self._models, self._lane, self._stop, self._audited = models, Lane(self), threading.Event(), Path()
        self.folder, self.out = (
            QLineEdit(placeholderText="The archive"),
            QLineEdit(placeholderText="A folder for the results"),
        )
        self.start, self.status, self._bar = QPushButton("Audit"), theme.label(), QProgressBar(textVisible=False)
        self.dashboard, scroll, grid = Dashboard(), QScrollArea(widgetResizable=True), QGridLayout(self)
        scroll.setWidget(self.dashboard)
        for row, edit in enumerate((self.folder, self.out)):
            grid.addWidget(edit, row, 0)
            grid.addWidget(browse := QPushButton("Browse…", autoDefault=False), row, 1)
            browse.clicked.connect(
                lambda _=False, e=edit: e.setText(QFileDialog.getExistingDirectory(self) or e.text())
            )
        grid.addWidget(self.status, 2, 0)
        grid.addWidget(self.start, 2, 1)
        grid.addWidget(self._bar, 3, 0, 1, 2)
        grid.addWidget(scroll, 4, 0, 1, 2)
        self._ended("Use the same results folder again to resume an audit, or to bring it up to date.")
        self.start.clicked.connect(lambda: self._stop.set() if self._bar.isVisible() else self._run())
        self.dashboard.picked.connect(self._pick)
        self.finished.connect(self._close)

    def _run(self) -> None:
        if not (self.folder.text().strip() and self.out.text().strip()):
            self.status.setText("Choose the archive, and a folder for the results.")
            return
        self._stop.clear()
        self._audited, self.dashboard.summary, self.dashboard.bars = Path(self.out.text()), None, []
        self.dashboard.update()
        self.status.setText("Listing the files…")
        self.start.setText("Cancel")
        self._bar.setRange(0, 0)
        self._bar.show()

        def progress(now: Progress) -> None:
            self._lane.post(partial(self._progressed, now))

        job = partial(
            audit_and_report, Path(self.folder.text()), self._audited, self._models, progress, self._stop.is_set
        )
        self._lane.run(job, self._done, self._ended)

    def _progressed(self, now: Progress) -> None:
        self._bar.setRange(0, now.of)
        self._bar.setValue(now.done)
        self.status.setText(progress_words(now))

    def _ended(self, sentence: str) -> None:
        self.status.setText(sentence)
        self.start.setText("Audit")
        self._bar.hide()

    def _done(self, summary: Summary) -> None:
        self.dashboard.summary = summary
        self.dashboard.update()
        self._ended("results.csv and report.pdf are saved. Click a bar to list its scans in the window.")

    def _pick(self, tag: Tag) -> None:
        name = "Audit: " + " ".join(part for part in tag[-3:] if isinstance(part, str) and part not in ("", "finding"))
        self._lane.run(partial(scans_with, self._audited, tag), partial(self.picked.emit, name), self.status.setText)

    def _close(self) -> None:
        self._stop.set()
        self._lane.close()
