"""Points, boxes and beams in a frame's own pixels: x to the right, y down, pixel centres at whole numbers."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Image = NDArray[Any]
"""Rows, columns and RGB, as bytes."""
type Point = tuple[float, float]
type Segment = tuple[Point, Point]


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float | None = None) -> Self:
        (x, y), height = centre, width if height is None else height
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def bounding(cls, points: Array) -> Self:
        return cls(*map(float, points.min(axis=0)), *map(float, points.max(axis=0)))

    @classmethod
    def of(cls, image: Array) -> Self:
        return cls(0, 0, image.shape[1], image.shape[0])

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def centre(self) -> Point:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (max(0, round(value)) for value in self)
        return slice(y0, y1), slice(x0, x1)

    def contains(self, point: Point) -> bool:
        return self.x0 <= point[0] <= self.x1 and self.y0 <= point[1] <= self.y1

    def grown(self, margin: float) -> Box:
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def within(self, other: Box) -> Box:
        return Box(max(self.x0, other.x0), max(self.y0, other.y0), min(self.x1, other.x1), min(self.y1, other.y1))

    def rounded(self) -> Box:
        return Box(*map(round, self))


@dataclass(frozen=True)
class FanBeam:
    """Beams that spread from one point, as from a curved or phased probe."""

    origin: Point

    def angle_at(self, point: Point) -> float:
        return axis_deg(point[0] - self.origin[0], point[1] - self.origin[1])


@dataclass(frozen=True)
class ParallelBeam:
    """Beams that all run one way, as from a linear probe, steered or not."""

    direction: Point

    def angle_at(self, point: Point) -> float:
        return axis_deg(*self.direction)


type Beam = FanBeam | ParallelBeam


def axis_deg(dx: float, dy: float) -> float:
    """The angle of an axis, from +x towards +y, in [0, 180)."""
    return (math.degrees(math.atan2(dy, dx)) + 360) % 180


def turn_deg(start: float, end: float) -> float:
    """The shorter turn from one axis to another, in [-90, 90); positive is clockwise on screen."""
    return (end - start + 90) % 180 - 90


def insonation_deg(beam: Beam | None, point: Point, vessel_deg: float | None) -> float | None:
    return None if beam is None or vessel_deg is None else abs(turn_deg(beam.angle_at(point), vessel_deg))


def unit(angle_deg: float) -> Array:
    return np.array([math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))])


def point_of(values: Array) -> Point:
    return float(values[0]), float(values[1])


@dataclass(frozen=True)
class Grid:
    """Cells laid over a box of the frame, and the mapping between the two."""

    box: Box
    columns: int
    rows: int

    @classmethod
    def over(cls, box: Box, most: int) -> Self:
        """Square cells, no smaller than a pixel, and at most `most` of them each way."""
        step = max(1, box.width / most, box.height / most)
        return cls(box, max(2, round(box.width / step)), max(2, round(box.height / step)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def steps(self) -> Array:
        return np.array([self.box.width / self.columns, self.box.height / self.rows])

    @property
    def step(self) -> float:
        return float(self.steps.mean())

    def to_cells(self, points: Array | Point | Segment) -> Array:
        cells: Array = (np.asarray(points) - self.box[:2] + 0.5) / self.steps - 0.5
        return cells

    def to_frame(self, cells: Array | Point) -> Array:
        points: Array = (np.asarray(cells) + 0.5) * self.steps + self.box[:2] - 0.5
        return points

    def centres(self) -> tuple[Array, Array]:
        """The frame's x of each column and y of each row, shaped to broadcast together."""
        (x, y), (dx, dy) = self.to_frame((0, 0)), self.steps
        xs, ys = x + dx * np.arange(self.columns), y + dy * np.arange(self.rows)
        return xs[None].astype(np.float32), ys[:, None].astype(np.float32)

    def sample(self, image: Image, *, roughly: bool = False) -> Image:
        """The image on this grid; black where the box overruns it."""
        box = self.box.rounded()
        inside = box.within(Box.of(image))
        if inside.width <= 0 or inside.height <= 0:
            return np.zeros((*self.shape, *image.shape[2:]), image.dtype)
        patch = image[inside.slices]
        if inside != box:
            left, top, right, bottom = (int(abs(a - b)) for a, b in zip(inside, box, strict=True))
            patch = cv2.copyMakeBorder(patch, top, bottom, left, right, cv2.BORDER_CONSTANT)
        return (roughly_resized if roughly else resized)(patch, self.columns, self.rows)


def resized(image: Array, width: float, height: float) -> Array:
    """Averages when shrinking, so that thin lines survive, and interpolates when enlarging."""
    size = max(1, round(width)), max(1, round(height))
    shrinks = size[0] < image.shape[1] or size[1] < image.shape[0]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def roughly_resized(image: Array, width: int, height: int) -> Array:
    """Several times quicker on large frames, by halving first. An odd side may shift its far edge by a pixel."""
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return resized(image, width, height)
