"""Assessing one frame of Doppler."""

import math
from copy import copy
from dataclasses import replace
from functools import cached_property

from insonate_core.assessment.results import DopplerFrame
from insonate_core.assessment.strip import StripReader
from insonate_core.criteria.colour import judge_angle, judge_site
from insonate_core.criteria.findings import find
from insonate_core.criteria.overrules import overruled
from insonate_core.criteria.spectral import judge_clarity, judge_range, judge_sweep
from insonate_core.criteria.vessel import PENDING, judge_vessel
from insonate_core.gates.detector import Detection, cached_network
from insonate_core.gates.findings import Gate, Suggestion
from insonate_core.geometry import Beam, Box, Image, axis_deg, insonation_deg, turn_deg
from insonate_core.labels.model import Corrections, Labels, Origin, Site
from insonate_core.models import Models, Task
from insonate_core.scans import Scan, StripRegion
from insonate_core.screen.finder import find_layout
from insonate_core.screen.layout import Layout
from insonate_core.screen.text.findings import ScreenText
from insonate_core.screen.text.ocr import read_text
from insonate_core.spectrum.centiles import Centile
from insonate_core.terms import Criterion, Measure, Vessel
from insonate_core.thresholds import MOST_SUGGESTIONS

_SAME_PLACE = 0.01  # of the frame's width: a gate nudged no further is still where the spectrum came from


