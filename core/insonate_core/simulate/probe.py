"""The shape of the 2D image and of the colour box within it."""

import math
from dataclasses import dataclass

import numpy as np

from insonate_core.geometry import Array, Beam, Box, FanBeam, ParallelBeam, Point, Segment, point_of
from insonate_core.simulate.chance import Rng, chance, log_uniform, pick


@dataclass(frozen=True)
class Field:
    """The area between two beams and two depths. A beam is named by its angle in a fan, or else by its x."""

    beam: Beam
    left: float
    right: float
    near: float
    far: float

    def points(self, line: Array | float, depth: Array | float) -> Array:
        line, depth = np.broadcast_arrays(line, depth)
        match self.beam:
            case FanBeam((x, y)):
                return np.stack([x + depth * np.sin(line), y + depth * np.cos(line)], axis=-1)
            case ParallelBeam((dx, dy)):
                return np.stack([line + (depth - self.near) * dx / dy, depth], axis=-1)

    def locate(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The beam and the depth of each point."""
        match self.beam:
            case FanBeam((x0, y0)):
                return np.arctan2(x - x0, y - y0), np.sqrt((x - x0) ** 2 + (y - y0) ** 2)
            case ParallelBeam((dx, dy)):
                return x - (y - self.near) * dx / dy, y + 0 * x

    def covers(self, x: Array, y: Array) -> Array:
        line, depth = self.locate(x, y)
        return (line >= self.left) & (line <= self.right) & (depth >= self.near) & (depth <= self.far)

    def heading(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The beam's unit direction at each point."""
        line = self.locate(x, y)[0]
        if isinstance(self.beam, ParallelBeam):
            line = np.full_like(line, math.atan2(*self.beam.direction))
        return np.sin(line), np.cos(line)

    def along(self, line: float) -> Segment:
        return point_of(self.points(line, self.near)), point_of(self.points(line, self.far))

    @property
    def outline(self) -> Array:
        lines = np.linspace(self.left, self.right, 24)
        return np.concatenate([self.points(lines, self.near), self.points(lines[::-1], self.far)])

    @property
    def centre(self) -> Point:
        return point_of(self.points((self.left + self.right) / 2, (self.near + self.far) / 2))


def random_sector(rng: Rng, area: Box) -> Field:
    """A curved, phased, zoomed or linear image that fills the area, or overruns it and is cut off."""
    x = area.centre[0] + rng.uniform(-0.04, 0.04) * area.width
    if chance(rng, 0.16):
        half = min(area.width / 2, area.height * rng.uniform(0.4, 0.9))
        return Field(ParallelBeam((0, 1)), x - half, x + half, area.y0, area.y1)
    standoff = pick(rng, rng.uniform(0, 0.08), *rng.uniform(0.15, 0.6, 3), rng.uniform(0.6, 1.8))
    half = math.radians(rng.uniform(20, 45)) / max(1, standoff * 1.5)
    near = standoff * area.height
    top = area.y0 - area.height * rng.uniform(0, 0.2) * chance(rng, 0.2)
    y = top - near * math.cos(half)
    far = area.y1 - y + area.height * rng.uniform(0, 0.2) * chance(rng, 0.25)
    return Field(FanBeam((x, y)), -half, half, near, far)


def random_colour_box(rng: Rng, sector: Field) -> Field:
    width, depth = sector.right - sector.left, sector.far - sector.near
    share = rng.uniform(0.85, 1.25) if chance(rng, 0.08) else log_uniform(rng, 0.27, 0.8)
    down = min(0.97, min(share, 0.8) * rng.uniform(0.8, 1.25)) * depth
    near = sector.near + (depth - down) * rng.beta(2.5, 2.5)
    px_per_line = near + down / 2 if isinstance(sector.beam, FanBeam) else 1
    across = width if share > 0.85 else min(width, down * log_uniform(rng, 0.75, 1.8) / px_per_line)
    left = sector.left + (width - across) * rng.beta(2.5, 2.5)
    beam = sector.beam
    if isinstance(beam, ParallelBeam) and chance(rng, 0.5):
        steer = math.radians(rng.uniform(8, 25)) * pick(rng, -1, 1)
        beam, left = ParallelBeam((math.sin(steer), math.cos(steer))), left - down * math.tan(steer) / 2
    return Field(beam, left, left + across, near, near + down)
