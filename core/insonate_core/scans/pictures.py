"""PNG, JPEG, TIFF, BMP and WebP."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from insonate_core.errors import UnreadableScan
from insonate_core.geometry import Image
from insonate_core.scans.scan import MOST_PIXELS, UNTIMED_FRAME_S, Scan, as_bytes, check_size

_FORMATS = "PNG", "JPEG", "TIFF", "BMP", "WEBP"

warnings.simplefilter("ignore", PIL.Image.DecompressionBombWarning)  # our own limit is lower


class Picture(Scan):
    """A still, or the pages or frames of a TIFF or an animation."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        try:
            self._picture = PIL.Image.open(path, formats=_FORMATS)
        except PIL.Image.DecompressionBombError as error:
            raise UnreadableScan(f"The image is over the limit of {MOST_PIXELS // 10**6} million pixels.") from error
        # A phone's JPEG may carry a preview or a depth map as further frames.
        frames = 1 if self._picture.format == "MPO" else getattr(self._picture, "n_frames", 1)
        self.times_s = np.arange(frames) * (self._picture.info.get("duration", 0) / 1000 or UNTIMED_FRAME_S)

    def _decode(self, index: int) -> Image:
        self._picture.seek(index)
        check_size(*self._picture.size)
        picture = PIL.ImageOps.exif_transpose(self._picture)
        if picture.mode.startswith(("I", "F")):  # Pillow would clip these to 255 instead of scaling them
            values = np.asarray(picture)
            return cv2.cvtColor(as_bytes(values, max(8, int(values.max()).bit_length())), cv2.COLOR_GRAY2RGB)
        if picture.has_transparency_data:
            picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "black"), picture.convert("RGBA"))
        return np.array(picture.convert("RGB"))

    def _release(self) -> None:
        self._picture.close()
