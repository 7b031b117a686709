"""The time scale, from the marks along the strip's edge."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, Image
from insonate_core.screen.text.axes import number_in
from insonate_core.screen.text.findings import Word

_SHORTEST_S, _LONGEST_S = 1, 16
_FASTEST_BPM = 220
_CONTRASTS = 28, 80  # for faint marks, and for marks among noise


def time_scale(image: Image, strip: Box, words: Sequence[Word], beat_px: float | None) -> float | None:
    """Seconds for each pixel: from numbers under the strip, or else its largest marks, which are a second apart."""
    found = _numbered(strip, words)
    if found is None:
        rulers = [
            ruler for edge in (strip.y1, strip.y0) for c in _CONTRASTS for ruler in _rulers(image, strip, edge, c)
        ]
        # Peaks, calipers and an ECG are evenly spaced too. The fullest ruler is the one with the small marks.
        rulers = [ruler for ruler in rulers if not (beat_px and math.isclose(ruler[2], beat_px, rel_tol=0.03))]
        rulers.sort(key=lambda ruler: -len(ruler[0]))
        found = next((1 / px for ruler in rulers if (px := _second_px(*ruler, beat_px))), None)
    return found if found and _SHORTEST_S <= found * strip.width <= _LONGEST_S else None


def _numbered(strip: Box, words: Sequence[Word]) -> float | None:
    under = [
        (word.box.centre[0], value)
        for word in words
        if -1 < (word.box.centre[1] - strip.y1) / word.box.height < 2
        and strip.x0 < word.box.centre[0] < strip.x1
        and (value := number_in(word)) is not None
    ]
    if len({value for _, value in under}) < 3:
        return None
    x, seconds = np.transpose(under)
    line = np.polyfit(x, seconds, 1)
    return abs(float(line[0])) if np.abs(np.polyval(line, x) - seconds).max() < 0.02 * np.ptp(seconds) else None


def _rulers(image: Image, strip: Box, edge: float, contrast: int) -> Iterator[tuple[Array, Array, float]]:
    """Each row of evenly spaced marks near that edge: their places in the row, their ink, and the pitch."""
    reach, widest = max(5, strip.width * 0.03), int(strip.width / 220) * 2 + 5
    band = image[Box(strip.x0 - 2, edge - reach, strip.x1 + 2, edge + reach).slices].max(axis=2)
    narrow = cv2.morphologyEx(band, cv2.MORPH_TOPHAT, np.ones((1, widest), np.uint8))
    _, pieces, stats, centres = cv2.connectedComponentsWithStats((narrow > contrast).astype(np.uint8))
    ink = np.bincount(np.asarray(pieces, int).ravel(), narrow.ravel())[1:]
    top, height, x = stats[1:, cv2.CC_STAT_TOP], stats[1:, cv2.CC_STAT_HEIGHT], centres[1:, 0]
    short = height < strip.width * 0.018 + 2  # axes and the edges of panels are not
    for row in range(len(band)):
        crossing = np.flatnonzero((top <= row) & (row < top + height) & short)
        crossing = crossing[np.argsort(x[crossing])]
        if len(crossing) >= 3 and (lattice := _lattice(x[crossing], strip.width)):
            kept, places, pitch = lattice
            yield places, ink[crossing][kept], pitch


def _lattice(x: Array, width: float) -> tuple[Array, Array, float] | None:
    """Which of the marks are evenly spaced, their places and the pitch. A few may be stray, or hidden."""
    gaps = np.diff(x)
    pitch = float(np.sort(gaps)[len(gaps) // 2])
    if pitch < max(5, width / 130):
        return None
    tolerance = min(pitch * 0.15, 1.5 + width / 400)  # wide and narrow marks may be aligned by their sides
    regular = np.abs(gaps - pitch) < 2 * tolerance
    pitch, anchor = float(gaps[regular].mean()), x[np.flatnonzero(regular)[regular.sum() // 2]]
    places = np.rint((x - anchor) / pitch)
    kept = np.abs(x - anchor - places * pitch) < tolerance
    places = places[kept].astype(int)
    count, span = len(set(places)), np.ptp(places) + 1
    # Chance lines up three marks easily, so a short row must have no strays and no gaps.
    least, inner = 0.8 if count > 5 else 1, np.count_nonzero(kept | (np.abs(x - width / 2) < width * 0.48))
    if count < 3 or count < least * max(inner, span) or (span + 1.1) * pitch < width * (0.6 if count > 5 else 1):
        return None
    return kept, places, float(np.polyfit(places, x[kept], 1)[0])


def _second_px(places: Array, ink: Array, pitch: float, beat_px: float | None) -> float | None:
    for every in (10, 5, 4, 2):
        for phase in range(every):
            large = places % every == phase
            if large.sum() >= 2 and (~large).sum() >= 2:
                faintest, others = np.sort(ink[large])[large.sum() // 4], ink[~large]
                if faintest > 1.3 * np.sort(others)[::-1][len(others) // 25]:
                    return every * pitch
    # Marks of one size could as well be half or a fifth of a second apart, unless no heart would then be so fast.
    return pitch if beat_px and 60 * pitch / beat_px > _FASTEST_BPM / 2 else None
