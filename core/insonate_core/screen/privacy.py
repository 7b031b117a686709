"""Showing a scan without the names that scanners burn into it."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from insonate_core.geometry import Box, Image
from insonate_core.screen.finder import find_layout
from insonate_core.screen.text.ocr import read_words

_HARMLESS = re.compile(r"[^\w]*(\d{0,3}([.,]\d{1,2})?|c?m/s|khz)[^\w]*", re.IGNORECASE)
_AXIS_ROOM = 0.06  # of the strip's width


@dataclass(frozen=True)
class Mask:
    """Only the ultrasound image and the spectrum are kept, and any words over those are blacked out."""

    kept: tuple[Box, ...]
    words: tuple[Box, ...]

    @classmethod
    def of(cls, *frames: Image) -> Self:
        """For one still, or for a clip from a few of its frames."""
        kept, words = list[Box](), list[Box]()
        for image in frames:
            layout, whole = find_layout(image), Box.of(image)
            kept += filter(None, [layout.image])
            if layout.strip:
                box, room = layout.strip.box, layout.strip.box.width * _AXIS_ROOM
                kept.append(box._replace(x0=box.x0 - room, x1=box.x1 + room).within(whole))
            read = read_words(image, whole, least_score=0.3)
            words += [word.box.grown(word.box.height * 0.3) for word in read if not _HARMLESS.fullmatch(word.text)]
        return cls(tuple(kept), tuple(words))

    @property
    def bounds(self) -> Box | None:
        return Box.bounding(np.reshape(self.kept, (-1, 2))).rounded() if self.kept else None

    def apply(self, image: Image) -> Image:
        """The same size as the frame, so that coordinates hold."""
        shown = np.zeros_like(image)
        for box in self.kept:
            shown[box.slices] = image[box.slices]
        for box in self.words:
            shown[box.slices] = 0
        return shown
