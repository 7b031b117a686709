"""Telling colour that means something from a tint that does not."""

import cv2
import numpy as np

from insonate_core.geometry import Array, Image


def off_tint(image: Image, plain: Array) -> Array:
    """How far each pixel's colour is from the one that the tint gives its brightness, as seen in the `plain` pixels."""
    luma, *chromas = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    samples = cv2.cvtColor(np.ascontiguousarray(plain.reshape(-1, 1, 3)), cv2.COLOR_RGB2YCrCb)[:, 0]
    bands, distance = samples[:, 0].astype(int) // 16, np.zeros_like(luma)
    common = np.flatnonzero(np.bincount(bands) > len(bands) / 60)
    for chroma, usual in zip(
        chromas, np.array([np.median(samples[bands == b, 1:], axis=0) for b in common]).T, strict=True
    ):
        tint = np.interp(np.arange(256), common * 16 + 8, usual).astype(np.uint8)
        distance = cv2.max(distance, cv2.absdiff(chroma, cv2.LUT(luma, tint)))
    return distance
