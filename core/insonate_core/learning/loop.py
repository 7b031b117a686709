"""The training loop, and a store of simulated examples to feed it."""

import io
import logging
import pickle
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from insonate_core.folders import write_atomically
from insonate_core.geometry import Array, Image, resized
from insonate_core.learning.weights import best_device, placed

log = logging.getLogger(__name__)
_SHARD = 500
_CHECKPOINT_S = 20
_REPORTS = 50


@dataclass(frozen=True)
class Schedule:
    """By default AdamW, with a learning rate that rises, holds and falls to nothing."""

    steps: int
    batch: int
    learning_rate: float
    seed: int = 0
    sgd_decay: tuple[int, float] | None = None
    """The papers' way instead: SGD with momentum, its rate multiplied by a factor every so many steps."""
    keeps_statistics: bool = False
    """Leaves batch normalisation's statistics alone, as fine-tuning on a few scans must."""

    def rate_at(self, step: int) -> float:
        if self.sgd_decay:
            return float(self.learning_rate * self.sgd_decay[1] ** ((step - 1) // self.sgd_decay[0]))
        progress = step / self.steps
        return self.learning_rate * min(progress / 0.02, 1, (1.005 - progress) / 0.7)


@dataclass(frozen=True)
class Step:
    """Progress, as the `step` attribute of a record on this module's log."""

    number: int
    of: int
    losses: dict[str, float]


def mixed_precision() -> torch.autocast:
    """bfloat16 where the hardware has it; elsewhere it would be emulated, and slower."""
    device = best_device().type
    quick = torch.cuda.is_bf16_supported(False) if device == "cuda" else device == "cpu" and _cpu_has_bfloat16()
    return torch.autocast(device, torch.bfloat16, enabled=quick)


def _cpu_has_bfloat16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def stored[T](make: Callable[[int], T], count: int, folder: Path) -> list[T]:
    """`make(0)` to `make(count - 1)`, kept in `folder` so that a run that resumes need not simulate them again."""
    folder.mkdir(parents=True, exist_ok=True)
    examples: list[T] = []
    for start in range(0, count, _SHARD):
        end = min(count, start + _SHARD)
        if not (path := folder / f"{start}-{end}.pickle").exists():
            write_atomically(path, pickle.dumps([make(index) for index in range(start, end)]))
            log.info("simulated %d of %d", end, count)
        examples += pickle.loads(path.read_bytes())
    return examples


def fit[T](
    network: nn.Module,
    examples: Sequence[T],
    losses: Callable[[np.random.Generator, list[T]], dict[str, Tensor]],
    schedule: Schedule,
    checkpoint: Path | None,
) -> None:
    """Goes on from `checkpoint` if it exists. Each step has its own seed, so resuming changes nothing."""
    placed(network).train()
    for layer in network.modules():
        if schedule.keeps_statistics and isinstance(layer, nn.BatchNorm2d):
            layer.eval()
    optimiser = (
        torch.optim.SGD(network.parameters(), momentum=0.9)
        if schedule.sgd_decay
        else torch.optim.AdamW(network.parameters(), weight_decay=0.03, betas=(0.9, 0.98), fused=True)
    )
    done, recent, saved_at = 0, list[list[float]](), time.monotonic()
    if checkpoint and checkpoint.exists():
        weights, moments, done = torch.load(checkpoint, map_location=best_device())
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step in range(done + 1, schedule.steps + 1):
        optimiser.param_groups[0]["lr"] = schedule.rate_at(step)
        rng = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(rng.integers(2**31))
        parts = losses(rng, [examples[index] for index in rng.integers(len(examples), size=schedule.batch)])
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        if nn.utils.clip_grad_norm_(network.parameters(), 5).isfinite():
            optimiser.step()
        recent.append([part.item() for part in parts.values()])
        last = step == schedule.steps
        if checkpoint and (last or time.monotonic() - saved_at > _CHECKPOINT_S):
            content, saved_at = io.BytesIO(), time.monotonic()
            torch.save((network.state_dict(), optimiser.state_dict(), step), content)
            write_atomically(checkpoint, content.getvalue())
        if last or step % max(1, schedule.steps // _REPORTS) == 0:
            means = dict(zip(parts, np.mean(recent, axis=0).tolist(), strict=True))
            text = "  ".join(f"{name} {value:.3f}" for name, value in means.items())
            log.info("step %d of %d: %s", step, schedule.steps, text, extra={"step": Step(step, schedule.steps, means)})
            recent.clear()
    network.eval()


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
