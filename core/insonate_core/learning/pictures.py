"""Keeping training pictures small, and varying them."""

import cv2
import numpy as np

from insonate_core.geometry import Array, Image, resized


def packed(image: Image, quality: int = 95, *, full_colour: bool = True) -> Array:
    """The image as JPEG bytes."""
    chroma = cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444 if full_colour else cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, chroma]
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), options)[1]


def unpacked(data: Array) -> Image:
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB))


def worn(rng: np.random.Generator, image: Image) -> Image:
    """The image at the same size, as it may look after being shrunk or saved as JPEG."""
    height, width = image.shape[:2]
    if rng.random() < 0.3:
        scale = rng.uniform(0.5, 0.95)
        image = resized(image, width * scale, height * scale)
    if rng.random() < 0.55:
        image = unpacked(packed(image, int(rng.integers(45, 96)), full_colour=False))
    return resized(image, width, height)


def retoned(rng: np.random.Generator, image: Image) -> Image:
    """The image with its brightness, contrast and colour balance shifted a little."""
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.14))
    table = levels * 255 * rng.uniform(0.82, 1.12) * rng.normal(1, 0.015, 3) + rng.uniform(-6, 12) * rng.random()
    return cv2.LUT(image, np.clip(table, 0, 255).astype(np.uint8)[None])


def refocused(rng: np.random.Generator, image: Image) -> Image:
    """The image, now and then softer or sharper, or with paler or deeper colour."""
    if rng.random() < 0.35:
        soft, amount = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.6, 1.3)), rng.uniform(-1, 1)
        image = cv2.addWeighted(image, 1 + amount, soft, -amount, 0)
    if rng.random() < 0.35:
        depth, mixing = rng.uniform(0.65, 1.2), rng.normal(0, 0.05, (3, 3))
        image = cv2.transform(image, np.eye(3) * depth + (1 - depth) / 3 + mixing - mixing.mean(axis=1, keepdims=True))
    return image
