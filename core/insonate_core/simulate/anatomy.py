"""What the colour box is put over: a free loop of cord, or one of the many things that are not."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

import numpy as np

from insonate_core.geometry import Array
from insonate_core.simulate.chance import Rng, chance, log_uniform, pick
from insonate_core.simulate.vessels import Vessel, cord, in_slice, other_vessel, tree, wander
from insonate_core.terms import Under


class Subject(StrEnum):
    FREE_LOOP = auto()
    INSERTION = auto()
    BLADDER = auto()
    TISSUE_VESSELS = auto()
    UTERINE = auto()
    CEREBRAL = auto()
    PERFUSION = auto()
    CYST = auto()
    HEART = auto()
    LARGE_VESSEL = auto()
    NO_FLOW = auto()


@dataclass(frozen=True)
class Ellipse:
    centre: Array
    long_mm: float
    short_mm: float
    heading: float

    def distance(self, x: Array, y: Array) -> Array:
        """Roughly how far outside it each point lies, in millimetres; negative inside."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        x, y = x - float(self.centre[0]), y - float(self.centre[1])
        reach = np.sqrt(((x * cos + y * sin) / self.long_mm) ** 2 + ((y * cos - x * sin) / self.short_mm) ** 2)
        return np.asarray((reach - 1) * self.short_mm)

    def rim(self, start: float, end: float, gap_mm: float) -> Array:
        turn = np.linspace(start, end, 40)[:, None]
        long = np.cos(turn) * in_slice(self.heading, self.long_mm + gap_mm)
        return np.asarray(
            self.centre + long + np.sin(turn) * in_slice(self.heading + np.pi / 2, self.short_mm + gap_mm)
        )


@dataclass(frozen=True)
class Anatomy:
    """Vessels, and the fluid and bodies round them."""

    vessels: list[Vessel] = field(default_factory=list)
    cord: list[Vessel] = field(default_factory=list)
    """Vessels that float in amniotic fluid, sheathed in jelly."""
    cavities: list[Ellipse] = field(default_factory=list)
    bodies: list[Ellipse] = field(default_factory=list)
    """Tissue that the fluid leaves standing."""


def _spot(rng: Rng, width: float, depth: float = 1.0) -> Array:
    return np.array([*rng.uniform(-width / 2, width / 2, 2), rng.normal(0, depth)])


def _heading(rng: Rng) -> float:
    return rng.uniform(0, 2 * np.pi)


def _speed(rng: Rng, low: float, high: float) -> float:
    return pick(rng, -1, 1) * log_uniform(rng, low, high)


def _free_loop(rng: Rng, width: float, pulse: float) -> Anatomy:
    size, vessels = rng.uniform(0.6, 1.25), list[Vessel]()
    if chance(rng, 0.25):  # zoomed until the cord fills the box
        size = min(1.5, max(size, width / rng.uniform(20, 36)))
    heading = _heading(rng) if chance(rng, 0.6) else rng.normal(np.pi / 2, 0.5)
    centre = _spot(rng, width * 0.35, 2.9 * size)
    for _ in range(pick(rng, 1, 1, 1, 2, 2, 3) if width > 42 * size else 1):
        axis = wander(
            rng, centre, heading, width * 1.9, bend=rng.uniform(0.1, 1.0), wavelength=110, dive=rng.uniform(0, 0.5)
        )
        if chance(rng, 0.22):  # crossing the slice steeply, so that only a few round blobs show
            axis = centre + (axis - centre) * [0.75, 0.75, 1]
            axis[:, 2] += np.linspace(-1, 1, len(axis)) * width * rng.uniform(0.3, 1.3)
        vessels += cord(rng, axis, size, pulse)
        centre = centre + in_slice(heading + pick(rng, -1, 1) * np.pi / 2, size * rng.uniform(17, 30))
        heading += rng.normal(0, 0.5)
    if chance(rng, 0.85):
        return Anatomy(cord=vessels)
    # The placenta or the fetus is in the box too, with vessels of its own.
    centre, path = in_slice(_heading(rng), width * 0.8), np.concatenate([vessel.path for vessel in vessels])
    radius = max(1, float(np.linalg.norm(path - centre, axis=1).min()) - 5)
    body = Ellipse(centre, radius, radius, 0)
    own = [v for v in _specks(rng, width, 25) if body.distance(v.path[:, 0], v.path[:, 1]).max() < -2]
    return Anatomy(own, vessels, bodies=[body])


