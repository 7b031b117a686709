"""The evidence for each verdict, drawn over a scan."""

import numpy as np

from insonate_app.drawing import colours
from insonate_app.drawing.sketch import DASHED, DOTTED, SOLID, Sketch
from insonate_core.assessment.results import DopplerFrame
from insonate_core.geometry import Box, Point, unit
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


def angle_words(insonation: float | None) -> str:
    return "" if insonation is None else f"  {insonation:.0f}° {'✓' if insonation < MOST_INSONATION_DEG else '✗'}"


def draw_evidence(sketch: Sketch, frame: DopplerFrame | None, height: float, focus: Criterion | None = None) -> None:
    if frame:
        evidence = Evidence(sketch, frame, height, focus)
        evidence.gate()
        evidence.suggestions()
        evidence.spectrum()


class Evidence:
    def __init__(self, sketch: Sketch, frame: DopplerFrame, height: float, focus: Criterion | None = None) -> None:
        self._sketch, self._frame, self._height, self._focus = sketch, frame, height, focus

    def stress(self, *criteria: Criterion) -> float:
        """Dims what does not bear on the criterion in focus, and returns how much wider to draw what does."""
        self._sketch.emphasise(1 if self._focus in (None, *criteria) else 0.12)
        return 1 if self._focus in criteria else 0

    def gate(self, *, with_angle: bool = True) -> None:
        sketch, frame, bold = self._sketch, self._frame, self.stress(Criterion.ANGLE)
        if beam := beam_line(frame, self._height):
            anchor, angle, length = beam
            for way in (-1, 1):
                ends = anchor + np.outer([way * 12 * sketch.px, way * length], unit(angle))
                sketch.line(ends, colours.ACCENT, DASHED, 1.2 + bold)
            sketch.tag(tuple(anchor - unit(angle) * length), "beam", colours.ACCENT, dx=1.3)
        if not (gate := frame.gate):
            return
        if gate.vessel_deg is not None and with_angle:
            reach = arrow_reach(frame, self._height)
            sketch.arrow(gate.centre, gate.vessel_deg, 12 * sketch.px, reach, colours.TEXT, 1.8 + bold)
        self.stress(Criterion.SITE, Criterion.ANGLE)
        ring = Box.around(gate.centre, 18 * sketch.px)
        angle_text = f"  {gate.insonation_deg:.0f}°" if gate.insonation_deg is not None and with_angle else ""
        sketch.callout(ring, frame.colour_box or ring, f"Gate{angle_text}", colours.TEXT)

    def suggestions(self) -> None:
        self.stress(Criterion.SITE, Criterion.ANGLE)
        for number, suggestion in enumerate(self._frame.suggestions, 1):
            box, insonation = suggestion.box, suggestion.insonation_deg
            colour = colours.GREEN if suggestion.is_aligned else colours.AMBER
            self._sketch.corners(box, colour)
            self._sketch.arrow(box.centre, suggestion.vessel_deg, box.width * 0.12, box.width * 0.5, colour, 1.2)
            self._sketch.callout(box, self._frame.colour_box or box, f"{number}{angle_words(insonation)}", colour)

    def spectrum(self, *, waveforms: bool = True, chosen_x: float | None = None, moved_px: float = 0) -> None:
        """`moved_px` is how far a scrolling strip has gone since it was judged."""
        if not (spectrum := self._frame.spectrum):
            return
        sketch, box, baseline, sign = self._sketch, spectrum.strip.box, spectrum.strip.baseline, spectrum.side.sign
        bold, target = self.stress(Criterion.RANGE), baseline + LEAST_HEIGHT * (spectrum.axis_end - baseline)
        for y, style, name in (
            (baseline, SOLID, "baseline" if spectrum.strip.sure else "baseline?"),
            (spectrum.axis_end, DASHED, "axis end"),
        ):
            sketch.line([(box.x0, y), (box.x1, y)], colours.ACCENT, style, 1 + bold)
            sketch.tag((box.x0, y), name, colours.ACCENT, dx=1, dy=-sign * (y == baseline))
        sketch.line([(box.x0, target), (box.x1, target)], colours.MUTED, DOTTED, 0.9 + bold)
        sketch.tag((box.x1, target), f"{LEAST_HEIGHT:.0%}", colours.MUTED, dx=-1)
        bold, measured = self.stress(Criterion.CLARITY, Criterion.SWEEP, Criterion.RANGE), spectrum.measured
        for number, beat in enumerate(spectrum.waveforms if waveforms else (), 1):
            colour, style = colours.OF_CLARITY[beat.clarity], SOLID if beat.height > LEAST_HEIGHT else DOTTED
            width = 1.8 + bold * 0.7 + 2 * (chosen_x is not None and beat.covers(chosen_x))
            outline = beat.outline[np.linspace(0, len(beat.outline) - 1, 40).astype(int)] + np.array([moved_px, 0])
            sketch.line(outline[outline[:, 0] >= box.x0], colour, style, width)
            words = [f"{beat.height:.0%}" if self._focus is Criterion.RANGE else str(number)]
            if self._focus is Criterion.CLARITY or (beat.clarity is not Clarity.GOOD and self._focus is None):
                words.append(beat.clarity)
            if beat.clipped or (beat not in measured and len(words) == 1):
                words.append("clipped" if beat.clipped else "left out")
            sketch.tag((beat.peak[0] + moved_px, baseline), " ".join(words), colour, dy=sign * 1.1)
