"""Heartbeats in an envelope."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.signal import find_peaks

from insonate_core import thresholds
from insonate_core.geometry import Array
from insonate_core.regions import runs
from insonate_core.terms import Flow

_LEAST_PULSATION = 0.14  # of the peak; veins and noise vary less
_LEAST_LIKENESS = 0.8


@dataclass(frozen=True)
class Diastole:
    """The end of one beat, at the foot of the next upstroke."""

    foot: int
    velocity: float
    flow: Flow
    hidden: bool
    """Whether steady signal across the baseline could hide reversed flow."""


@dataclass(frozen=True)
class Rhythm:
    velocity: Array
    """The smoothed envelope, negative where flow is reversed."""
    fine: Array
    """The envelope with only its speckle removed, which keeps the height of sharp peaks."""
    period: float
    diastoles: list[Diastole]
    unfinished: Diastole | None
    """Forward flow that stops after the last peak, although the strip ends before the next upstroke."""


def pulsation(envelope: Array) -> float:
    low, high = np.percentile(ndimage.gaussian_filter1d(envelope, len(envelope) / 250), [4, 96])
    return float(high - low)


def find_rhythm(forward: Array, opposite: Array, blind: float, spacing_px: int | None = None) -> Rhythm | None:
    """None where the envelope has no pulse. Peaks are kept apart by most of a period, unless a spacing is given."""
    forward = _bridged(forward)
    swing, top = pulsation(forward), float(np.percentile(forward, 96))
    if swing < max(_LEAST_PULSATION * top, 3 * blind):
        return None
    rough = ndimage.gaussian_filter1d(forward, len(forward) / 250, mode="nearest")
    tall = _peaks(rough, 0.36 * swing, 1)
    period = float(np.median(np.diff(tall))) if len(tall) > 1 else len(forward) / 1.5
    if period < 10:
        return None
    peaks = _peaks(rough, 0.22 * swing, spacing_px or 0.62 * period)
    smooth = ndimage.median_filter(forward, int(period * 0.025) * 2 + 1, mode="nearest")
    smooth = ndimage.gaussian_filter1d(smooth, period * 0.012, mode="nearest")
    fine = ndimage.gaussian_filter1d(forward, period * 0.008, mode="nearest")
    opposite = ndimage.median_filter(opposite, int(period * 0.025) * 2 + 1, mode="nearest")
    slope = ndimage.gaussian_filter1d(smooth, period * 0.02, order=1, mode="nearest")
    feet = [_foot(slope, peak, period) for peak in peaks]
    if not feet or not _alike(smooth, peaks, period):
        return None
    floor = max(thresholds.NO_FLOW_SHARE * top, blind + 1.5)
    # What lies across the baseline during systole is a vein or a mirror image, and never this artery.
    systoles = [np.median(opposite[peak : peak + max(2, int(period * 0.2))]) for peak in peaks]
    velocity = smooth.copy()

    def stopped(foot: int, index: int) -> Diastole:
        late = opposite[max(0, foot - int(period * 0.3)) : foot + 1]
        steady = float(max(systoles[max(0, index - 1) : index + 1]))
        if np.percentile(late, 75) <= max(floor, steady * 1.15 + floor * 0.5):
            return Diastole(foot, 0, Flow.ABSENT, hidden=steady > floor)
        dip = slice(max(0, foot - int(period * 0.6)), foot + 1)
        own, across = smooth[dip], opposite[dip]
        velocity[dip] = np.where(own <= floor, own - across, own)
        return Diastole(foot, -float(np.percentile(late, 92)), Flow.REVERSED, hidden=False)

    def diastole(foot: int, index: int) -> Diastole:
        if np.percentile(smooth[max(0, foot - int(period * 0.16)) : foot + 1], 15) <= floor:
            return stopped(foot, index)
        trough = fine[max(0, foot - int(period * 0.06)) : foot + int(period * 0.04) + 1]
        return Diastole(foot, float(np.percentile(trough, 10)), Flow.PRESENT, hidden=False)

    # The strip may begin partway through a beat, where a wobble or its own sheer edge passes for a foot.
    rises = peaks - feet
    begun = len(feet) > 1 and (
        smooth[feet[0]] > smooth[feet[1:]].max() + 0.1 * swing or rises[0] < np.median(rises) / 2
    )
    diastoles = [diastole(foot, index) for index, foot in enumerate(feet) if foot >= period * (0.15 if begun else 0.03)]
    tail = smooth[peaks[-1] : len(smooth) - len(smooth) // 200 - 2]
    unfinished = stopped(len(smooth) - 1, len(peaks)) if _ebbs(tail, floor * 1.1, top, period) else None
    return Rhythm(velocity, fine, period, diastoles, unfinished)


def _bridged(envelope: Array) -> Array:
    """Fills the narrow, sheer-sided gap at which a sweeping display is rewritten. Absent flow has sloping sides."""
    envelope, widest, edge = envelope.copy(), len(envelope) // 45, max(2, len(envelope) // 300)
    high = 0.15 * envelope.max()
    for gap in runs(envelope < high / 2):
        before, after = gap.start - edge, gap.stop + edge - 1
        if before >= 0 and after < len(envelope) and gap.stop - gap.start <= widest:
            earlier = envelope[max(0, before - widest // 2)]
            sides = envelope[before], envelope[after]
            if min(sides) > high and sides[0] > min(0.7 * earlier, 2.7 * high):
                envelope[before : after + 1] = np.linspace(*sides, after - before + 1)
    return envelope


def _ebbs(tail: Array, floor: float, top: float, period: float) -> bool:
    """Whether the envelope slopes down to nothing, as flow does, and does not drop there, as at the end of a sweep."""
    if not tail.size or tail[-1] > floor or len(tail) > 1.15 * period:
        return False
    gone = int(np.argmax(tail <= floor))
    return bool(tail[max(0, gone - 2 - int(period * 0.025))] < floor + 0.06 * top + 6 * top / period)


def _peaks(envelope: Array, prominence: float, apart: float) -> Array:
    """An upstroke that the strip's end cuts short counts too, as it closes the beat before it."""
    closed = np.append(envelope, envelope.min() - 1)
    return np.asarray(find_peaks(closed, prominence=prominence, distance=max(1, apart))[0])


def _foot(slope: Array, peak: int, period: float) -> int:
    start = max(0, int(peak - period * 0.55))
    steepest = start + int(slope[start : peak + 1].argmax())
    level = np.flatnonzero(slope[: steepest + 1] < 0.12 * slope[steepest])
    return int(level[-1]) if level.size else 0


def _alike(envelope: Array, peaks: Array, period: float) -> bool:
    """Whether the beats share a shape, which noise does not. Intermittent absent flow gives two shapes."""
    span = np.arange(-int(period * 0.25), int(period * 0.4))
    whole = [envelope[peak + span] for peak in peaks if peak + span[0] >= 0 and peak + span[-1] < len(envelope)]
    beats = [beat for beat in whole if np.ptp(beat)]
    if len(beats) < 2:  # too few to compare, so the envelope must at least be smooth
        return bool(np.abs(np.diff(envelope)).sum() < 2.6 * np.ptp(envelope) * (len(peaks) + 1))
    return bool(np.percentile(np.corrcoef(beats)[np.triu_indices(len(beats), 1)], 70) > _LEAST_LIKENESS)