def _insertion(rng: Rng, width: float, pulse: float) -> Anatomy:
    """A cord that meets the placenta or the fetal abdomen. It is free only well away from there."""
    size, heading = rng.uniform(0.5, 1.05), _heading(rng)
    root, radius = in_slice(heading, -width * rng.uniform(-0.1, 0.25)), rng.uniform(25, 90)
    body = Ellipse(root - in_slice(heading, radius), radius, radius * rng.uniform(1, 1.5), heading)
    axis = wander(rng, root, heading + rng.normal(0, 0.3), width * 1.6, bend=0.3, wavelength=110, dive=0.2)
    outer, inner = [], []
    for vessel in cord(rng, axis[len(axis) // 2 - 2 :], size, pulse):
        away = np.linalg.norm(vessel.path - root, axis=1)
        under = np.select([away < 14, away < 26], [Under.OTHER_FLOW, Under.UNLABELLED], vessel.under)
        outer.append(replace(vessel, under=under))
        inward = heading + np.pi + rng.normal(0, 0.8)
        path = wander(rng, np.zeros(3), inward, rng.uniform(12, 40), bend=0.4, wavelength=50, dive=0.2)
        inner.append(other_vessel(path - path[0] + vessel.path[0], vessel.radius_mm * 0.8, -vessel.speed_cm_s))
    return Anatomy(inner, outer, bodies=[body])


def _bladder(rng: Rng, width: float, pulse: float) -> Anatomy:
    long = width * rng.uniform(0.1, 0.3)
    bladder = Ellipse(_spot(rng, width * 0.25, 0), long, long * rng.uniform(0.55, 0.95), _heading(rng))
    radius, speed = rng.uniform(1.0, 2.2), _speed(rng, 25, 50) * pulse
    arteries = []
    for side in (-1, 1):
        rim = bladder.rim(side * rng.uniform(1.9, 2.6), side * 0.55, radius * 1.3)
        meeting = bladder.centre + in_slice(bladder.heading, long * rng.uniform(1.7, 2.4))
        arteries.append(other_vessel(np.concatenate([rim, np.linspace(rim[-1], meeting, 16)[1:]]), radius, speed))
    return Anatomy(arteries, cavities=[bladder])


def _specks(rng: Rng, width: float, count: int) -> list[Vessel]:
    return [
        other_vessel(
            wander(rng, _spot(rng, width), _heading(rng), log_uniform(rng, 2, 16), bend=0.7, wavelength=14, dive=0.5),
            log_uniform(rng, 0.4, 1.7),
            _speed(rng, 6, 35),
            0.3,
        )
        for _ in range(count)
    ]


def _tissue_vessels(rng: Rng, width: float, pulse: float) -> Anatomy:
    vessels = _specks(rng, width, pick(rng, 0, 0, 2, 5))
    for _ in range(pick(rng, 1, 1, 2, 3)):
        heading, radius, speed = _heading(rng), log_uniform(rng, 1.1, 4.5), _speed(rng, 12, 70)
        length, bend, dive = width * rng.uniform(0.3, 1.5), rng.uniform(0.1, 0.9), rng.uniform(0, 0.6)
        path = wander(rng, _spot(rng, width * 0.6), heading, length, bend=bend, wavelength=55, dive=dive)
        vessels.append(other_vessel(path, radius, speed * pulse, rng.uniform(0, 0.35)))
        if chance(rng, 0.4):  # most arteries have a vein beside them, but do not coil round it
            beside = path + in_slice(heading + np.pi / 2, radius * rng.uniform(2.4, 3.4))
            vessels.append(other_vessel(beside, radius * rng.uniform(0.9, 1.5), -speed * rng.uniform(0.3, 0.7), 0.1))
    return Anatomy(vessels)


def _uterine(rng: Rng, width: float, pulse: float) -> Anatomy:
    """A fast, tortuous artery that crosses the iliac vessels."""
    heading, centre = _heading(rng), _spot(rng, width * 0.35)
    vessels = _specks(rng, width, int(rng.integers(0, 7)))
    for offset in range(pick(rng, 1, 1, 2)):
        through = centre + in_slice(heading + np.pi / 2, 10 * offset + rng.uniform(-8, 8))
        path = wander(rng, through, heading, width * rng.uniform(0.2, 1.1), bend=0.25, wavelength=90, dive=0.35)
        vessels.append(other_vessel(path, rng.uniform(2.8, 5.5), _speed(rng, 10, 45), 0.15))
    for _ in range(pick(rng, 1, 2, 2, 3)):
        through, length = centre + _spot(rng, 22), width * rng.uniform(0.35, 1.2)
        path = wander(rng, through, _heading(rng), length, bend=rng.uniform(0.3, 1.2), wavelength=38, dive=0.3)
        vessels.append(other_vessel(path, rng.uniform(1.2, 2.7), _speed(rng, 35, 110) * pulse, 0.3))
    return Anatomy(vessels)


def _cerebral(rng: Rng, width: float, pulse: float) -> Anatomy:
    """The circle of Willis, with the middle and posterior cerebral arteries leaving it."""
    ring = Ellipse(_spot(rng, width * 0.3, 0), rng.uniform(5, 9), rng.uniform(4, 7), rng.normal(0, 0.4))
    radius, speed, vessels = rng.uniform(1.0, 2.0), rng.uniform(25, 60) * pulse, []
    for side in (-1, 1):
        rim = ring.rim(0, side * rng.uniform(2, 3.1), 0)
        vessels.append(other_vessel(rim, radius * 0.8, _speed(rng, 15, 40), 0.2))
        for start, swing, length in ((12, 1.25, rng.uniform(20, 42)), (34, 2.3, rng.uniform(6, 24))):
            path = wander(rng, np.zeros(3), ring.heading + side * swing, length, bend=0.2, wavelength=40, dive=0.1)
            vessels.append(other_vessel(path - path[0] + rim[start], radius, speed, 0.15))
    return Anatomy(vessels)


def _perfusion(rng: Rng, width: float, pulse: float) -> Anatomy:
    vessels = _specks(rng, width * rng.uniform(0.4, 1), int(log_uniform(rng, 2, 45)))
    for _ in range(pick(rng, 0, 1, 2)):
        root = _spot(rng, width * 0.6)
        vessels += tree(rng, root, _heading(rng), width * 0.2, rng.uniform(1, 2.6), _speed(rng, 12, 50) * pulse)
    return Anatomy(vessels)


def _cyst(rng: Rng, width: float, pulse: float) -> Anatomy:
    """Dark fluid with flow in its wall, or a jet into it: fluid alone must not make a cord."""
    long = width * rng.uniform(0.2, 0.7)
    cyst = Ellipse(_spot(rng, width * 0.5, 0), long, long * rng.uniform(0.35, 0.9), _heading(rng))
    vessels = [v for v in _specks(rng, width, 8) if cyst.distance(v.path[:, 0], v.path[:, 1]).min() > 0]
    for start in rng.uniform(0, 7, rng.integers(0, 5)):
        radius = log_uniform(rng, 0.7, 3)
        rim = cyst.rim(start, start + rng.uniform(0.1, 1.0), radius + rng.uniform(0, 4))
        vessels.append(other_vessel(rim, radius, _speed(rng, 10, 50) * pulse, 0.3))
    if chance(rng, 0.3):
        jet = wander(rng, cyst.centre, _heading(rng), long, bend=0.2, wavelength=50)
        vessels.append(other_vessel(jet, rng.uniform(1.5, 6), _speed(rng, 15, 70), rng.uniform(0.2, 1.2)))
    return Anatomy(vessels, cavities=[cyst])


def _heart(rng: Rng, width: float, pulse: float) -> Anatomy:
    heading, centre, radius = _heading(rng), _spot(rng, width * 0.3, 0), width * rng.uniform(0.07, 0.2)
    speed, turbulence, vessels, chambers = _speed(rng, 15, 70), log_uniform(rng, 0.1, 1.1), [], []
    for side in (-1, 1):
        middle = centre + in_slice(heading + np.pi / 2, side * radius * 1.25)
        for end, long in ((1, 2.0), (-1, 1.2)):
            chambers.append(Ellipse(middle + in_slice(heading, end * radius * long), radius * long, radius, heading))
        if side == 1 or chance(rng, 0.7):
            path = wander(rng, middle, heading, radius * rng.uniform(1, 5), bend=0.3, wavelength=radius * 8)
            vessels.append(other_vessel(path, radius * rng.uniform(0.6, 1), speed * pick(rng, 1, 1, -1), turbulence))
    return Anatomy(vessels, cavities=chambers)


def _large_vessel(rng: Rng, width: float, pulse: float) -> Anatomy:
    """A carotid, an aorta or a portal vein, alone or beside another."""
    heading, radius = rng.normal(0, 0.45), width * rng.uniform(0.05, 0.18)
    path = wander(rng, _spot(rng, width * 0.3), heading, width * 2.2, bend=0.12, wavelength=width * 2)
    vessels = [other_vessel(path, radius, _speed(rng, 25, 90) * pulse, rng.uniform(0, 0.25))]
    if chance(rng, 0.4):
        beside = path + in_slice(heading + np.pi / 2, radius * 2.3)
        vessels.append(other_vessel(beside, radius * rng.uniform(0.6, 1.1), _speed(rng, 15, 50), 0.1))
    return Anatomy(vessels)


_BUILDERS: dict[Subject, Callable[[Rng, float, float], Anatomy]] = {
    Subject.FREE_LOOP: _free_loop,
    Subject.INSERTION: _insertion,
    Subject.BLADDER: _bladder,
    Subject.TISSUE_VESSELS: _tissue_vessels,
    Subject.UTERINE: _uterine,
    Subject.CEREBRAL: _cerebral,
    Subject.PERFUSION: _perfusion,
    Subject.CYST: _cyst,
    Subject.HEART: _heart,
    Subject.LARGE_VESSEL: _large_vessel,
    Subject.NO_FLOW: lambda rng, width, pulse: Anatomy(),
}

SUBJECT_SHARES = dict(zip(Subject, (60, 3.5, 2.5, 8, 10, 2.5, 4, 3.5, 3, 2.5, 0.5), strict=True))


def random_anatomy(rng: Rng, subject: Subject, width_mm: float, pulse: float) -> Anatomy:
    return _BUILDERS[subject](rng, width_mm, pulse)
