"""Frames as Qt takes them."""

import numpy as np
from PySide6.QtGui import QImage

from insonate_core.geometry import Image, resized


def as_qimage(image: Image, most_px: int | None = None) -> QImage:
    if most_px and (scale := most_px / max(image.shape[:2])) < 1:
        image = resized(image, image.shape[1] * scale, image.shape[0] * scale)
    borrowed = QImage(image.data, image.shape[1], image.shape[0], image.strides[0], QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)  # which Qt scales three times as fast


def as_array(picture: QImage) -> Image:
    picture = picture.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(picture.constBits(), np.uint8).reshape(picture.height(), -1)
    return rows[:, : picture.width() * 3].reshape(picture.height(), -1, 3).copy()
