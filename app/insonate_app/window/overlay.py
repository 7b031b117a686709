"""The evidence for each verdict, drawn over the scan."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from insonate_app.window import theme
from insonate_app.window.annotator import Annotator
from insonate_app.window.session import Session
from insonate_app.window.sketch import DASHED, DOTTED, SOLID, Sketch
from insonate_core.assessment.results import DopplerFrame
from insonate_core.geometry import Box, Point, Segment, insonation_deg, unit
from insonate_core.labels.model import Origin
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Clarity, Criterion
from insonate_core.thresholds import LEAST_HEIGHT, MOST_INSONATION_DEG


def beam_line(frame: DopplerFrame, height: float) -> tuple[Point, float, float] | None:
    """The point that the beam is drawn through, its angle there, and how far it is drawn each way."""
    anchor = frame.gate.centre if frame.gate else frame.colour_box.centre if frame.colour_box else None
    angle = frame.gate.beam_deg if frame.gate else frame.beam.angle_at(anchor) if frame.beam and anchor else None
    if anchor is None or angle is None:
        return None
    return anchor, angle, min(max(anchor[1] - height * 0.02, height * 0.08), arrow_reach(frame, height) * 2.2)


def arrow_reach(frame: DopplerFrame, height: float) -> float:
    return max(height * 0.055, min(frame.colour_box.height * 0.3, height * 0.12) if frame.colour_box else 0)


def _angle_words(insonation: float | None) -> str:
    return "" if insonation is None else f"  {insonation:.0f}° {'✓' if insonation < MOST_INSONATION_DEG else '✗'}"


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
            self._gate(sketch, frame)
            self._stress(sketch, Criterion.SITE, Criterion.ANGLE)
            (self._labels if self._annotator.active else self._suggestions)(sketch, frame)
            if frame.spectrum:
                self._spectrum(sketch, frame.spectrum)
        sketch.emphasise(1)
        if isinstance(self.drawing, Box):
            sketch.box(self.drawing, theme.TEXT, DASHED)
        elif self.drawing:
            sketch.line(list(self.drawing), theme.TEXT, DASHED)

    def _stress(self, sketch: Sketch, *criteria: Criterion) -> float:
        """Dims what does not bear on the criterion pointed at, and returns how much wider to draw what does."""
        sketch.emphasise(1 if self.focus in (None, *criteria) else 0.12)
        return 1 if self.focus in criteria else 0

    def _gate(self, sketch: Sketch, frame: DopplerFrame) -> None:
        bold, reach = self._stress(sketch, Criterion.ANGLE), arrow_reach(frame, self._height)
        if beam := beam_line(frame, self._height):
            anchor, angle, length = beam
            for way in (-1, 1):
                ends = anchor + np.outer([way * 12 * sketch.px, way * length], unit(angle))
                sketch.line(ends, theme.ACCENT, DASHED, 1.2 + bold)
            sketch.tag(tuple(anchor - unit(angle) * length), " beam", theme.ACCENT, dx=1.3)
        if not (gate := frame.gate):
            return
        hidden = self._annotator.blind and self._session.corrections.vessel_deg is None
        if gate.vessel_deg is not None and not hidden:
            sketch.arrow(gate.centre, gate.vessel_deg, 12 * sketch.px, reach, theme.TEXT, 1.8 + bold)
        self._stress(sketch, Criterion.SITE, Criterion.ANGLE)
        ring = Box.around(gate.centre, 18 * sketch.px)
        angle_words = "" if gate.insonation_deg is None or hidden else f"  {gate.insonation_deg:.0f}°"
        sketch.callout(ring, frame.colour_box or ring, f"Your gate{angle_words}", theme.TEXT)

    def _suggestions(self, sketch: Sketch, frame: DopplerFrame) -> None:
        for number, suggestion in enumerate(frame.suggestions, 1):
            box, insonation = suggestion.box, suggestion.insonation_deg
            colour = theme.GREEN if insonation is not None and insonation < MOST_INSONATION_DEG else theme.AMBER
            sketch.corners(box, colour)
            sketch.arrow(box.centre, suggestion.vessel_deg, box.width * 0.12, box.width * 0.5, colour, 1.2)
            sketch.callout(box, frame.colour_box or box, f"{number}{_angle_words(insonation)}", colour)

    def _labels(self, sketch: Sketch, frame: DopplerFrame) -> None:
        annotator, next_up = self._annotator, self._annotator.draft
        for draft in annotator.drafts:
            box, chosen = draft.box, draft == next_up and not annotator.selected
            sketch.box(box, theme.PINK, DASHED, 2.2 if chosen else 1.1)
            sketch.arrow(box.centre, draft.vessel_deg, box.width * 0.12, box.width * 0.5, theme.PINK, 1.2)
            words = f"{'▶ ' if chosen else ''}draft{_angle_words(draft.insonation_deg)}"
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
                words = _angle_words(insonation_deg(frame.beam, box.centre, site.vessel_deg))
                sketch.callout(box, frame.colour_box or box, f"site{words}", theme.GREEN)

    def _spectrum(self, sketch: Sketch, spectrum: Spectrum) -> None:
        box, baseline, sign = spectrum.strip.box, spectrum.strip.baseline, spectrum.side.sign
        bold = self._stress(sketch, Criterion.RANGE)
        target = baseline + LEAST_HEIGHT * (spectrum.axis_end - baseline)
        for y, style, name in (
            (baseline, SOLID, "baseline" if spectrum.strip.sure else "baseline?"),
            (spectrum.axis_end, DASHED, "axis end"),
        ):
            sketch.line([(box.x0, y), (box.x1, y)], theme.ACCENT, style, 1 + bold)
            sketch.tag((box.x0, y), name, theme.ACCENT, dx=1, dy=-sign * (y == baseline))
        sketch.line([(box.x0, target), (box.x1, target)], theme.MUTED, DOTTED, 0.9 + bold)
        sketch.tag((box.x1, target), f"{LEAST_HEIGHT:.0%}", theme.MUTED, dx=-1)
        bold, chosen_x = (
            self._stress(sketch, Criterion.CLARITY, Criterion.SWEEP, Criterion.RANGE),
            self._annotator.waveform_x,
        )
        measured = spectrum.measured
        for number, beat in enumerate(spectrum.waveforms, 1):
            colour, style = theme.CLARITY_COLOURS[beat.clarity], SOLID if beat.height > LEAST_HEIGHT else DOTTED
            width = 1.8 + bold * 0.7 + 2 * (chosen_x is not None and beat.covers(chosen_x))
            outline = beat.outline[np.linspace(0, len(beat.outline) - 1, 50).astype(int)]
            sketch.line(outline, colour, style, width)
            words = [str(number)]
            if self.focus is Criterion.RANGE:
                words = [f"{beat.height:.0%}"]
            elif beat.clarity is not Clarity.GOOD or self.focus is Criterion.CLARITY:
                words.append(beat.clarity)
            if beat.clipped or (beat not in measured and len(words) == 1):
                words.append("clipped" if beat.clipped else "left out")
            sketch.tag((beat.peak[0], baseline), " ".join(words), colour, dy=sign * 1.1)
