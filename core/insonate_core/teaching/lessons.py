"""Lessons, which are TOML files among the resources."""

from functools import cache

import msgspec

from insonate_core.assessment.results import DopplerFrame
from insonate_core.teaching.controls import Controls
from insonate_core.terms import Criterion, Flow, Outcome
from insonate_resources import LESSONS


class Case(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    caption: str
    set: dict[str, str | float] = {}

    @property
    def controls(self) -> Controls:
        return msgspec.convert(self.set, Controls)


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Its task starts from the failing case, and ends when everything that it asks for holds."""

    title: str
    why: str
    passing: Case
    failing: Case
    task: str
    criterion: Criterion | None = None
    flow: Flow | None = None
    most_thermal_index: float | None = None

    def is_met(self, controls: Controls, frame: DopplerFrame | None, brain: Outcome | None) -> bool:
        if frame is None:
            return brain is Outcome.PASS
        flow = frame.spectrum.end_diastolic_flow if frame.spectrum else None
        return (
            (self.criterion is None or frame.criteria[self.criterion].outcome is Outcome.PASS)
            and self.flow in (None, flow)
            and (self.most_thermal_index is None or controls.thermal_index <= self.most_thermal_index)
        )


@cache
def lessons() -> list[Lesson]:
    return [msgspec.toml.decode(path.read_bytes(), type=Lesson) for path in sorted(LESSONS.glob("*.toml"))]
