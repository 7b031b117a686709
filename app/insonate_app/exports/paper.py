"""A4 pages, and the audit's report on them."""

import os
import sys
from collections.abc import Callable
from datetime import date
from importlib.metadata import version

from PySide6.QtCore import QBuffer, QMarginsF, QRectF
from PySide6.QtGui import QGuiApplication, QPageLayout, QPageSize, QPainter, QPdfWriter

from insonate_app.drawing.audit_charts import AuditCharts
from insonate_app.drawing.page import PAPER, Page
from insonate_core.audit.summary import Summary
from insonate_core.reports import wording

_FOOT_PX = 34


def start_qt() -> None:
    """Text needs an application, though it needs no display."""
    if QGuiApplication.instance() is None:
        if sys.platform == "linux":
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QGuiApplication(["Insonate"])


class Sheet(Page):
    def __init__(self, painter: QPainter, writer: QPdfWriter, models: str) -> None:
        super().__init__(painter, writer.width(), PAPER)
        self._writer, self._models, self.height = writer, models, writer.height() - _FOOT_PX
        self._foot()

    def _foot(self) -> None:
        made = f"Insonate {version('insonate')}, {date.today()}. Model: {self._models or 'none'}"
        for row, text in enumerate((wording.CAUTION, made)):
            self.put(text, QRectF(0, self.height + 8 + 12 * row, self.width, 12), 9, PAPER.muted)

    def make_room(self, height: float) -> None:
        if self.y + height > self.height:
            self._writer.newPage()
            self.y = 0
            self._foot()


def pdf(title: str, models: str, draw: Callable[[Sheet], object]) -> bytes:
    (content := QBuffer()).open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setTitle(title)
    writer.setCreator("Insonate")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(15, 14, 15, 10), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        (sheet := Sheet(painter, writer, models)).write(title, 22, bold=True)
        draw(sheet)
    return bytes(content.data().data())


def audit_pdf(summary: Summary) -> bytes:
    return pdf("Ultrasound quality audit", ", ".join(summary.models), lambda sheet: AuditCharts(sheet, summary))
