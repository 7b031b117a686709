"""Fetal heads in three dimensions, real or made up, and the cuts that a probe takes through them."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from insonate_core.geometry import Array
from insonate_core.terms import Quality

_SHAPE = 232, 153, 211


@dataclass(frozen=True)
class Pose:
    """Where the probe cuts. With no tilt it is axial, and `below` slices under the middle of the qualified band."""

    below: float = 0
    roll_deg: float = 0
    """About the midline."""
    pitch_deg: float = 0
    """About the beam. Positive dips towards the occiput, and 90 is a coronal cut."""

    @property
    def tilt_deg(self) -> float:
        return math.degrees(math.acos(math.cos(math.radians(self.roll_deg)) * math.cos(math.radians(self.pitch_deg))))


@dataclass(frozen=True)
class Head:
    voxels: Array
    """Axial slices at 0.5 mm from the crown down, with the face to the left."""
    band: tuple[int, int]
    """The first and last slice that hold the transventricular and transthalamic planes."""

    @classmethod
    def load(cls, path: Path) -> Head:
        with np.load(path) as file:
            first, last = map(int, file["qualified_slices"])
            return cls(file["voxels"], (first, last))

    def cut(self, pose: Pose) -> Array:
        _, rows, columns = self.voxels.shape
        turn = Rotation.from_euler("zy", [-pose.roll_deg, pose.pitch_deg], degrees=True).as_matrix()
        centre = np.array([np.mean(self.band), rows / 2, columns / 2]) + turn[:, 0] * pose.below
        corner = centre - turn[:, 1] * rows / 2 - turn[:, 2] * columns / 2
        return np.asarray(ndimage.affine_transform(self.voxels, turn, corner, (1, rows, columns), order=1)[0])

    def quality(self, pose: Pose) -> Quality:
        outside = abs(pose.below) - (self.band[1] - self.band[0]) / 2
        if outside <= 0 and pose.tilt_deg <= 10:
            return Quality.QUALIFIED
        cerebellar = 10 < pose.pitch_deg < 38 and abs(pose.roll_deg) < 15 and -6 < pose.below < 16  # has no label
        return Quality.UNSURE if cerebellar or (outside <= 10 and pose.tilt_deg <= 20) else Quality.UNQUALIFIED

    def in_view(self, pose: Pose) -> bool | None:
        """Whether the cut shows a head; None at its edge, where that is a matter of opinion."""
        return True if abs(pose.below) < 36 else False if abs(pose.below) > 64 else None


def phantom(seed: int) -> Head:
    """A made-up head: skull, falx, cavum, thalami, ventricles, cerebellum, orbits and skull base."""
    rng = np.random.default_rng(seed)
    z, y, x = (np.arange(n, dtype=np.float32) - n / 2 for n in _SHAPE)
    size, long = rng.uniform(0.88, 1.05), rng.uniform(0.95, 1.08)
    z, y, x = (z[:, None, None] + 10) / size, np.abs(y[:, None] - 6 + 0.03 * x) / size, x / (size * long)

    def reach(centre: tuple[float, float, float], radii: tuple[float, float, float]) -> Array:
        squares = (((at - c) / r) ** 2 for at, c, r in zip((z, y, x), centre, radii, strict=True))
        return np.asarray(np.sqrt(sum(squares)))

    def blob(centre: tuple[float, float, float], radii: tuple[float, float, float]) -> Array:
        return np.asarray(np.clip((1.1 - reach(centre, radii)) * 5, 0, 1))

    def noise(grain: tuple[int, int, int]) -> Array:
        coarse = rng.standard_normal([n // g + 1 for n, g in zip(_SHAPE, grain, strict=True)], np.float32)
        fine = np.kron(coarse, np.ones(grain, np.float32))[: _SHAPE[0], : _SHAPE[1], : _SHAPE[2]]
        return np.asarray(ndimage.uniform_filter(fine, grain))

    skull, patchy = reach((4, 0, 0), (56, 53, 70)), noise((10, 7, 14))
    inside = np.clip((1 - skull) * 25, 0, 1)
    level = (0.36 + 0.16 * patchy) * (1 - inside) * np.clip((skull - 1.02) * 5, 0.3, 1) + (0.2 + 0.07 * patchy) * inside
    level += (
        inside * np.exp(-((y / 1.3) ** 2)) * np.clip((14 - z) / 8, 0, 1) * np.where(z < -8, 0.5, 0.4 * (abs(x) > 14))
    )
    for centre, radii, echo in (
        ((0, 0, -27), (9, 6.5, 10), 0.55),  # the cavum's walls, and the cavum
        ((0, 0, -27), (8, 4.5, 8), 0.03),
        ((-5, 19, 24), (9, 9, 27), 0.45),  # the ventricles, with their choroid
        ((-5, 19, 27), (8, 6.5, 24), 0.04),
        ((-4, 18, 17), (7, 6, 14), 0.62),
        ((6, 9, 0), (9, 8, 13), 0.1),  # the thalami
        ((2, 39, -10), (12, 1.5, 11), 0.5),  # the lateral fissure
        ((24, 11, 42), (11, 13, 12), 0.45),  # the cerebellum
        ((36, 16, 2), (12, 26, 26), 0.8),  # the skull base and the orbits
        ((34, 22, -48), (15, 16, 16), 0.8),
        ((34, 22, -48), (12, 12, 12), 0.04),
    ):
        level += (echo * (1 + 0.3 * patchy) - level) * blob(centre, radii)
    level += np.exp(-(((skull - 1) / 0.04) ** 2)) * (0.25 + 0.6 * np.minimum(y / 40, 1)) * (1 + 0.25 * patchy)
    rows = np.arange(_SHAPE[1])[:, None] + 130
    columns = np.arange(_SHAPE[2]) - _SHAPE[2] / 2
    fan = (np.abs(columns) < rows * 0.44) & (np.abs(np.hypot(rows, columns) - 212) < 70)
    voxels = np.clip(level * (1 + 0.4 * noise((2, 1, 3))), 0, 1) * fan * 255
    return Head(voxels.astype(np.uint8), (100, 112))
