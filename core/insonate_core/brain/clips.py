"""Frames as the agents take them, and labelled clips to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, Grid, Image
from insonate_core.screen.layout import Layout
from insonate_core.simulate.sweeps import Frame
from insonate_core.terms import Quality


@dataclass(frozen=True)
class Clip:
    frames: Sequence[Frame]
    passes: bool | None
    patient: str = ""

    @property
    def pixels(self) -> Array:
        return np.stack([frame.pixels for frame in self.frames])

    @property
    def quality(self) -> Array:
        return np.array([frame.quality for frame in self.frames])


def rating_of(frames: Sequence[Frame]) -> bool | None:
    """A clip will do if it holds qualified frames, and will not if every frame is known to be unqualified."""
    labels = {frame.quality for frame in frames}
    return True if Quality.QUALIFIED in labels else None if Quality.UNSURE in labels else False


def image_area(image: Image, layouts: Sequence[Layout]) -> Box | None:
    """The ultrasound image without the scanner's text and borders, unless it fills most of the frame anyway.

    None for a photograph or a page, on which the agents' scores would mean nothing.
    """
    whole, found = Box.of(image), [layout.image for layout in layouts if layout.image]
    if not found:
        return None
    area = Box.bounding(np.reshape(found, (-1, 2))).grown(whole.height * 0.01).within(whole)
    return area if 0.1 < area.width * area.height / (whole.width * whole.height) < 0.7 else whole


def prepared(image: Image, area: Box, size: tuple[int, int]) -> Array:
    """The area in grey, fitted into `size` with its shape kept. The brightest channel undoes a tint."""
    scale = max(area.width / size[0], area.height / size[1])
    grid = Grid(area.rounded(), max(1, round(area.width / scale)), max(1, round(area.height / scale)))
    red, green, blue = cv2.split(grid.sample(image, roughly=True))
    left, top = (size[0] - grid.columns) // 2, (size[1] - grid.rows) // 2
    bottom, right = size[1] - grid.rows - top, size[0] - grid.columns - left
    return cv2.copyMakeBorder(cv2.max(cv2.max(red, green), blue), top, bottom, left, right, cv2.BORDER_CONSTANT)
