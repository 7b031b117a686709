"""The edge of the signal on each side of the baseline, column by column."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from insonate_core.geometry import Array, Grid, Image
from insonate_core.screen.layout import Strip
from insonate_core.terms import Side
from insonate_core.tint import off_tint

_MOST_COLUMNS, _MOST_ROWS = 1100, 420
_EDGE_LEVEL = 0.6  # of the way from background to signal; leaves velocities unbiased against six real printed sets
_INK_DISTANCE = 22  # in chroma levels, from the spectrum's own tint


@dataclass(frozen=True)
class Half:
    """One side of the baseline. Distances are in the grid's rows."""

    envelope: Array
    room: float
    brightness: Array
    """The brightest channel, 0 to 1, a row at a time outwards from the baseline."""
    gap: float = 0
    """How far from the baseline the signal starts."""


@dataclass(frozen=True)
class Traced:
    grid: Grid
    halves: dict[Side, Half]
    blind: float
    """How far from the baseline its own line hides the signal."""
    background: float
    """The brightest channel, 0 to 1, where there is no signal."""
    separation: float
    """The step from background to signal, in units of the background's noise."""


def trace(image: Image, strip: Strip) -> Traced | None:
    """None where the strip is too small to read."""
    box = strip.box.rounded()
    if box.width < 40 or box.height < 12:
        return None
    shrink = max(1, box.width / _MOST_COLUMNS, box.height / _MOST_ROWS)
    grid = Grid(box, round(box.width / shrink), round(box.height / shrink))
    patch, zero = grid.sample(image), float(grid.to_cells((0, strip.baseline))[1])
    fineness = max(1, round(grid.columns / 450))
    blind = 1 + grid.columns / 700
    level = _without_ink(patch, fineness)
    rows = np.arange(grid.rows)
    outwards = {Side.ABOVE: rows[rows < zero - blind][::-1], Side.BELOW: rows[rows > zero + blind]}
    if not (clear := np.concatenate(list(outwards.values()))).size:
        return None
    swept = _swept_columns(level[clear])
    background, signal, noise = _levels(level[clear][:, swept][::2, ::2])
    red, green, blue = cv2.split(patch)
    brightest: Array = cv2.max(cv2.max(red, green), blue)
    # A beat that fades is traced at its own level, down to a point.
    local = cv2.blur(level[clear], (1, 4 * fineness + 1)).max(axis=0).astype(np.float32) - background
    local = ndimage.uniform_filter1d(ndimage.maximum_filter1d(local, grid.columns // 40), grid.columns // 20)
    threshold = background + _EDGE_LEVEL * (signal - background) * np.clip(
        local / max(float(np.median(local[swept])), 1), 0.6, 1
    )
    halves = {}
    for side, own in outwards.items():
        room = abs(strip.axis_end(side) - strip.baseline) / grid.steps[1]
        reach = _reach(level[own] > threshold, grid.rows, fineness) if len(own) else np.zeros(grid.columns)
        start = abs(own[0] - zero) - 0.5 if len(own) else 0
        envelope = np.where(reach > 0, reach + start, 0)
        envelope[: swept.start] = envelope[swept.start]
        gap = np.percentile((level[own] > threshold).argmax(axis=0)[reach > 0], 20) if reach.any() else 0
        halves[side] = Half(envelope[: swept.stop], float(room), brightest[own] / np.float32(255), float(gap))
    quiet = level[clear][:, swept] <= background + noise
    behind = brightest[clear][:, swept][quiet]
    haze = np.median(behind[::5])
    return Traced(grid, halves, blind, float(haze) / 255, (signal - background) / max(noise, 1.5))


def _without_ink(patch: Image, fineness: int) -> Array:
    """Smoothed luminance, with coloured traces, calipers and labels replaced by what surrounds them."""
    luma = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    own, window = (off_tint(patch, patch[::4, ::4]) < _INK_DISTANCE).astype(np.float32), (4 * fineness + 1,) * 2
    around = cv2.blur(luma * own, window) / (cv2.blur(own, window) + 1e-3)
    level = cv2.medianBlur(np.where(own > 0, luma, around.astype(np.uint8)), 3)
    return cv2.GaussianBlur(level, (0, 0), 0.4 + 0.25 * fineness, sigmaY=0.5 + 0.45 * fineness)


def _swept_columns(level: Array) -> slice:
    """A frozen strip may be blank from some column on, or up to one. Blank is not absent flow."""
    ranked = np.sort(level[::2], axis=0)
    activity, sliver = ranked[[-max(1, len(level) // 50), -1]].astype(np.float32) - np.min(level)
    inset = len(activity) // 60  # the axes may be just inside the strip
    least = 0.35 * np.percentile(activity, 85)
    active = inset + np.flatnonzero(activity[inset : -inset or None] > least)
    if not active.size:
        return slice(0, len(activity))
    start, stop = int(active[0]), int(active[-1]) + 1
    if stop < len(activity) - inset:  # flow that ebbs away is followed to its tip
        stop += int(np.argmin(sliver[stop : stop + 2 * inset + 1] > least))
    return slice(
        start if start > inset else inset // 3, stop if stop < len(activity) - inset else stop + inset * 2 // 3
    )


def _levels(level: Array) -> tuple[float, float, float]:
    """The background's level, the signal's, and the background's spread."""
    split = cv2.threshold(np.ascontiguousarray(level), 0, 255, cv2.THRESH_OTSU)[0]
    dark, bright = level[level <= split], level[level > split]
    if not dark.size or not bright.size:
        return float(level.mean()), float(level.mean()), 1
    low, background, high = np.percentile(dark, [16, 50, 84])
    return float(background), float(np.median(bright)), float(high - low) / 2


def _reach(lit: Array, rows: int, fineness: int) -> Array:
    """How many rows the signal runs in each column. Wall filters and clear windows leave gaps; text floats."""
    _, labelled, stats, _ = cv2.connectedComponentsWithStats(lit.astype(np.uint8), connectivity=4)
    pieces = np.asarray(labelled, np.int32)
    top, height = stats[:, cv2.CC_STAT_TOP], stats[:, cv2.CC_STAT_HEIGHT]
    lifted = (top < rows * 0.3) & (height > np.maximum(top * 0.6, rows * 0.12))  # by a high wall filter
    rooted = ((top < rows * 0.1) | lifted) & (stats[:, cv2.CC_STAT_AREA] > 8 * fineness**2)
    rooted[0] = False
    gain = np.cumsum(np.where(rooted, 1, -0.6).astype(np.float32)[pieces] + _window_credit(lit), axis=0)
    last = gain.argmax(axis=0)
    ends_in = pieces[last, np.arange(lit.shape[1])]
    found = rooted[ends_in] & (gain.max(axis=0) > 0)
    reach = np.where(found, last + 1, 0)
    return ndimage.median_filter(reach.astype(np.float32), 2 * fineness + 1, mode="nearest")


def _window_credit(lit: Array) -> Array:
    """Makes the dark rows between the baseline and a column's first signal cost almost nothing."""
    return np.asarray((np.arange(len(lit))[:, None] < lit.argmax(axis=0)) * np.float32(0.5))
