"""Straight lines: roughly from a network's map, then exactly from the frame's own pixels."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from insonate_core.geometry import Array, Grid, Image, Point, Segment, axis_deg, point_of

_FINE = 4  # steps to a pixel, across the line
_PIECES = 10
_NEAR_CELLS, _FAR_CELLS = 1.3, 4.5
_BOLD_CONTRAST = 12
_DRAWN_CONTRAST = 2.5  # grey levels; speckle averaged along a line stays under this


@dataclass(frozen=True)
class Line:
    ends: Segment
    error_px: float
    drawn: bool
    """Whether the frame's pixels bear it out."""
    contrast: float = 0

    @property
    def middle(self) -> Point:
        return point_of(np.mean(self.ends, axis=0))

    @property
    def angle_deg(self) -> float:
        return axis_deg(*np.subtract(self.ends[1], self.ends[0]))

    @property
    def error_deg(self) -> float:
        return math.degrees(self.error_px / math.dist(*self.ends))


def find_line(heat: Array, grid: Grid, image: Image) -> Line | None:
    """The line that the map shows, top end first."""
    rough = _fit(heat, grid)
    if rough is None:
        return None
    near = _snapped(rough, image, grid.step, _NEAR_CELLS)
    if near.contrast >= _BOLD_CONTRAST:
        return near
    # A hairline is lost in the network's small input, and its map is then a guess from the shapes round it.
    far = _snapped(rough, image, grid.step, _FAR_CELLS)
    return far if far.contrast > max(1.4 * near.contrast, 2 * _DRAWN_CONTRAST) else near


def _fit(heat: Array, grid: Grid) -> Segment | None:
    if heat.max() < 0.25:
        return None
    floor = 0.25 * float(heat.max())
    _, pieces = cv2.connectedComponents((heat > floor).astype(np.uint8))
    cells = np.column_stack(np.divmod(np.flatnonzero(heat > floor), heat.shape[1]))
    weights, labels = heat[tuple(cells.T)] - floor, pieces[tuple(cells.T)].astype(int)
    points, kept = grid.to_frame(cells[:, ::-1]), labels == np.bincount(labels, weights).argmax()
    for _ in range(3):  # start from the strongest piece, and gather those in line with it
        if kept.sum() < 6:
            return None
        middle = np.average(points[kept], axis=0, weights=weights[kept])
        normal, along = np.linalg.eigh(np.cov(points[kept].T, aweights=weights[kept] ** 2)).eigenvectors.T
        kept = np.abs((points - middle) @ normal) < 2 * grid.step
    along = along * math.copysign(1, along[1])
    reach = (points[kept] - middle) @ along
    if np.ptp(reach) < 5 * grid.step:
        return None
    return point_of(middle + along * reach.min()), point_of(middle + along * reach.max())


def _snapped(rough: Segment, image: Image, cell_px: float, reach_cells: float) -> Line:
    """Slides and tilts the line to where a thin stroke of one ink stands out most from both its sides."""
    start, end = np.array(rough)
    length, reach = math.dist(*rough), math.ceil(reach_cells * cell_px) + 1
    along = (end - start) / length
    across, flank = np.array([along[1], -along[0]]), max(2, round(cell_px * 0.45))
    rows, half = max(1, round(length / _PIECES)) * _PIECES, (reach + flank) * _FINE
    transform = np.column_stack([across / _FINE, (end - start) / rows, start - across * half / _FINE])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    band = cv2.warpAffine(image, transform, (2 * half + 1, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    band = cv2.cvtColor(band, cv2.COLOR_RGB2YCrCb).astype(np.float32)
    gap = flank * _FINE
    left, right = band[:, gap:-gap] - band[:, : -2 * gap], band[:, gap:-gap] - band[:, 2 * gap :]
    ridge = np.maximum(np.minimum(left, right), 0) + np.minimum(np.maximum(left, right), 0)  # an edge gives nothing
    pieces = (30 * np.tanh(ridge / 30)).reshape(_PIECES, -1, *ridge.shape[1:]).mean(axis=1)
    offsets = np.arange(pieces.shape[1])
    shares = (np.arange(_PIECES) + 0.5)[:, None, None] / _PIECES
    columns = np.rint(offsets[:, None] * (1 - shares) + offsets * shares).astype(int)
    mean = np.mean([piece.take(own, axis=0) for piece, own in zip(pieces, columns, strict=True)], axis=0)
    contrast = np.maximum(mean[..., 0], 0) + np.hypot(mean[..., 1], mean[..., 2])
    top, bottom = np.unravel_index(cv2.GaussianBlur(contrast, (0, 0), _FINE / 2).argmax(), contrast.shape)
    if contrast[top, bottom] < _DRAWN_CONTRAST:
        return Line(rough, cell_px, drawn=False)
    ends = point_of(start + across * (top / _FINE - reach)), point_of(end + across * (bottom / _FINE - reach))
    return Line(ends, 0.5 + 4 / float(contrast[top, bottom]), drawn=True, contrast=float(contrast[top, bottom]))
