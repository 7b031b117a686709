"""The velocity axis, from the numbers beside the strip."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from insonate_core.geometry import Array, Box, Image
from insonate_core.screen.layout import Strip
from insonate_core.screen.text.findings import Word

_MOST_M_S = 6.5  # no blood is faster, and no axis in cm/s ends lower


@dataclass(frozen=True)
class Axis:
    zero: float
    cm_s_per_px: float | None
    """None where the unit is in doubt, or is not a velocity."""


def number_in(word: Word) -> float | None:
    """Without its sign, since a tick reads as a minus. "05" has lost its point, and could be 0.5 or .05."""
    match = re.search(r"\d*[.,]?\d+", word.text)
    return float(match[0].replace(",", ".")) if match and not re.match(r"0\d", match[0]) else None


def _tick_row(image: Image, word: Box, edge: float) -> float:
    """The tick between the number and the strip, or the number's own middle where there is none."""
    middle, reach = word.centre[1] - 0.5, word.height * 0.3
    inner = word.x0 + reach if word.centre[0] > edge else word.x1 - reach
    zone = Box(min(inner, edge), middle - reach, max(inner, edge), middle + reach + 1).within(Box.of(image)).rounded()
    if zone.width < 2 or zone.height < 4:
        return middle
    profile = image[zone.slices].max(axis=2).mean(axis=1)
    weights = np.maximum(profile - (profile.max() + np.median(profile)) / 2, 0)
    distinct = profile.max() - np.median(profile) > 15
    return float(zone.y0 + np.average(np.arange(len(profile)), weights=weights)) if distinct else middle


def _in_line(values: Array, rows: Array, text_px: float) -> tuple[Array, Array] | None:
    """Which values lie on one axis, and their signs: the most that agree, so that a misread one is left out."""
    best = None
    for (a, b), sign in product(combinations(np.argsort(rows), 2), ((1, 1), (-1, 1), (-1, -1))):
        low, high = values[a] * sign[0], values[b] * sign[1]
        if high > low and rows[b] - rows[a] > text_px * 0.5:
            slope = (rows[b] - rows[a]) / (high - low)
            offsets = rows - (rows[a] - slope * low)
            agree = np.abs(np.abs(offsets) - slope * values) < text_px * 0.15 + 0.7
            if best is None or agree.sum() > best[0].sum():
                best = agree, np.sign(offsets)
    return best if best and len(set((values * best[1])[best[0]])) >= 3 and best[0].mean() > 0.5 else None


def read_axis(image: Image, strip: Strip, words: Sequence[Word]) -> Axis | None:
    """Where the baseline is sure, it counts as one more mark, and an axis that puts zero elsewhere is refused."""
    box, marks, units = strip.box, [], ""
    for word in words:
        (x, y), size = word.box.centre, word.box.height
        edge = box.x0 if x < box.centre[0] else box.x1
        beside = not box.x0 + 2 * size < x < box.x1 - 2 * size
        if beside and abs(x - edge) < max(4 * size, 0.09 * box.width) and box.y0 - size < y < box.y1 + size:
            units += word.text
            if (value := 0 if "/s" in word.text else number_in(word)) is not None:  # a unit often stands for zero
                marks.append((value, _tick_row(image, word.box, edge), size))
    if len(marks) < 2:
        return None
    values, rows, sizes = np.transpose([*marks, *[(0, strip.baseline, marks[0][2])] * strip.sure])
    if (line := _in_line(values, rows, text_px := float(np.median(sizes)))) is None:
        return None
    kept, signs = line
    slope, zero = map(float, np.polyfit((values * signs)[kept], rows[kept], 1))
    # Some scanners print each number a little above its tick.
    if not box.y0 - 2 <= zero <= box.y1 + 2 or (strip.sure and abs(zero - strip.baseline) > text_px * 0.8):
        return None
    factor = _to_cm_s(values[kept & (values > 0)], units)
    return Axis(zero, factor / slope if factor else None)


def _to_cm_s(values: Array, units: str) -> int | None:
    if "khz" in units:
        return None
    if values.max() <= _MOST_M_S:
        return 1 if "cm/s" in units else 100 if "m/s" in units or (values % 1).any() else None
    # Whole numbers beside "m/s" have lost their points, or else the unit has lost its c.
    return None if "m/s" in units and "cm/s" not in units and len(set(values)) < 3 else 1
