"""Training the layout and cursor networks on simulated screens."""

from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from insonate_core.geometry import Array, Image
from insonate_core.learning.loop import Schedule, drawing, fit, mixed_precision, stored
from insonate_core.learning.pictures import refocused, retoned, unpacked
from insonate_core.learning.trunk import as_input
from insonate_core.screen.examples import CursorExample, LayoutExample, cursor_examples, layout_example
from insonate_core.screen.networks import RIBBON_LENGTH, RIBBON_STRIDE, CursorNetwork, LayoutNetwork, Part
from insonate_core.simulate.chance import Rng, chance
from insonate_core.simulate.tissue import Backgrounds

# Thin parts cover few cells, so each of their cells counts for more.
_PART_WEIGHTS = dict(zip(Part, (1, 5, 6, 5, 40, 40, 30, 25, 250), strict=True))


def _moved(rng: Rng, image: Image, maps: Array) -> tuple[Image, Array]:
    """Shrunk and put anywhere, so that no part is known by its usual place or size."""
    zoom = rng.uniform(0.68, 1.08, 2)
    corner = (1 - zoom) * rng.random(2) + rng.normal(0, 0.015, 2)

    def warped(values: Array) -> Array:
        size = values.shape[1::-1]
        return cv2.warpAffine(values, np.column_stack([np.diag(zoom), corner * size + (zoom - 1) / 2]), size)

    return warped(image), np.stack([warped(one) for one in maps])


def _varied_screen(rng: Rng, example: LayoutExample) -> tuple[Image, Array]:
    image = refocused(rng, retoned(rng, unpacked(example.jpeg)))
    maps = np.reshape(
        np.asarray(cv2.imdecode(example.maps_png, cv2.IMREAD_GRAYSCALE)), (len(Part), len(image) // 2, -1)
    )
    if chance(rng, 0.5):
        image, maps = _moved(rng, image, maps)
    if chance(rng, 0.4):
        image, maps = cv2.flip(image, 1), maps[..., ::-1].copy()
        maps[[Part.LEFT_EDGE, Part.RIGHT_EDGE]] = maps[[Part.RIGHT_EDGE, Part.LEFT_EDGE]]
    if chance(rng, 0.15):
        image = image[..., rng.permutation(3)]
    return image, maps


def train_layout(
    network: LayoutNetwork, seeds: range, backgrounds: Backgrounds, schedule: Schedule, work: Path
) -> None:
    def losses(images: Tensor, maps: Tensor) -> dict[str, Tensor]:
        with mixed_precision():
            logits = network(as_input(images, images.device))
        logits = logits.float().contiguous()
        each = functional.binary_cross_entropy_with_logits(logits, maps / 255, reduction="none").mean(dim=(0, 2, 3))
        return {part.name.lower(): each[part] * weight for part, weight in _PART_WEIGHTS.items()}

    examples = stored(lambda index: layout_example(index, backgrounds), seeds, work / "screens", schedule.workers)
    fit(network, drawing(examples, _varied_screen), losses, schedule, work / f"layout-{schedule.seed}.checkpoint")


def _varied_ribbon(rng: Rng, example: CursorExample) -> tuple[Image, Array]:
    image = refocused(rng, retoned(rng, unpacked(example.jpeg)))
    wanted = np.zeros(RIBBON_LENGTH // RIBBON_STRIDE + 1, np.float32)
    shift = int(rng.integers(RIBBON_STRIDE))
    image = np.roll(image[:, :: rng.choice([-1, 1])], shift, axis=0)
    if example.gate_row is None:
        wanted[-1] = 1
    else:
        place = (example.gate_row + shift + 0.5) / RIBBON_STRIDE - 0.5
        wanted[:-1] = np.exp(-((np.arange(len(wanted) - 1) - place) ** 2)) + 1e-9
    return image[..., rng.permutation(3)] if chance(rng, 0.15) else image, wanted / wanted.sum()


def train_cursor(
    network: CursorNetwork, seeds: range, backgrounds: Backgrounds, schedule: Schedule, work: Path
) -> None:
    def losses(ribbons: Tensor, wanted: Tensor) -> dict[str, Tensor]:
        with mixed_precision():
            logits = network(as_input(ribbons, ribbons.device))
        return {"gate": functional.cross_entropy(logits.float(), wanted)}

    groups = stored(lambda index: cursor_examples(index, backgrounds), seeds, work / "cursors", schedule.workers)
    fit(
        network,
        drawing(list(chain.from_iterable(groups)), _varied_ribbon),
        losses,
        schedule,
        work / f"cursor-{schedule.seed}.checkpoint",
    )
