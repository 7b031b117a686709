"""What comes of an assessment. Coordinates are the frame's own pixels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from insonate_core.criteria.verdicts import Finding, Verdict
from insonate_core.gates.findings import Gate, Suggestion
from insonate_core.geometry import Beam, Box
from insonate_core.labels.model import Labels
from insonate_core.screen.text.findings import ScreenText
from insonate_core.spectrum.centiles import Centile
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Criterion, Measure, Outcome, Vessel
from insonate_core.thresholds import DISAGREEMENT

if TYPE_CHECKING:
    from insonate_core.criteria.brain import BrainClip


@dataclass(frozen=True)
class DopplerFrame:
    colour_box: Box | None
    beam: Beam | None
    gate: Gate | None
    suggestions: tuple[Suggestion, ...]
    """The best first, by score and angle together. Sites that a user has labelled take the place of the model's."""
    spectrum: Spectrum | None
    criteria: Mapping[Criterion, Verdict]
    findings: tuple[Finding, ...]
    vessel: Vessel | None
    doubt: float
    """From 0 to 1: how unsure the gate model is of this frame."""
    text: ScreenText | None = None
    """None while it is still being read."""
    centile: Centile | None = None

    @property
    def printed(self) -> Mapping[Measure, float]:
        """The scanner's own results. They are for comparing with ours, and never a source for them."""
        return self.text.results if self.text and self.spectrum else {}

    @property
    def disagreements(self) -> list[Measure]:
        """S/D and EDV are left out: near zero diastolic flow, any two tracings differ widely in them."""
        ours = self.spectrum.means if self.spectrum else {}
        compared = [m for m in ours if m in self.printed and m not in (Measure.SD, Measure.EDV)]
        return [m for m in compared if not math.isclose(ours[m], self.printed[m], rel_tol=DISAGREEMENT)]

    @property
    def met(self) -> int:
        return sum(verdict.outcome is Outcome.PASS for verdict in self.criteria.values())


@dataclass(frozen=True)
class Assessment:
    path: Path
    frames: int
    frame: int
    """A clip's best frame, which `doppler` describes."""
    model: str
    doppler: DopplerFrame | None = None
    timeline: tuple[float, ...] | None = None
    """A Doppler scan's quality, frame by frame, from 0 to 1."""
    brain: BrainClip | None = None
    labels: Labels = field(default_factory=Labels)
    notices: tuple[str, ...] = ()
    """Anything amiss with the scan's label file."""
    offered_gestation_days: int | None = None
    """From the screen or the DICOM tags. It is used only once a user has confirmed it."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.doppler.findings if self.doppler else ()

    @property
    def needs_a_look(self) -> bool:
        if self.doppler:
            met = not self.findings and self.doppler.met == len(Criterion)
        else:
            met = bool(self.brain and self.brain.verdict.outcome is Outcome.PASS)
        return not met and not self.labels.done

    @property
    def doubt(self) -> float:
        if self.brain:
            return 1 - 2 * abs(float(self.brain.scored.scores.max()) - 0.5)
        return self.doppler.doubt if self.doppler else 0
