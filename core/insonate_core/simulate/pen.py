"""Lines and text as scanners draw them."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, Image, Point, Segment
from insonate_core.simulate.palettes import Ink

_FACE = cv2.FontFace("sans")


@dataclass(frozen=True)
class Pen:
    ink: Ink
    width: int = 1
    smooth: bool = False

    def path(self, image: Image, points: Array | Segment | list[Point], *, closed: bool = False) -> None:
        if self.smooth:
            sixteenths = np.rint(np.asarray(points) * 16).astype(np.int32)
            cv2.polylines(image, [sixteenths], closed, self.ink, self.width, cv2.LINE_AA, shift=4)
        else:
            cv2.polylines(image, [np.rint(points).astype(np.int32)], closed, self.ink, self.width)

    def faintly(self, image: Image, points: Array, opacity: float, *, closed: bool = False) -> None:
        before = image.copy()
        self.path(image, points, closed=closed)
        image[:] = cv2.addWeighted(image, opacity, before, 1 - opacity, 0)

    def dashes(self, image: Image, points: Array | Segment, dash: float, gap: float) -> None:
        for start, end in pairwise(np.asarray(points)):
            length = float(np.linalg.norm(end - start)) + 1e-6
            for at in np.arange(0, length, dash + gap):
                self.path(image, start + np.outer([at, min(at + dash, length)], (end - start) / length))


@dataclass(frozen=True)
class Font:
    ink: Ink
    size: int
    weight: int = 400

    def write(self, image: Image, text: str, at: Point, align: float = 0.0) -> None:
        """Centres the text on `at` vertically. It starts there if `align` is 0, and ends there if 1."""
        width = cv2.getTextSize((0, 0), text, (0, 0), _FACE, self.size, self.weight)[2] if align else 0
        origin = round(at[0] - align * width), round(at[1] + self.size * 0.35)
        cv2.putText(image, text, origin, self.ink, _FACE, self.size, self.weight)


def fill(image: Image, box: Box, ink: Ink) -> None:
    x0, y0, x1, y1 = map(round, box)
    cv2.rectangle(image, (x0, y0), (x1 - 1, y1 - 1), ink, cv2.FILLED)


def paste(image: Image, box: Box, patch: Image, mask: Array | None = None) -> None:
    """Copies `patch`, which is the size of `box`, leaving out whatever overruns the image."""
    inside = box.within(Box.of(image))
    if inside.width > 0 and inside.height > 0:
        part = Box(inside.x0 - box.x0, inside.y0 - box.y0, inside.x1 - box.x0, inside.y1 - box.y0).slices
        np.copyto(image[inside.slices], patch[part], where=True if mask is None else mask[part][..., None])
