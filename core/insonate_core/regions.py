"""Connected regions of a mask."""

from dataclasses import dataclass

import cv2
import numpy as np

from insonate_core.geometry import Array


@dataclass(frozen=True)
class Region:
    cells: Array
    """A row and a column for each."""
    middle: tuple[int, int]
    """The row and column near its centroid that lie well inside it, even if it is bent."""


def runs(mask: Array) -> list[slice]:
    """The stretches in which a row of truth values holds."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def regions(mask: Array, least_cells: int) -> list[Region]:
    solid = mask.astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(solid, connectivity=4)
    depth, found = cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, 3)[1:-1, 1:-1], []
    for label in range(1, count):
        left, top, width, height, area = stats[label]
        if area >= least_cells:
            cells = np.argwhere(labels[top : top + height, left : left + width] == label) + np.array([top, left])
            merit = 1.5 * depth[tuple(cells.T)] - np.linalg.norm(cells - cells.mean(axis=0), axis=1)
            row, column = cells[merit.argmax()]
            found.append(Region(cells, (int(row), int(column))))
    return found
