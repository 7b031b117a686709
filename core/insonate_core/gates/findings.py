"""What the gate model says of a frame."""

import math
from dataclasses import dataclass

from insonate_core.geometry import Box, Point
from insonate_core.thresholds import MOST_INSONATION_DEG


@dataclass(frozen=True)
class Suggestion:
    box: Box
    vessel_deg: float
    error_deg: float
    score: float
    """From 0 to 1: how surely this is a clear stretch of free-loop artery."""
    insonation_deg: float | None = None
    labelled: bool = False
    """A user's site, and not the model's."""

    @property
    def is_aligned(self) -> bool:
        return self.insonation_deg is not None and self.insonation_deg < MOST_INSONATION_DEG

    @property
    def merit(self) -> float:
        """With no beam, the angle is taken to be middling."""
        return self.score * math.cos(math.radians(45 if self.insonation_deg is None else self.insonation_deg))


@dataclass(frozen=True)
class Reading:
    """What lies at one point, as probabilities that add up to 1, and the way that it runs."""

    nothing: float
    free_artery: float
    free_vein: float
    other_flow: float
    vessel_deg: float | None
    """None where there is no flow, or the vessel is cut across."""
    error_deg: float

    def given_cord(self, share: float) -> Reading:
        """By Bayes' rule, where only that `share` of other flow is umbilical too."""
        total = 1 - self.other_flow * (1 - share)
        parts = self.nothing, self.free_artery, self.free_vein, self.other_flow * share
        nothing, artery, vein, other = (part / total for part in parts)
        return Reading(nothing, artery, vein, other, self.vessel_deg, self.error_deg)


@dataclass(frozen=True)
class Gate:
    """The operator's gate."""

    centre: Point
    reading: Reading | None
    """None where there is no colour flow to read."""
    beam_deg: float | None
    vessel_deg: float | None
    insonation_deg: float | None
    error_deg: float
    moved: bool = False
    """Whether a user has put it somewhere other than where the spectrum was taken."""
    rejected: bool = False
    """Whether a user has labelled its place as no free-loop artery."""
