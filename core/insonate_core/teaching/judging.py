"""Judging the virtual scanner's screen, from its pixels."""

from insonate_core.assessment.doppler import Observation
from insonate_core.assessment.results import DopplerFrame
from insonate_core.assessment.scan import assess_brain
from insonate_core.criteria.verdicts import Verdict
from insonate_core.geometry import Box, Image
from insonate_core.labels.model import Labels
from insonate_core.models import Models
from insonate_core.scans import Still
from insonate_core.teaching.scanner import Scanner
from insonate_core.terms import Exam


def judge_screen(scanner: Scanner, image: Image) -> tuple[DopplerFrame | None, Verdict | None]:
    """The Doppler verdicts, or the brain's. The shipped models serve, as a clinic's own may not know this scanner."""
    if scanner.controls.exam is Exam.BRAIN:
        return None, assess_brain(Still(image), Box.of(image), Labels(), Models()).verdict
    return Observation(image, declared=scanner.region).judge(Labels(), 0, scanner.text), None
