"""The Doppler paper's recipe for the beam: the sides of a green box, checked against its arcs."""

import numpy as np
from skimage import filters, segmentation, transform

from insonate_core.geometry import FanBeam, Image, point_of


def paper_beam(image: Image) -> FanBeam | None:
    red, green, blue = np.moveaxis(image.astype(np.float32), 2, 0)
    greenness = np.minimum(green - red, green - blue)
    markers = np.select([greenness > 45, greenness < 15], [2, 1])
    box = segmentation.watershed(filters.sobel(greenness), markers) == 2
    if not box.any():
        return None
    votes, *axes = transform.hough_line(box, np.radians(np.arange(-50, 50, 0.2)))
    _, angles, distances = transform.hough_line_peaks(
        votes, axes[0], axes[1], min_angle=25, threshold=0.3 * votes.max(), num_peaks=2
    )
    if len(angles) < 2 or abs(angles[0] - angles[1]) < 0.02:
        return None
    origin = np.linalg.solve(np.column_stack([np.cos(angles), np.sin(angles)]), distances)
    # With its centre fixed, a Hough transform for circles is a count of pixels at each radius.
    radii = np.linalg.norm(np.argwhere(box)[:, ::-1] - origin, axis=1).astype(int)
    counts = np.convolve(np.bincount(radii - radii.min()), np.ones(5), "same")
    arcs = np.flatnonzero(counts > 0.6 * (np.arange(len(counts)) + radii.min()) * abs(angles[0] - angles[1]))
    return FanBeam(point_of(origin)) if len(arcs) and np.ptp(arcs) > 10 else None
