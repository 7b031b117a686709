"""Blood vessels in three dimensions. Lengths are millimetres from the colour box's centre; z leaves the slice."""

import math
from dataclasses import dataclass, replace

import numpy as np

from insonate_core.geometry import Array, unit
from insonate_core.simulate.chance import Rng, chance, log_uniform, pick
from insonate_core.terms import Under


@dataclass(frozen=True)
class Vessel:
    path: Array
    radius_mm: float
    speed_cm_s: float
    """Along the path; negative runs against it."""
    under: Array
    """An `Under` for each point of the path."""
    turbulence: float = 0.0

    @property
    def tangents(self) -> Array:
        return _normalised(np.gradient(self.path, axis=0))

    def moved(self, offset: Array) -> Vessel:
        return replace(self, path=self.path + offset)


def _normalised(vectors: Array) -> Array:
    result: Array = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return result


def _wave(rng: Rng, along: Array, wavelength: float) -> Array:
    parts = [np.sin(2 * np.pi * along / (wavelength * rng.uniform(0.6, 1.8)) + rng.uniform(0, 7)) for _ in range(2)]
    return np.asarray((parts[0] + parts[1]) / 1.4)


def wander(
    rng: Rng, through: Array, heading: float, length: float, *, bend: float, wavelength: float, dive: float = 0.0
) -> Array:
    """A smooth path whose middle is at `through`. It swings by `bend` radians in the slice and `dive` out of it."""
    along = np.linspace(-length / 2, length / 2, max(6, min(240, int(length / 0.8))))
    yaw = _wave(rng, along, wavelength) * bend
    yaw += heading - yaw[len(yaw) // 2]
    pitch = _wave(rng, along, wavelength) * dive
    steps = np.stack([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), np.sin(pitch)], axis=1)
    path = np.cumsum(steps, axis=0) * (along[1] - along[0])
    return np.asarray(path - path[len(path) // 2] + through)


def other_vessel(path: Array, radius_mm: float, speed_cm_s: float, turbulence: float = 0.0) -> Vessel:
    return Vessel(path, radius_mm, speed_cm_s, np.full(len(path), Under.OTHER_FLOW), turbulence)


def cord(rng: Rng, axis: Array, size: float, pulse: float) -> list[Vessel]:
    """Two arteries (now and then one) coiled with a wider vein round `axis`, flowing against it.

    `size` is 1 near term. `pulse` is the arteries' speed as a share of its systolic peak.
    """
    vein_radius = size * rng.uniform(3.2, 4.4)
    artery_radius = vein_radius * rng.uniform(0.48, 0.7)
    tangents = _normalised(np.gradient(axis, axis=0))
    beside = _normalised(np.cross(tangents, [0.01, 0, 1]))
    above = np.cross(tangents, beside)
    along = np.cumsum(np.linalg.norm(np.gradient(axis, axis=0), axis=1))
    pitch = size * (rng.uniform(120, 400) if chance(rng, 0.07) else log_uniform(rng, 22, 100))
    turn = pick(rng, -1, 1) * 2 * np.pi * along / pitch + rng.uniform(0, 7) + 0.4 * _wave(rng, along, 70)

    def coiled(radius: float, lead: float) -> Array:
        return np.asarray(
            axis + radius * (np.cos(turn + lead)[:, None] * beside + np.sin(turn + lead)[:, None] * above)
        )

    vein_coil = vein_radius * rng.uniform(0.2, 1.15)
    artery_coil = vein_radius + artery_radius + size * rng.uniform(0.3, 1.3) - vein_coil * 0.85
    apart = math.asin(min(1, artery_radius / artery_coil)) * rng.uniform(1.1, 1.7)
    way = pick(rng, -1, 1)
    artery_speed, vein_speed = way * pulse * rng.uniform(32, 62), -way * rng.uniform(11, 19)
    leads = [0.0] if chance(rng, 0.06) else [-apart, apart]
    arteries, vein = np.full(len(axis), Under.FREE_ARTERY), np.full(len(axis), Under.FREE_VEIN)
    swirl = rng.uniform(0.05, 0.4) * chance(rng, 0.6)  # as much as other vessels have, or mottling would mean "no cord"
    return [
        *(Vessel(coiled(artery_coil, lead), artery_radius, artery_speed, arteries, swirl) for lead in leads),
        Vessel(coiled(vein_coil, np.pi), vein_radius, vein_speed, vein, swirl / 2),
    ]


def tree(rng: Rng, root: Array, heading: float, length: float, radius: float, speed: float) -> list[Vessel]:
    """A vessel that forks into thinner, slower ones, as in a kidney or a placenta."""
    path = wander(rng, np.zeros(3), heading, length, bend=0.35, wavelength=length * 1.5, dive=0.25)
    path += root - path[0]
    branches = [other_vessel(path, radius, speed, 0.25)]
    if radius > 0.9:
        for side in (-1, 1):
            turned = heading + side * rng.uniform(0.2, 0.9)
            branches += tree(rng, path[-1], turned, length * 0.75, radius * 0.68, speed * 0.75)
    return branches


def in_slice(heading: float, distance: float = 1.0) -> Array:
    return np.append(unit(math.degrees(heading)) * distance, 0)
