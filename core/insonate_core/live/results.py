"""What live guidance says at one moment."""

from dataclasses import dataclass
from enum import StrEnum

from insonate_core.assessment.results import DopplerFrame
from insonate_core.criteria.verdicts import Finding


class Mode(StrEnum):
    B_MODE = "B-mode"
    COLOUR = "Colour Doppler"
    SPECTRUM = "Spectral Doppler"


@dataclass(frozen=True)
class Guidance:
    time_s: float
    """When the frame that it describes was captured."""
    mode: Mode
    frozen: bool
    hint: str
    findings: tuple[Finding, ...]
    doppler_s: float
    doppler: DopplerFrame | None = None
    brain: str = ""
    """The plane and its quality, in B-mode."""
