"""The virtual scanner's knobs."""

from dataclasses import dataclass
from enum import StrEnum, auto

from insonate_core.geometry import Point
from insonate_core.terms import Exam


class Fetus(StrEnum):
    NORMAL = auto()
    RAISED_RESISTANCE = "raised resistance"
    ABSENT_FLOW = "absent flow"
    REVERSED_FLOW = "reversed flow"


class Spot(StrEnum):
    """Places for the gate that a lesson can name."""

    ALIGNED_ARTERY = "aligned artery"
    STEEP_ARTERY = "steep artery"
    VEIN = auto()
    PLACENTA = auto()


@dataclass(frozen=True)
class Controls:
    exam: Exam = Exam.DOPPLER
    gate: Spot | Point = Spot.ALIGNED_ARTERY
    """A point is in the cord's own millimetres, so that the gate stays on its vessel as the probe tilts."""
    tilt_deg: float = 0
    scale_cm_s: float = 50
    baseline: float = 0.7
    """The share of the strip's height above the baseline."""
    sweep_s: float = 3.0
    gain: float = 1.0
    power: float = 0.4
    wall_filter_hz: float = 50
    fetus: Fetus = Fetus.NORMAL
    slide_mm: float = 0
    """In a brain scan, from the standard planes towards the skull's base."""

    @property
    def thermal_index(self) -> float:
        return round(1.6 * self.power, 1)