class Observation:
    """What the networks see in a frame. It is kept, so that a correction recomputes only what depends on it."""

    def __init__(
        self,
        image: Image,
        models: Models | None = None,
        declared: StripRegion | None = None,
        *,
        m_mode: bool = False,
        layout: Layout | None = None,
    ) -> None:
        self.image, self._models = image, models or Models()
        self.layout = layout or find_layout(image, declared)
        if m_mode:
            self.layout = replace(self.layout, strip=None)
        if self._models.paper_recipes and self.layout.image:
            from insonate_core.screen.paper import paper_beam  # scikit-image is slow to import

            above = image[: round(self.layout.image.y1)]
            self.layout = replace(self.layout, beam=paper_beam(above), cursor=None)
        self._strip = StripReader(image, self.layout.strip, declared, paper=self._models.paper_recipes)

    @classmethod
    def of(cls, scan: Scan, index: int, models: Models | None = None) -> Observation:
        return cls(scan.frame(index), models, scan.strip_region, m_mode=scan.m_mode)

    def followed_by(self, image: Image) -> Observation:
        """A frame a moment later, cheaply: its flow is read anew, but it keeps this one's layout and spectrum."""
        later = copy(self)
        later.image = image
        for name in ("detection", "quality", "text"):
            vars(later).pop(name, None)
        return later

    @property
    def size(self) -> tuple[int, int]:
        return self.image.shape[1], self.image.shape[0]

    @cached_property
    def detection(self) -> Detection | None:
        if (colour := self.layout.colour) is None or not len(colour.flow_points):
            return None
        return Detection(self.image, colour.box, cached_network(self._models[Task.GATES]))

    @cached_property
    def quality(self) -> float:
        """The best product of site score and cos(insonation), lowered by flash."""
        if not (self.detection and self.layout.colour and (suggestions := self._suggestions(self.layout.beam, ()))):
            return 0.0
        flash = self.layout.colour.flow_share * self.detection.stray_share(self.layout.colour.flow_points)
        return max(s.merit for s in suggestions) * max(0, 1 - 2 * flash)

    @cached_property
    def text(self) -> ScreenText:
        """Slow, so `judge` can do without it at first."""
        return read_text(self.image, self.layout.strip)

    def judge(
        self, labels: Labels, number: int, text: ScreenText | None, tracked: tuple[Suggestion, ...] | None = None
    ) -> DopplerFrame | None:
        """As frame `number` of those labels. None where there is no Doppler, and the user has placed nothing.

        `tracked` suggestions, which have been followed over many frames, take the place of this frame's own.
        """
        corrections = labels.on(number)
        spectrum = self._strip.spectrum(corrections, text)
        if not (self.layout.colour or spectrum or corrections != Corrections()):
            return None
        beam = corrections.beam or self.layout.beam
        named = corrections.vessel.value if corrections.vessel else text.vessel if text else None
        suggestions = self._suggestions(beam, corrections.sites, named) if tracked is None else tracked
        if named not in (None, Vessel.UMBILICAL):
            suggestions = tuple(suggestion for suggestion in suggestions if suggestion.labelled)
        gate = self._gate(corrections, beam)
        seen = self.detection is not None, gate, suggestions, spectrum
        vessel, site = judge_vessel(judge_site(*seen, named is Vessel.UMBILICAL), text, spectrum, corrections.vessel)
        angle = judge_angle(*seen)
        may_move = text is None and spectrum and not spectrum.strip.sure  # the axis numbers will place the baseline
        spectral = (PENDING if may_move else judge(spectrum) for judge in (judge_clarity, judge_sweep, judge_range))
        verdicts = site, PENDING if site.pending and angle.of_suggestion else angle, *spectral
        criteria = overruled(dict(zip(Criterion, verdicts, strict=True)), corrections)
        centile, wall_filter_hz = None, text.wall_filter_hz if text else None
        if vessel is Vessel.UMBILICAL and labels.gestation_days and spectrum and Measure.PI in spectrum.means:
            centile = Centile(labels.chart, labels.gestation_days, spectrum.means[Measure.PI])
        return DopplerFrame(
            colour_box=self.layout.colour.box if self.layout.colour else None,
            beam=beam,
            gate=gate,
            suggestions=suggestions,
            spectrum=spectrum,
            criteria=criteria,
            findings=find(None if may_move else spectrum, gate, vessel, corrections.flow, wall_filter_hz, centile),
            vessel=vessel,
            doubt=self.detection.doubt if self.detection else 0,
            text=text,
            centile=centile,
        )

    def vessel_deg_in(self, box: Box) -> float:
        """The model's best guess, however unsure, as a first angle for a box that a user has drawn."""
        colour = self.layout.colour
        around = colour.box if colour and colour.box.contains(box.centre) else box.grown(2 * box.width)
        return Detection(self.image, around, cached_network(self._models[Task.GATES])).likeliest_deg(box.centre)

    def _suggestions(
        self, beam: Beam | None, sites: tuple[Site, ...], named: Vessel | None = None
    ) -> tuple[Suggestion, ...]:
        drafts = self.detection.suggestions if self.detection else ()
        if self.detection and not drafts and named is Vessel.UMBILICAL:
            drafts = self.detection.suggestions_in_cord
        found = [draft for draft in drafts if not any(site.covers(draft.box.centre) for site in sites)]
        for site in sites:
            if site.is_artery and site.vessel_deg is not None:
                found.append(Suggestion(site.box, site.vessel_deg, error_deg=0, score=1, labelled=True))
        found = [replace(s, insonation_deg=insonation_deg(beam, s.box.centre, s.vessel_deg)) for s in found]
        ranked = sorted(found, key=lambda s: (s.is_aligned, s.merit), reverse=True)
        return tuple(s for rank, s in enumerate(ranked) if rank < MOST_SUGGESTIONS or not s.labelled)

    def _gate(self, corrections: Corrections, beam: Beam | None) -> Gate | None:
        found = self.layout.gate
        if (centre := corrections.gate or found) is None:
            return None
        moved = found is not None and math.dist(centre, found) > _SAME_PLACE * self.image.shape[1]
        reading = self.detection.read(centre) if self.detection else None
        vessel_deg, error_deg = (reading.vessel_deg, reading.error_deg) if reading else (None, 0.0)
        here = [site for site in corrections.sites if site.box.contains(centre)]
        # Accepting a suggestion confirms its place, but does not make its angle any more exact.
        for angle in (
            *(s.vessel_deg for s in here if s.origin in (Origin.DRAWN, Origin.ADJUSTED)),
            corrections.vessel_deg,
        ):
            if angle is not None:
                vessel_deg, error_deg = angle, 0.0
        beam_deg = beam.angle_at(centre) if beam else None
        # The spectrum's own beam is the cursor, which a linear probe may steer apart from the colour box.
        if self.layout.cursor and not moved and corrections.beam is None:
            (x0, y0), (x1, y1) = self.layout.cursor
            beam_deg = axis_deg(x1 - x0, y1 - y0)
        insonation = None if beam_deg is None or vessel_deg is None else abs(turn_deg(beam_deg, vessel_deg))
        rejected = any(site.origin is Origin.REJECTED for site in here)
        return Gate(centre, reading, beam_deg, vessel_deg, insonation, error_deg, moved, rejected)
