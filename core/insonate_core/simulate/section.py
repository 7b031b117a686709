"""Cutting vessels with a slice of some thickness."""

from dataclasses import dataclass

import numpy as np

from insonate_core.geometry import Array, Grid, Point
from insonate_core.simulate.vessels import Vessel


@dataclass(frozen=True)
class Slice:
    """Where the anatomy's millimetres fall on a grid over the frame."""

    grid: Grid
    centre: Point
    px_per_mm: float
    half_thickness_mm: float

    @property
    def cells_per_mm(self) -> float:
        return self.px_per_mm / self.grid.step

    def millimetres(self) -> tuple[Array, Array]:
        x, y = self.grid.centres()
        return (x - self.centre[0]) / self.px_per_mm, (y - self.centre[1]) / self.px_per_mm

    def to_frame(self, path: Array) -> Array:
        return np.asarray(path[..., :2] * self.px_per_mm + self.centre)


@dataclass(frozen=True)
class Section:
    """One vessel as the slice meets it, over the cells in `window`."""

    vessel: Vessel
    window: tuple[slice, slice]
    nearest: Array
    """The closest point of the vessel's path."""
    distance_mm: Array


def cut(vessel: Vessel, plane: Slice, margin_mm: float) -> Section | None:
    """The cells within `margin_mm` of the vessel's wall, or None where it misses the slice."""
    reach = vessel.radius_mm + margin_mm
    out_of_slice = np.maximum(np.abs(vessel.path[:, 2]) - plane.half_thickness_mm, 0)
    cells, padding = plane.grid.to_cells(plane.to_frame(vessel.path)), reach * plane.cells_per_mm
    size = np.array(plane.grid.shape[::-1])
    near = np.flatnonzero((out_of_slice < reach) & ((cells > -padding) & (cells < size + padding)).all(axis=1))
    if not near.size:
        return None
    left, top = np.maximum(cells[near].min(axis=0) - padding, 0).astype(int)
    right, bottom = np.minimum(cells[near].max(axis=0) + padding + 2, size).astype(int)
    x, y = plane.millimetres()
    path = vessel.path[near].astype(np.float32)
    across = (x[0, left:right, None] - path[:, 0]) ** 2 + out_of_slice[near].astype(np.float32) ** 2
    squared = across[None] + ((y[top:bottom] - path[:, 1]) ** 2)[:, None]
    nearest = squared.argmin(axis=2)
    distance = np.sqrt(np.take_along_axis(squared, nearest[..., None], axis=2)[..., 0])
    return Section(vessel, (slice(top, bottom), slice(left, right)), near[nearest], distance)
