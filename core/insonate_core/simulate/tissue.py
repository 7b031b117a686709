"""The grey image under the colour: tissue, real or made up, with fluid, cord and lumens cut into it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, Grid, resized
from insonate_core.simulate.anatomy import Anatomy, Ellipse
from insonate_core.simulate.chance import Rng, blurred, chance, log_uniform, pick, ramp, texture
from insonate_core.simulate.probe import Field
from insonate_core.simulate.section import Slice, cut
from insonate_core.simulate.vessels import Vessel

type Backgrounds = Sequence[Path]
"""Real B-mode stills to draw over. With none, the tissue is made up too."""


def random_still(rng: Rng, backgrounds: Backgrounds) -> Array:
    path = pick(rng, *backgrounds)
    still = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
    if still is None:
        raise ValueError(f"{path.name} is not a picture.")
    return still


def _real_tissue(rng: Rng, backgrounds: Backgrounds, shape: tuple[int, int]) -> Array:
    still = random_still(rng, backgrounds)
    height, width = still.shape
    fit = min(0.68 * width / shape[1], 0.85 * height / shape[0]) * rng.uniform(0.55, 1)  # clear of text and corners
    centre = width * rng.uniform(0.42, 0.56), height * rng.uniform(0.42, 0.58)
    patch = still[Box.around(centre, shape[1] * fit, shape[0] * fit).slices][:, :: pick(rng, -1, 1)]
    tissue = resized(patch, shape[1], shape[0]).astype(np.float32) + 3
    return np.asarray(np.tanh((tissue / tissue.mean()) ** rng.uniform(0.55, 1) * rng.uniform(0.25, 0.55)))


def _made_up_tissue(rng: Rng, shape: tuple[int, int], mm: float) -> Array:
    organs = texture(rng, shape, mm * rng.uniform(14, 35), mm * rng.uniform(8, 20))
    fibres = texture(rng, shape, mm * rng.uniform(4, 14), mm * rng.uniform(1, 3))
    borders = np.exp(-((organs * rng.uniform(5, 10)) ** 2)) * ramp(texture(rng, shape, mm * 15))
    level = 0.3 * np.tanh(organs * 2) + fibres * rng.uniform(0.05, 0.3) + borders * rng.uniform(0.2, 0.9)
    return np.asarray(np.tanh(rng.uniform(0.3, 0.55) * np.exp(level)))


def _wall_distance(vessels: list[Vessel], plane: Slice, margin_mm: float) -> Array:
    """How far each cell is from the nearest vessel's wall, in millimetres, up to the margin."""
    coarse = replace(plane, grid=Grid.over(plane.grid.box, 110))
    distance = np.full(coarse.grid.shape, margin_mm, np.float32)
    for vessel in vessels:
        if section := cut(replace(vessel, path=vessel.path[::2]), coarse, margin_mm):
            distance[section.window] = np.minimum(distance[section.window], section.distance_mm - vessel.radius_mm)
    return resized(distance, plane.grid.columns, plane.grid.rows)


def _pocket(rng: Rng, anatomy: Anatomy, plane: Slice, cord_distance: Array) -> tuple[Array, list[Ellipse]]:
    """How deep each cell lies in amniotic fluid, in millimetres, and the fetal parts that crowd the cord."""
    x, y = plane.millimetres()
    mm = plane.cells_per_mm
    away = np.minimum(cv2.distanceTransform((cord_distance > 1).astype(np.uint8), cv2.DIST_L2, 3), 200 * mm) / mm
    # Late in pregnancy the cord is often packed between limbs and placenta, with only slivers of fluid round it.
    room, parts = log_uniform(rng, 0.5, 4) if chance(rng, 0.35) else log_uniform(rng, 4, 45), []
    depth = room * (1 + 0.4 * texture(rng, plane.grid.shape, mm * 35)) + 1 - blurred(away, min(6, mm * 2))
    depth += texture(rng, plane.grid.shape, mm * 16) * rng.uniform(0, 3.5)
    for _ in range(7):
        row, column = rng.integers(plane.grid.rows), rng.integers(plane.grid.columns)
        radius = min(float(away[row, column]) - rng.uniform(0, 3), log_uniform(rng, 8, 90))
        centre = np.array([x[0, column], y[row, 0], 0])
        part = Ellipse(centre, max(radius, 1) * rng.uniform(1, 1.6), max(radius, 1), rng.normal(0, 0.8))
        if radius > 4:
            parts.append(part)
            depth = np.minimum(depth, part.distance(x, y))
    depth = np.maximum(depth, min(1.8, room - 1) - away)
    for body in anatomy.bodies:
        depth = np.minimum(depth, body.distance(x, y))
    return depth, parts


