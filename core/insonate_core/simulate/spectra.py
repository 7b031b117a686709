"""The pulsed-wave spectrum: a histogram of blood velocity for each instant, speckled and log-compressed."""

from dataclasses import dataclass

import cv2
import numpy as np

from insonate_core.geometry import Array
from insonate_core.simulate.chance import Rng, blurred, chance, log_uniform, ramp, texture, weighted
from insonate_core.simulate.pulses import Beat, Pulse, velocities
from insonate_core.terms import Side


@dataclass(frozen=True)
class SpectrumSettings:
    seconds: float = 3.2
    scale_cm_s: float = 50
    """The velocity at the strip's edge on the artery's side."""
    room: float = 0.68
    """The share of the strip's height on the artery's side of the baseline."""
    side: Side = Side.ABOVE
    brightness: float = 0.72
    background: float = 0.0
    """The brightness of the noise where there is no signal."""
    wall_filter_cm_s: float = 1.5
    vein_cm_s: float = 0.0
    window: float = 0.0
    """How much darker slow flow is in systole, as with a small gate in the middle of a vessel."""
    mirror: float = 0.0
    thump: float = 0.0
    swept: float = 1.0
    wraps: bool = True
    signal: bool = True


def random_spectrum_settings(rng: Rng, pulse: Pulse) -> SpectrumSettings:
    beats = weighted(rng, {rng.uniform(3.6, 10): 16, rng.uniform(1.8, 3.6): 2, rng.uniform(10, 17): 2})
    height = weighted(rng, {rng.uniform(0.5, 0.93): 15, rng.uniform(0.25, 0.5): 4, rng.uniform(1.06, 1.3): 1.2})
    scale = pulse.peak_cm_s / height
    room = weighted(rng, {0.5: 3, rng.uniform(0.55, 0.85): 6, rng.uniform(0.85, 0.97): 1})
    if pulse.diastole < 0:
        room = min(room, 1 / (1 - pulse.diastole * height * 1.15))
    return SpectrumSettings(
        seconds=beats * 60 / pulse.heart_rate,
        scale_cm_s=scale,
        room=room,
        side=Side.BELOW if chance(rng, 0.22) else Side.ABOVE,
        brightness=rng.uniform(0.15, 0.3) if chance(rng, 0.08) else rng.uniform(0.48, 0.92),
        background=weighted(rng, {0.0: 6, rng.uniform(0.02, 0.14): 3.4, rng.uniform(0.3, 0.45): 0.6}),
        wall_filter_cm_s=pulse.peak_cm_s * rng.uniform(0, 0.07) * chance(rng, 0.65),
        vein_cm_s=pulse.peak_cm_s * rng.uniform(0.06, 0.38) * chance(rng, 0.55 if pulse.diastole >= 0 else 0.1),
        window=weighted(rng, {0.0: 10, rng.uniform(0, 0.5): 9, rng.uniform(0.5, 1.2): 1}),
        mirror=rng.uniform(0.1, 0.3) * chance(rng, 0.1),
        thump=rng.uniform(0.5, 1) * chance(rng, 0.4),
        swept=rng.uniform(0.55, 0.95) if chance(rng, 0.15) else 1,
        wraps=chance(rng, 0.7),
        signal=chance(rng, 0.96),
    )


def _lobe(velocity: Array, envelope: Array, softness: float, window: float) -> Array:
    """Brightness between the baseline and the envelope, whichever side of it that is."""
    speed, top = velocity * np.sign(envelope), np.abs(envelope)
    inside = ramp((top - speed) / (softness + 0.06 * top)) * (speed > 0)
    slow = np.clip(1 - speed / (top + 1e-3), 0, 1)
    clear = np.minimum(window * slow * (top / (top.max() + 1e-3)) ** 2, 1)
    return np.asarray(inside * (1 - clear) * (0.86 + 0.14 * np.sqrt(slow)))


