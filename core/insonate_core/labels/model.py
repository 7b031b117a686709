"""People's work on one scan. It outranks the models', and no model ever changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any

import numpy as np

from insonate_core.geometry import Array, Beam, Box, Point
from insonate_core.terms import Chart, Clarity, Criterion, Exam, Flow, Outcome, Plane, Quality, Vessel


class Origin(StrEnum):
    DRAWN = auto()
    ACCEPTED = auto()
    """A suggestion, as it was."""
    ADJUSTED = auto()
    """A suggestion, moved or turned."""
    REJECTED = auto()
    """No free-loop artery. This alone trains as a negative."""
    DISMISSED = auto()
    """A suggestion put aside, with nothing said of what lies there."""
    SIMULATED = auto()


@dataclass(frozen=True)
class Site:
    box: Box
    vessel_deg: float | None
    origin: Origin = Origin.DRAWN
    shapes: tuple[dict[str, Any], ...] = field(default=(), compare=False, repr=False)
    """The rectangle and line that it was read from, so that another program's names and notes survive a save."""

    def covers(self, point: Point) -> bool:
        """Whether a suggestion there is this site. Boxes on neighbouring arteries overlap, so only the core counts."""
        return Box.around(self.box.centre, self.box.width * 0.55, self.box.height * 0.55).contains(point)

    @property
    def is_artery(self) -> bool:
        return self.origin not in (Origin.REJECTED, Origin.DISMISSED)


@dataclass(frozen=True)
class Overrule[T]:
    value: T
    note: str = ""


@dataclass(frozen=True)
class Corrections:
    """What a user has set on one frame of Doppler. Each value that is not None outranks what was found."""

    beam: Beam | None = None
    gate: Point | None = None
    vessel_deg: float | None = None
    baseline: float | None = None
    axis_end: float | None = None
    sites: tuple[Site, ...] = ()
    added_waveforms: tuple[tuple[float, float], ...] = ()
    """The x at which each starts and ends."""
    grades: tuple[tuple[float, Clarity | None], ...] = ()
    """An x within a waveform, and its grade; None removes it."""
    verdicts: Mapping[Criterion, Overrule[Outcome]] = field(default_factory=dict)
    flow: Overrule[Flow] | None = None
    vessel: Overrule[Vessel] | None = None
    averaged: tuple[tuple[float, bool], ...] = ()
    """An x within a waveform, and whether it counts in the averages."""
    cm_s_per_px: float | None = None
    s_per_px: float | None = None


@dataclass(frozen=True)
class Run:
    """Frames of a brain clip, from `first` to `last` inclusive."""

    first: int
    last: int
    quality: Quality
    plane: Plane | None = None


@dataclass(frozen=True)
class Labels:
    frames: Mapping[int, Corrections] = field(default_factory=dict)
    runs: tuple[Run, ...] = ()
    passes: bool | None = None
    """A brain clip's rating."""
    exam: Exam | None = None
    done: bool = False
    gestation_days: int | None = None
    chart: Chart = Chart.INTERGROWTH

    def on(self, frame: int) -> Corrections:
        return self.frames.get(frame) or Corrections()

    def corrected(self, frame: int, **changes: Any) -> Labels:
        frames = {**self.frames, frame: replace(self.on(frame), **changes)}
        return replace(self, frames={number: value for number, value in frames.items() if value != Corrections()})

    def marked(self, first: int, last: int, quality: Quality | None, plane: Plane | None = None) -> Labels:
        """With those frames marked, or unmarked if `quality` is None. Runs that they overlap are trimmed."""
        runs = [] if quality is None else [Run(first, last, quality, plane)]
        runs += [replace(run, last=min(run.last, first - 1)) for run in self.runs if run.first < first]
        runs += [replace(run, first=max(run.first, last + 1)) for run in self.runs if run.last > last]
        return replace(self, runs=tuple(sorted(runs, key=lambda run: run.first)))

    def quality(self, frames: int) -> Array:
        """Each frame's label. An unmarked frame is unsure, unless the clip was rated as needing a rescan."""
        quality = np.full(frames, Quality.UNQUALIFIED if self.passes is False else Quality.UNSURE)
        for run in self.runs:
            quality[run.first : run.last + 1] = run.quality
        return quality
