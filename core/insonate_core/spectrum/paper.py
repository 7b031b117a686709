"""The Doppler paper's recipe for the envelope: inpainting, a random walker, and a Hough transform for the baseline."""

import math
from dataclasses import replace

import numpy as np
from skimage import feature, restoration, segmentation, transform

from insonate_core.geometry import Grid, Image
from insonate_core.screen.layout import Strip
from insonate_core.spectrum.envelope import Half, Traced
from insonate_core.terms import Side

PEAK_SPACING_PX = 70


def paper_trace(image: Image, strip: Strip) -> tuple[Strip, Traced | None]:
    """The paper takes a cropped strip, so only the strip's box is used, and the baseline is found afresh."""
    box = strip.box.rounded()
    grid = Grid(box, max(1, int(box.width)), max(1, int(box.height)))
    patch = grid.sample(image) / 255
    coloured = patch.std(axis=2) > 0.1
    if coloured.all():
        return strip, None
    grey = restoration.inpaint_biharmonic(patch.mean(axis=2), coloured) if coloured.any() else patch.mean(axis=2)
    markers = np.select([grey > 0.3, grey < 0.08], [2, 1])
    if not ((markers == 1).any() and (markers == 2).any()):
        return strip, None
    signal = (segmentation.random_walker(grey, markers, mode="bf") if (markers == 0).any() else markers) == 2
    votes, _, rows = transform.hough_line(feature.canny(grey), np.array([math.pi / 2]))
    zero = int(np.clip(rows[votes[:, 0].argmax()], 1, grid.rows - 1))
    above = signal[:zero]
    envelope = np.where(above.any(axis=0), zero - above.argmax(axis=0), 0).astype(np.float32)
    halves = {
        Side.ABOVE: Half(envelope, zero, grey[:zero][::-1]),
        Side.BELOW: Half(np.zeros_like(envelope), 0, grey[:0]),
    }
    return replace(strip, baseline=box.y0 + zero), Traced(grid, halves, blind=1, background=0, separation=math.inf)
