"""The velocity scale, from the numbers beside the strip."""

import math
import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from insonate_core.geometry import Array, Box, Image
from insonate_core.screen.layout import Strip
from insonate_core.screen.text.findings import Word

_MOST_M_S = 6.5  # no blood is faster, and no axis in cm/s ends lower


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


def _in_line(values: Array, offsets: Array, text_px: float) -> Array | None:
    """The most points on one line, of which the last is the baseline's. Some scanners print above their ticks."""
    best = np.zeros(len(values), bool)
    for a, b in combinations(np.argsort(values), 2):
        if values[b] > values[a] and offsets[b] - offsets[a] > text_px * 0.5:
            slope = (offsets[b] - offsets[a]) / (values[b] - values[a])
            zero = offsets[a] - slope * values[a]
            agree = np.abs(zero + slope * values - offsets) < text_px * 0.15 + 0.7
            if abs(zero) < text_px * 0.8 and agree.sum() > best.sum():
                best = agree
    return best if len(set(values[best])) >= 3 and best.mean() > 0.5 else None


def velocity_scale(image: Image, strip: Strip, words: Sequence[Word]) -> float | None:
    """Centimetres a second for each pixel. Only numbers that agree with each other and with the baseline count."""
    box, rows, units = strip.box, [], ""
    for word in words:
        (x, y), size = word.box.centre, word.box.height
        edge = box.x0 if x < box.centre[0] else box.x1
        if abs(x - edge) < max(4 * size, 0.09 * box.width) and box.y0 - size < y < box.y1 + size:
            units += word.text
            if (value := number_in(word)) and abs(y - strip.baseline) > size * 0.6:
                offset = _tick_row(image, word.box, edge) - strip.baseline
                rows.append((math.copysign(value, offset), offset, size))
    if len(rows) < 2 or "khz" in units:
        return None
    signed, offsets, sizes = np.transpose([*rows, (0, 0, rows[0][2])])
    if (kept := _in_line(signed, offsets, float(np.median(sizes)))) is None:
        return None
    per_px, values = 1 / float(np.polyfit(signed[kept], offsets[kept], 1)[0]), np.abs(signed[:-1][kept[:-1]])
    if values.max() <= _MOST_M_S:
        return per_px if "cm/s" in units else per_px * 100 if "m/s" in units or (values % 1).any() else None
    # Whole numbers beside "m/s" have lost their points, or else the unit has lost its c.
    doubtful = "m/s" in units and "cm/s" not in units and len(set(values)) < 3
    return None if doubtful else per_px
