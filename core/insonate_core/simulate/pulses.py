"""Blood velocity through the heartbeat, with the indices that follow from it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from insonate_core.geometry import Array
from insonate_core.simulate.chance import Rng, chance, pick, weighted
from insonate_core.terms import Flow


@dataclass(frozen=True)
class Pulse:
    peak_cm_s: float = 42
    diastole: float = 0.33
    """End-diastolic velocity as a share of the peak: 0 is absent flow, and less is reversed."""
    heart_rate: float = 140
    upstroke: float = 0.24
    """The share of the beat from its foot to its peak."""
    decay: float = 1.6
    forward_until: float = 0.7
    """With absent or reversed flow, the share of the beat after which forward flow stops."""
    notch: float = 0.0
    breathing: float = 0.0
    """How much fetal breathing swings the peaks, as a share."""
    intermittent: bool = False
    """Whether some beats keep forward flow although `diastole` says otherwise."""

    @property
    def flow(self) -> Flow:
        return Flow.PRESENT if self.diastole > 0 else Flow.ABSENT if self.diastole == 0 else Flow.REVERSED


@dataclass(frozen=True)
class Beat:
    start: int
    peak: int
    end: int
    pi: float
    ri: float


def random_pulse(rng: Rng, *, umbilical: bool = True, flow: Flow | None = None) -> Pulse:
    if not umbilical and flow is None:
        return Pulse(
            peak_cm_s=rng.uniform(30, 120),
            diastole=pick(rng, *rng.uniform(0.12, 0.85, 4), 0, -rng.uniform(0.15, 0.6)),
            heart_rate=pick(rng, rng.uniform(55, 100), rng.uniform(115, 160)),
            upstroke=rng.uniform(0.08, 0.2),
            decay=rng.uniform(1.8, 6),
            forward_until=rng.uniform(0.3, 0.6),
            notch=rng.uniform(0.05, 0.2) * chance(rng, 0.35),
        )
    flow = flow or weighted(rng, {Flow.PRESENT: 7, Flow.ABSENT: 1.5, Flow.REVERSED: 1.5})
    diastole = {Flow.PRESENT: rng.uniform(0.17, 0.55), Flow.ABSENT: 0, Flow.REVERSED: -rng.uniform(0.15, 0.4)}[flow]
    return Pulse(
        peak_cm_s=rng.uniform(26, 65),
        diastole=diastole,
        heart_rate=rng.uniform(112, 172),
        upstroke=rng.uniform(0.17, 0.29),
        decay=rng.uniform(1.3, 2.3),
        forward_until=rng.uniform(0.55, 0.82),
        breathing=rng.uniform(0.18, 0.35) * chance(rng, 0.06),
        intermittent=flow is not Flow.PRESENT and chance(rng, 0.2),
    )


def _one_beat(pulse: Pulse, phase: Array, foot: float, peak: float, diastole: float) -> Array:
    rise = np.clip(phase / pulse.upstroke, 0, 1)
    rising = foot + (peak - foot) * np.sin(np.pi / 2 * rise) ** 1.5
    until = 1 if diastole > 0 else pulse.forward_until
    fall = np.clip((phase - pulse.upstroke) / (until - pulse.upstroke), 0, 1)
    rounded = (np.sqrt(fall**2 + 0.012) - 0.012**0.5) / (1.012**0.5 - 0.012**0.5)
    decay = pulse.decay if diastole > 0 else pulse.decay * 0.4
    shape = (np.exp(-decay * rounded) - np.exp(-decay)) / (1 - np.exp(-decay))
    falling = max(diastole, 0) + (peak - max(diastole, 0)) * shape
    falling -= pulse.notch * peak * np.exp(-(((phase - 0.42) / 0.05) ** 2))
    if diastole < 0:
        falling += diastole * np.sin(0.6 * np.pi * np.clip((phase - until) / (1 - until), 0, 1))
    return np.asarray(np.where(phase < pulse.upstroke, rising, falling))


def velocities(rng: Rng, pulse: Pulse, seconds: float, samples: int) -> tuple[Array, list[Beat]]:
    """The greatest velocity at each sample, in cm/s, and the beats that lie wholly among them."""
    period = 60 / pulse.heart_rate * samples / seconds
    lengths = period * rng.normal(1, 0.012 + pulse.breathing * 0.1, int(samples / period * 1.2) + 4)
    feet = np.rint(np.cumsum(lengths) - period * rng.uniform(2, 3)).astype(int)
    breath, foot, pieces, beats = rng.uniform(0, 7), max(pulse.diastole, 0) * pulse.peak_cm_s, [], []
    for index, (start, end) in enumerate(pairwise(feet.tolist())):
        swing = pulse.breathing * np.sin(breath + index * 2.2)
        peak = pulse.peak_cm_s * (rng.normal(1, 0.018) + swing)
        share = 0.17 if pulse.intermittent and index % 2 else pulse.diastole * (rng.normal(1, 0.025) + swing)
        piece = _one_beat(pulse, np.arange(end - start) / (end - start), foot, peak, share * peak)
        pieces.append(piece)
        foot = float(piece[-1])
        if start >= 0 and end < samples:
            drop = peak - share * peak
            beats.append(Beat(start, start + int(piece.argmax()), end, drop / float(piece.mean()), drop / peak))
    return np.concatenate(pieces)[-feet[0] :][:samples], beats
