"""What was measured on a spectrum."""

import statistics
from dataclasses import dataclass, field
from itertools import groupby

from insonate_core.geometry import Array, Point
from insonate_core.screen.layout import Strip
from insonate_core.terms import Clarity, Flow, Measure, Side
from insonate_core.thresholds import LONGEST_BEAT


@dataclass(frozen=True)
class Waveform:
    """One complete beat: valley, peak, valley. Velocities are distances from the baseline, in the frame's pixels."""

    outline: Array = field(compare=False, repr=False)
    peak: Point
    systolic_px: float
    end_diastolic_px: float
    mean_px: float
    height: float
    clarity: Clarity
    clipped: bool

    def covers(self, x: float) -> bool:
        return bool(self.outline[0, 0] <= x < self.outline[-1, 0])

    @property
    def length_px(self) -> float:
        return float(self.outline[-1, 0] - self.outline[0, 0])


@dataclass(frozen=True)
class Scale:
    per_px: float
    source: str
    """Where it came from, in words that follow "from"."""


@dataclass(frozen=True)
class Spectrum:
    strip: Strip
    side: Side
    waveforms: tuple[Waveform, ...] = ()
    diastoles: tuple[Flow, ...] = ()
    """Every readable end of diastole, including that of a beat which began before the strip."""
    reversal_hidden: bool = False
    """Reversed flow cannot be excluded: there is no room across the baseline, or a vein lies there."""
    flooded: bool = False
    steady: bool = False
    """There is clear flow with no pulse in it, as in a vein."""
    cm_s: Scale | None = None
    seconds: Scale | None = None
    averaged: tuple[tuple[float, bool], ...] = ()
    """An x within a waveform, and whether a user wants it in the averages."""
    flow_overruled: Flow | None = None

    @property
    def axis_end(self) -> float:
        return self.strip.axis_end(self.side)

    @property
    def end_diastolic_flow(self) -> Flow | None:
        return self.flow_overruled or max(self.diastoles, key=list(Flow).index, default=None)

    @property
    def clear_runs(self) -> list[tuple[Waveform, ...]]:
        runs = groupby(self.waveforms, lambda waveform: waveform.clarity is not Clarity.POOR)
        return [tuple(run) for clear, run in runs if clear]

    @property
    def measured(self) -> tuple[Waveform, ...]:
        """The beats that the indices are averaged over. A clipped peak has no known height."""
        single = self._single
        run = [beat for beat in max(self.clear_runs, key=len, default=()) if beat in single]

        def wanted(beat: Waveform) -> bool:
            return next((counts for x, counts in reversed(self.averaged) if beat.covers(x)), beat in run)

        return tuple(beat for beat in self.waveforms if wanted(beat) and not beat.clipped)

    @property
    def height(self) -> float | None:
        return statistics.median(waveform.height for waveform in self.waveforms) if self.waveforms else None

    @property
    def beat_px(self) -> float | None:
        return statistics.median(waveform.length_px for waveform in self._single) if self.waveforms else None

    @property
    def _single(self) -> list[Waveform]:
        """Breathing can sink a beat into the one before it, and the two then pass for one long waveform."""
        lengths = sorted(waveform.length_px for waveform in self.waveforms)
        return [beat for beat in self.waveforms if beat.length_px <= LONGEST_BEAT * lengths[len(lengths) // 4]]

    def of_beat(self, beat: Waveform) -> dict[Measure, float]:
        """What can be measured on one beat. Velocities are in cm/s, and positive on the artery's side."""
        systolic, diastolic, mean = beat.systolic_px, beat.end_diastolic_px, beat.mean_px
        values: dict[Measure, float] = {}
        if not beat.clipped and (self.strip.sure or self.strip.drawn):  # every one of these counts from the baseline
            values |= {Measure.PI: (systolic - diastolic) / mean} if mean > 0 else {}
            values |= {Measure.RI: 1 - diastolic / systolic}
            values |= {Measure.SD: systolic / diastolic} if diastolic > 0 else {}
            if self.cm_s:
                pixels = {Measure.PSV: systolic, Measure.EDV: diastolic, Measure.TAMAX: mean}
                values |= {measure: px * self.cm_s.per_px for measure, px in pixels.items()}
        return values | ({Measure.HEART_RATE: 60 / (beat.length_px * self.seconds.per_px)} if self.seconds else {})

    @property
    def means(self) -> dict[Measure, float]:
        """Of each measure that every measured beat has. A faint or clipped trace still gives a heart rate."""
        beats = [self.of_beat(beat) for beat in self.measured]
        known = [measure for measure in Measure if beats and all(measure in beat for beat in beats)]
        means = {measure: statistics.fmean(beat[measure] for beat in beats) for measure in known}
        if not beats and self.seconds and self.beat_px and len(self.waveforms) > 1:
            means[Measure.HEART_RATE] = 60 / (self.beat_px * self.seconds.per_px)
        return means
