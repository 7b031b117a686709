"""The spectrum's strip and baseline."""

import numpy as np

from insonate_core.geometry import Array, Box, Grid, Image
from insonate_core.scans import StripRegion
from insonate_core.screen.layout import Strip
from insonate_core.terms import Side

_SURE = 0.4


def find_strip(area: Array, line: Array, grid: Grid, image: Image, declared: StripRegion | None) -> Strip | None:
    """From the maps of the strip's `area` and of its base`line`. A DICOM region's baseline counts if it lies there."""
    rows, columns = np.flatnonzero((area > 0.5).mean(axis=1) > 0.15), np.flatnonzero((area > 0.5).mean(axis=0) > 0.06)
    if len(rows) < 0.08 * grid.rows or len(columns) < 0.2 * grid.columns:
        return None
    along = line[:, columns].mean(axis=1)
    row = int(along.argmax())
    if along[row] < 0.05 or not rows[0] - 2 <= row <= rows[-1] + 2:
        return None
    top, bottom = _extent(area[:, columns].mean(axis=1), row)
    left, right = _extent(area[int(top) : int(bottom) + 1].mean(axis=0), int(np.median(columns)))
    if bottom - top < 0.08 * grid.rows or right - left < 0.2 * grid.columns:
        return None
    (x0, x1), (y0, y1) = np.array([left, right]) * grid.steps[0], np.array([top, bottom]) * grid.steps[1]
    box = Box(float(x0), float(y0), float(x1), float(y1))
    near = np.arange(max(0, row - 2), min(len(along), row + 3))
    rough = float(grid.to_frame((0, float(np.average(near, weights=along[near] ** 2))))[1])
    drawn = _snapped(image, box, rough, float(grid.steps[1]))
    # At the strip's edge, a frame or a ruler passes for a baseline.
    baseline, sure = drawn or rough, bool(drawn and along[row] > _SURE and top + 2 < row < bottom - 3)
    reach = 2 * grid.steps[1] if sure else box.height * 0.25
    if declared and declared.baseline is not None and abs(declared.baseline - baseline) < reach:
        baseline, sure = declared.baseline, True
    margins = {Side.ABOVE: top, Side.BELOW: grid.rows - bottom}
    cut_off = frozenset(side for side, cells in margins.items() if cells < 0.7)
    return Strip(
        box._replace(y0=min(box.y0, baseline), y1=max(box.y1, baseline)),
        baseline,
        cut_off=cut_off,
        sure=sure,
        drawn=drawn is not None,
    )


def _extent(profile: Array, inside: int) -> tuple[float, float]:
    """Where the profile falls to half on each side of `inside`, counted in cell edges."""
    inside = max(range(max(0, inside - 2), min(len(profile), inside + 3)), key=lambda index: profile[index])
    level = np.concatenate([[0], np.clip(profile / max(profile.max(), 1e-6), 0, 1), [0]])
    outside = np.flatnonzero(level < 0.5)
    before, after = outside[outside <= inside].max(), outside[outside > inside].min()
    start = before + 1 - level[before] - level[before + 1]
    return float(max(0, start)), float(min(len(profile), after - 2 + level[after] + level[after - 1]))


def _snapped(image: Image, box: Box, rough: float, cell_px: float) -> float | None:
    """The drawn line nearest the rough baseline."""
    flank, reach = max(2, round(cell_px * 0.55)), max(1, round(cell_px * 0.7))
    rows = np.arange(round(rough) - reach - flank, round(rough) + reach + flank + 1)
    band = image[rows.clip(0, len(image) - 1), box.slices[1]][:, ::3].astype(np.float32)
    profile, middle = np.median(band, axis=1), slice(flank, -flank)
    above, below = profile[middle] - profile[: -2 * flank], profile[middle] - profile[2 * flank :]
    ridge = np.minimum(above, below).max(axis=1)
    if ridge.max() < 8:
        return None
    return float(np.average(rows[middle], weights=np.maximum(ridge - ridge.max() / 2, 0)))
