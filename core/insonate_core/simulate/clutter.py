"""Stand-ins for photographs: shaded shapes of every size, which hide one another as things do."""

import cv2
import numpy as np

from insonate_core.geometry import Image
from insonate_core.simulate.chance import Rng, blurred, chance, log_uniform, pick, texture


def clutter(rng: Rng, width: int, height: int) -> Image:
    image = np.full((height, width, 3), rng.uniform(0, 200), np.float32)
    depth, darkness = rng.uniform(0, 0.5) * chance(rng, 0.7), rng.uniform(0.7, 2.5)
    for size in sorted((log_uniform(rng, 0.01, 0.5) * width for _ in range(rng.integers(8, 120))), reverse=True):
        colour = (255 * rng.random() ** darkness * rng.normal(1, depth, 3)).tolist()
        centre = rng.normal(0.5, 0.25, 2) * [width, height]
        if chance(rng, 0.7):  # a ring, such as a cup's rim, is what most looks like a skull
            oval = centre.tolist(), (size * 1.5, size * rng.uniform(0.4, 1.5)), rng.uniform(0, 180)
            cv2.ellipse(image, oval, colour, pick(rng, -1, -1, 1 + int(size * rng.uniform(0, 0.12))))
        else:
            cv2.fillPoly(image, [(centre + rng.normal(0, size / 2, (4, 2))).astype(np.int32)], colour)
    shade = sum(texture(rng, (height, width), grain) * 0.25 * rng.random() ** 3 for grain in (1.5, 8, width / 5))
    return np.asarray(np.clip(blurred(image, rng.uniform(0.3, 1.5)) * np.atleast_3d(1 + shade), 0, 255), np.uint8)
