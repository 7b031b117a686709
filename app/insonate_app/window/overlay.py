"""What is drawn over the scan on view: its evidence, its labels, and the shape being dragged out."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from insonate_app.drawing.evidence import Evidence, angle_words
from insonate_app.drawing.sketch import DASHED, DOTTED, SOLID, Sketch
from insonate_app.window import theme
from insonate_app.window.annotator import Annotator
from insonate_app.window.session import Session
from insonate_core.assessment.results import DopplerFrame
from insonate_core.geometry import Box, Segment, insonation_deg
from insonate_core.labels.model import Origin
from insonate_core.terms import Criterion


class Overlay(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, session: Session, annotator: Annotator) -> None:
        super().__init__()
        self._session, self._annotator, self._bounds = session, annotator, QRectF()
        self._height = 0
        self.focus: Criterion | None = None
        self.drawing: Segment | Box | None = None

    def resize(self, width: int, height: int) -> None:
        self.prepareGeometryChange()
        self._bounds, self._height = QRectF(-width, -height, 3 * width, 3 * height), height

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        sketch, frame = Sketch(painter), self._session.doppler
        if frame and self._session.shown and self._session.is_doppler:
            evidence, annotator = Evidence(sketch, frame, self._height, self.focus), self._annotator
            evidence.gate(with_angle=not annotator.blind or self._session.corrections.vessel_deg is not None)
            if annotator.active:
                evidence.stress(Criterion.SITE, Criterion.ANGLE)
                self._labels(sketch, frame)
            else:
                evidence.suggestions()
            evidence.spectrum(chosen_x=annotator.waveform_x)
        sketch.emphasise(1)
        if isinstance(self.drawing, Box):
            sketch.box(self.drawing, theme.TEXT, DASHED)
        elif self.drawing:
            sketch.line(list(self.drawing), theme.TEXT, DASHED)

    def _labels(self, sketch: Sketch, frame: DopplerFrame) -> None:
        annotator, next_up = self._annotator, self._annotator.draft
        for draft in annotator.drafts:
            box, chosen = draft.box, draft == next_up and not annotator.selected
            sketch.box(box, theme.PINK, DASHED, 2.2 if chosen else 1.1)
            sketch.arrow(box.centre, draft.vessel_deg, box.width * 0.12, box.width * 0.5, theme.PINK, 1.2)
            words = f"{'▶ ' if chosen else ''}draft{angle_words(draft.insonation_deg)}"
            sketch.callout(box, frame.colour_box or box, words, theme.PINK)
        for index, site in enumerate(annotator.sites):
            box, width = site.box, 2.2 if index == annotator.site else 1.3
            if site.origin is Origin.REJECTED:
                sketch.box(box, theme.RED, DOTTED, width)
                sketch.callout(box, frame.colour_box or box, "rejected", theme.RED)
            elif site.is_artery:
                sketch.box(box, theme.GREEN, SOLID, width)
                if site.vessel_deg is not None:
                    sketch.arrow(
                        box.centre, site.vessel_deg, box.width * 0.12, max(box.width, box.height) * 0.9, theme.GREEN
                    )
                words = angle_words(insonation_deg(frame.beam, box.centre, site.vessel_deg))
                sketch.callout(box, frame.colour_box or box, f"site{words}", theme.GREEN)