def spectrogram(
    rng: Rng, pulse: Pulse, settings: SpectrumSettings, width: int, height: int
) -> tuple[Array, Array, list[Beat]]:
    """Brightness from 0 to 1, the envelope in cm/s for each column, and the complete beats."""
    envelope, beats = velocities(rng, pulse, settings.seconds, width)
    columns, bins = min(width, int(rng.uniform(300, 640))), min(height, int(rng.uniform(90, 200)))
    span = settings.scale_cm_s / settings.room
    velocity = (settings.scale_cm_s - (np.arange(bins, dtype=np.float32) + 0.5) / bins * span)[:, None]
    at = (np.arange(columns) + 0.5) * width / columns - 0.5
    clean = np.interp(at, np.arange(width), envelope).astype(np.float32)[None]
    jitter = texture(rng, (1, columns), 1.3) * rng.uniform(0.008, 0.03)
    top, softness = clean + jitter * np.sqrt(np.abs(clean) * pulse.peak_cm_s), pulse.peak_cm_s * rng.uniform(0.02, 0.07)
    level = _lobe(velocity, top, softness, settings.window)
    if settings.wraps and top.max() > settings.scale_cm_s:
        level = np.maximum(level, _lobe(velocity + span, top, softness, settings.window))
    if settings.mirror:
        level = np.maximum(level, settings.mirror * _lobe(-velocity, top * 0.8, softness * 3, 0))
    if settings.vein_cm_s:
        vein = settings.vein_cm_s * (
            1 + texture(rng, (1, columns), columns / 3) * (0.09 + pulse.breathing) + jitter * 2
        )
        level = np.maximum(level, _lobe(-velocity, vein, softness, 0) * min(1, rng.uniform(0.55, 1.2)))
    if settings.wall_filter_cm_s:
        level *= ramp((np.abs(velocity) - settings.wall_filter_cm_s) / (span / bins * 1.5))
    level *= settings.brightness * settings.signal * (1 + 0.05 * texture(rng, (1, columns), columns / 5))
    if settings.thump and settings.signal:  # the vessel's wall moves with each upstroke
        rising = blurred(np.clip(np.gradient(clean, axis=1), 0, None), 1.5)
        knock = rising / (rising.max() + 1e-6) * np.exp(-((velocity / (pulse.peak_cm_s * 0.06)) ** 2))
        level = np.maximum(level, knock * settings.thump * settings.brightness * 1.3)
    grain = rng.uniform(1, 3.5)
    speckle = np.minimum(texture(rng, (bins, columns), rng.uniform(1, 1.6), grain), 1.3)
    level += speckle * np.sqrt(level * settings.brightness) * log_uniform(rng, 0.07, 0.3) * (1.3 - level)
    noise = texture(rng, (bins, columns), 1, grain)
    level = np.maximum(
        level, settings.background * (1 + noise * 0.4) + np.clip(noise - 2.6, 0, 1) * rng.uniform(0, 0.3)
    )
    picture = np.clip(cv2.resize(level.astype(np.float32), (width, height)), 0, 1)
    swept = round(width * settings.swept)
    picture[:, swept:] = 0
    beats = [beat for beat in beats if beat.end < swept and settings.signal]
    return picture[::-1] if settings.side is Side.BELOW else picture, envelope[:swept], beats


def m_mode(rng: Rng, width: int, height: int) -> Array:
    """Layers of tissue that move with the heart: a strip that is not a spectrum."""
    rows = np.arange(height, dtype=np.float32)[:, None]
    beat = np.sin(np.linspace(0, rng.uniform(12, 70), width, dtype=np.float32)) ** int(rng.choice([1, 1, 3, 6]))
    moved = rows + beat * texture(rng, (height, 1), 1, height / 5) * height * rng.uniform(0.01, 0.07) * rows / height
    layers = texture(rng, (height, 1), 1, height / rng.uniform(5, 14)) + texture(rng, (height, 1), 1, 2.5) * 0.6
    level = np.interp(moved, rows[:, 0], layers[:, 0]) * rng.uniform(0.12, 0.3) + rng.uniform(0.15, 0.45)
    return np.asarray(np.clip(level * (1 + 0.15 * texture(rng, (height, width), 4, 1)), 0, 1), np.float32)
