"""Training the gate network on simulated or labelled colour images."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from torch import Tensor

from insonate_core.gates.crop import MARGIN, crop_round
from insonate_core.gates.losses import AXIS_LEVELS, NO_SITE, Targets, gate_losses
from insonate_core.gates.model import GateNetwork
from insonate_core.geometry import Array, Box, Grid, Image
from insonate_core.learning.loop import Schedule, drawing, fit, stored
from insonate_core.learning.pictures import packed, refocused, retoned, unpacked, worn
from insonate_core.learning.trunk import as_input
from insonate_core.simulate.anatomy import SUBJECT_SHARES
from insonate_core.simulate.chance import Rng, chance, log_uniform, weighted
from insonate_core.simulate.colour import FlowTruth
from insonate_core.simulate.probe import random_colour_box, random_sector
from insonate_core.simulate.tissue import Backgrounds
from insonate_core.simulate.view import draw_cursor, draw_view

_STREAM = 1  # keeps these seeds apart from those of whole screens, on which the model is measured
LOOSE_MARGIN = MARGIN * 1.2


@dataclass(frozen=True)
class Example:
    jpeg: Array
    grid: Grid
    """Where the picture lay on its screen."""
    flow: FlowTruth


def simulated_example(seed: int, backgrounds: Backgrounds) -> Example:
    rng = np.random.default_rng([_STREAM, seed])
    height = round(log_uniform(rng, 170, 520))
    image = np.zeros((height, round(height * rng.uniform(1.2, 1.7)), 3), np.uint8)
    sector = random_sector(rng, Box.of(image))
    colour_box = random_colour_box(rng, sector)
    crop = crop_round(Box.bounding(colour_box.outline).within(Box.of(image)), LOOSE_MARGIN)
    subject, area = weighted(rng, SUBJECT_SHARES), crop.within(Box.of(image))
    view = draw_view(rng, image, area, sector, colour_box, subject, backgrounds=backgrounds)
    if chance(rng, 0.7):
        # With no skill, or the model would learn that whatever has a gate on it is a site, and then praise any gate.
        draw_cursor(rng, image, view, height / rng.uniform(300, 500), skill=0)
    image[area.slices] = worn(rng, image[area.slices])
    grid = Grid.over(crop, 240)
    assert view.flow
    return Example(packed(grid.sample(image)), grid, view.flow)


def _warped(values: Array, source: Grid, target: Grid, interpolation: int) -> Array:
    (dx, dy), (x, y) = source.steps / target.steps, target.to_cells(source.to_frame((0, 0)))
    return cv2.warpAffine(values, np.array([[dx, 0, x], [0, dy, y]]), target.shape[::-1], flags=interpolation)


def _varied(rng: Rng, example: Example, size: int, site_count: int) -> tuple[Image, Array, Array, Array]:
    """The example shifted, zoomed, retoned and perhaps mirrored. Turning it would break the beam's physics."""
    whole, flow = example.grid.box, example.flow
    side = whole.width * rng.uniform(0.72, 0.97)
    x, y = whole.centre + rng.uniform(-0.4, 0.4, 2) * (whole.width - side)
    grid = Grid(Box.around((x, y), side), size, size)
    image = refocused(rng, retoned(rng, _warped(unpacked(example.jpeg), example.grid, grid, cv2.INTER_LINEAR)))
    under = _warped(flow.under, flow.grid, grid, cv2.INTER_NEAREST)
    axes = _warped((flow.axes.astype(np.float32) * AXIS_LEVELS).astype(np.int8), flow.grid, grid, cv2.INTER_NEAREST)
    sites = grid.to_cells(np.reshape([site.box for site in flow.sites], (-1, 2))).reshape(-1, 4) + 0.5
    if chance(rng, 0.5):
        image, under, axes = cv2.flip(image, 1), cv2.flip(under, 1), cv2.flip(axes, 1)
        axes[..., 0] *= -1
        sites[:, [0, 2]] = size - sites[:, [2, 0]]
    return image, np.array([*sites, *[NO_SITE] * (site_count - len(sites))], np.float32), under, axes


def teach(network: GateNetwork, examples: Sequence[Example], schedule: Schedule, resume: Path | None) -> None:
    def losses(images: Tensor, sites: Tensor, under: Tensor, axes: Tensor) -> dict[str, Tensor]:
        return gate_losses(network, as_input(images, images.device), Targets(sites, under, axes))

    site_count = max(1, *(len(example.flow.sites) for example in examples))
    draw = drawing(examples, lambda rng, example: _varied(rng, example, network.preset.input_px, site_count))
    fit(network, draw, losses, schedule, resume)


def train_gates(network: GateNetwork, seeds: range, backgrounds: Backgrounds, schedule: Schedule, work: Path) -> None:
    examples = stored(lambda seed: simulated_example(seed, backgrounds), seeds, work / "colour", schedule.workers)
    teach(network, examples, schedule, work / f"gates-{schedule.seed}.checkpoint")