def b_mode(rng: Rng, anatomy: Anatomy, plane: Slice, sector: Field, backgrounds: Backgrounds) -> Array:
    """Brightness from 0 to 1 on the plane's grid."""
    shape, mm = plane.grid.shape, plane.cells_per_mm
    x, y = plane.millimetres()
    real = bool(backgrounds) and chance(rng, 0.85)
    image = _real_tissue(rng, backgrounds, shape) if real else _made_up_tissue(rng, shape, mm)
    level, patchy = float(image.mean()), texture(rng, shape, mm * 7, mm * 4)

    def mixed(value: Array | float, share: Array) -> Array:
        return np.asarray(image + (value - image) * share, np.float32)

    if chance(rng, 0.45):  # an even-textured organ: a placenta, a liver or the uterine wall
        organ = ramp(texture(rng, shape, mm * 70, mm * 40) * 5 + rng.uniform(-2, 3))
        image = mixed(level * rng.uniform(0.8, 1.7) * (1 + 0.05 * patchy), organ * rng.uniform(0.6, 0.95))
    haze = pick(rng, 0.02, 0.1, 0.25, 0.45, 0.65) * rng.uniform(0.6, 1.1)
    fluid = level * haze * (1 + 0.25 * texture(rng, shape, mm * 20)) + image * rng.uniform(0, 0.1)
    thin = replace(plane, half_thickness_mm=0.6)
    cord_distance = _wall_distance(anatomy.cord, thin, 4)
    depth, parts = np.full(shape, -50, np.float32), list[Ellipse]()
    if anatomy.cord:
        depth, parts = _pocket(
            rng, anatomy, plane, _wall_distance(anatomy.cord, replace(plane, half_thickness_mm=4), 3)
        )
    elif chance(rng, 0.3):  # amniotic fluid nearby, which the vessels keep out of
        clear = cv2.distanceTransform((_wall_distance(anatomy.vessels, plane, 3) > 1).astype(np.uint8), cv2.DIST_L2, 3)
        depth = np.minimum(texture(rng, shape, mm * 45) * 18, np.minimum(clear, 99 * mm) / mm - rng.uniform(3, 12))
    for part in parts[:3]:
        outside = part.distance(x, y)
        if chance(rng, 0.5):
            image = mixed(level * rng.uniform(1, 2), 0.6 * ramp(-outside / 2))
        if chance(rng, 0.5):  # skin and bone, curving with the limb
            layer = np.exp(-(((outside + rng.uniform(1, 6) + patchy * 0.5) / rng.uniform(0.8, 2.2)) ** 2))
            image += layer * ramp(patchy * 0.3 + 0.2) * rng.uniform(0.1, 0.45)
    for cavity in anatomy.cavities:
        depth = np.maximum(depth, patchy * 0.5 - cavity.distance(x, y))
    image += np.exp(-((depth + 1) ** 2) / rng.uniform(0.6, 4)) * ramp(patchy * 0.4 + 0.2) * rng.uniform(0, 0.4)
    image = mixed(fluid, ramp(depth / rng.uniform(0.6, 3)))
    if anatomy.cord:
        jelly = ramp((rng.uniform(0.7, 2.4) + patchy * 0.6 - cord_distance) / 1.2)
        image = mixed(level * rng.uniform(0.5, 1.9) * (1 + 0.3 * patchy), jelly * rng.uniform(0.05, 1))
        image = mixed(fluid, ramp(-cord_distance / 0.8 - 0.3) * rng.uniform(0.4, 1))
    if anatomy.vessels:
        image = mixed(fluid, ramp(-_wall_distance(anatomy.vessels, thin, 2)) * rng.uniform(0.3, 1))
    return _as_displayed(rng, image, plane, sector, speckle=rng.uniform(0.02, 0.16 if real else 0.22))


def _as_displayed(rng: Rng, image: Array, plane: Slice, sector: Field, speckle: float) -> Array:
    """Adds the abdominal wall, shadows, attenuation and speckle, then the scanner's grey map."""
    line, depth = sector.locate(*plane.grid.centres())
    across = (line - sector.left) / (sector.right - sector.left)
    down = np.clip((depth - sector.near) / (sector.far - sector.near), 0, 1)
    layers = texture(rng, (256, 64), 14, rng.uniform(1, 3))
    layers = cv2.remap(layers, (across * 63).astype(np.float32), (down * 255).astype(np.float32), cv2.INTER_LINEAR)
    wall = ramp((rng.uniform(0.02, 0.16) - down) * 18)
    image = image + wall * (rng.uniform(0.3, 0.6) * (1 + 0.4 * layers) - image)
    if chance(rng, 0.4):
        shadow = np.exp(-(((across - rng.random()) / rng.uniform(0.03, 0.2)) ** 2)) * ramp((down - rng.random()) * 8)
        image *= 1 - rng.uniform(0.4, 0.95) * shadow
    image *= 1 - rng.uniform(0, 0.8) * down**2
    grain = plane.cells_per_mm * rng.uniform(0.3, 0.8)
    image *= 1 + speckle * texture(rng, image.shape, max(1.5, grain * rng.uniform(1.5, 3.5)), grain)
    lift = rng.uniform(0, 0.3) * chance(rng, 0.4)
    image = np.clip(image * rng.uniform(0.75, 1.45), 0, 1) ** rng.uniform(0.8, 1.45)
    return np.asarray(lift + (1 - lift) * image, np.float32)
