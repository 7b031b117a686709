"""What was measured on a spectrum."""

import statistics
from dataclasses import dataclass, field
from itertools import groupby

from insonate_core.geometry import Array, Point
from insonate_core.screen.layout import Strip
from insonate_core.terms import Clarity, Flow, Side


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

    @property
    def pi(self) -> float | None:
        return (self.systolic_px - self.end_diastolic_px) / self.mean_px if self.mean_px > 0 else None

    @property
    def ri(self) -> float:
        return 1 - self.end_diastolic_px / self.systolic_px

    @property
    def sd(self) -> float | None:
        return self.systolic_px / self.end_diastolic_px if self.end_diastolic_px > 0 else None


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
    cm_s_per_px: float | None = None
    s_per_px: float | None = None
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
        return tuple(beat for beat in max(self.clear_runs, key=len, default=()) if not beat.clipped)

    @property
    def height(self) -> float | None:
        return statistics.median(waveform.height for waveform in self.waveforms) if self.waveforms else None

    @property
    def pi(self) -> float | None:
        return _mean([beat.pi for beat in self.measured])

    @property
    def ri(self) -> float | None:
        return _mean([beat.ri for beat in self.measured])

    @property
    def sd(self) -> float | None:
        return _mean([beat.sd for beat in self.measured])

    @property
    def psv_cm_s(self) -> float | None:
        peak = _mean([beat.systolic_px for beat in self.measured])
        return peak * self.cm_s_per_px if peak and self.cm_s_per_px else None

    @property
    def heart_rate(self) -> float | None:
        length = _mean([beat.length_px for beat in self.measured])
        return 60 / (length * self.s_per_px) if length and self.s_per_px else None


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known and len(known) == len(values) else None
