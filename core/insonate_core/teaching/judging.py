"""Judging the virtual scanner's screen, from its pixels."""

from functools import lru_cache

from insonate_core.assessment.doppler import Observation
from insonate_core.assessment.results import DopplerFrame
from insonate_core.assessment.scan import assess_brain
from insonate_core.criteria.verdicts import Verdict
from insonate_core.geometry import Box, Image
from insonate_core.labels.model import Labels
from insonate_core.models import Models
from insonate_core.scans import Still
from insonate_core.screen.finder import find_layout
from insonate_core.screen.layout import Layout
from insonate_core.teaching.scanner import Scanner
from insonate_core.terms import Exam


@lru_cache(1)
def _layout(scanner: Scanner) -> Layout:
    """Only the controls move the screen's parts, so they are found once for each setting."""
    return find_layout(scanner.frame(), scanner.region)


def judge_screen(scanner: Scanner, image: Image) -> tuple[DopplerFrame | None, Verdict | None]:
    """The Doppler verdicts, or the brain's. The shipped models serve, as a clinic's own may not know this scanner."""
    if scanner.controls.exam is Exam.BRAIN:
        return None, assess_brain(Still(image), Box.of(image), Labels(), Models()).verdict
    return Observation(image, declared=scanner.region, layout=_layout(scanner)).judge(Labels(), 0, scanner.text), None
