"""The training loop, and a store of simulated examples to feed it."""

import io
import logging
import pickle
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from insonate_core.folders import write_atomically
from insonate_core.geometry import Array
from insonate_core.learning.weights import OutOfMemory, best_device, placed, within_memory

log = logging.getLogger(__name__)
_SHARD = 250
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
    workers: int = 0
    """Forked processes that prepare examples, to keep a GPU busy. They do not change the result."""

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


def made[T](make: Callable[[int], T], numbers: range, workers: int) -> Iterable[T]:
    """`make` of each number, in order."""
    return DataLoader(
        numbers,  # type: ignore[arg-type]
        batch_size=None,
        collate_fn=make,  # type: ignore[arg-type]
        num_workers=workers,
        multiprocessing_context="fork" if workers else None,
    )


def stored[T](make: Callable[[int], T], seeds: range, folder: Path, workers: int) -> list[T]:
    """`make` of each seed, kept in `folder` so that a run that resumes need not simulate them again."""

    def shard(start: int) -> Path:
        end = min(seeds.stop, start + _SHARD)
        if not (path := folder / f"{start}-{end}.pickle").exists():
            write_atomically(path, pickle.dumps([make(index) for index in range(start, end)]))
            log.info("simulated %d of %d", end - seeds.start, len(seeds))
        return path

    folder.mkdir(parents=True, exist_ok=True)
    paths = made(shard, seeds[::_SHARD], workers)
    return [example for path in paths for example in pickle.loads(path.read_bytes())]


def drawing[T](
    examples: Sequence[T], varied: Callable[[np.random.Generator, T], tuple[Array, ...]]
) -> Callable[[np.random.Generator], tuple[Array, ...]]:
    return lambda rng: varied(rng, examples[int(rng.integers(len(examples)))])


def _gradients(
    network: nn.Module, losses: Callable[..., dict[str, Tensor]], batch: list[Tensor], size: int
) -> tuple[dict[str, Tensor], int]:
    """From as many of the first `size` examples as the GPU can hold, halving until it can."""
    while True:
        network.zero_grad()
        try:
            with within_memory():
                parts = losses(*(tensor[:size].to(best_device()) for tensor in batch))
                torch.stack(list(parts.values())).sum().backward()
        except OutOfMemory:
            if size == 1:
                raise
            log.info("The GPU is short of memory, so batches are now of %d.", size := size // 2)
        else:
            return parts, size


def fit(
    network: nn.Module,
    draw: Callable[[np.random.Generator], tuple[Array, ...]],
    losses: Callable[..., dict[str, Tensor]],
    schedule: Schedule,
    checkpoint: Path | None,
) -> None:
    """`draw` gives one example's arrays, and `losses` takes a batch of each.

    Goes on from `checkpoint` if it exists. Each step has its own seed, so resuming changes nothing.
    """

    def batch(step: int) -> list[Tensor]:
        rng = np.random.default_rng([schedule.seed, step])
        examples = [draw(rng) for _ in range(schedule.batch)]
        return [torch.from_numpy(np.stack(arrays)) for arrays in zip(*examples, strict=True)]

    placed(network).train()
    for layer in network.modules():
        if schedule.keeps_statistics and isinstance(layer, nn.BatchNorm2d):
            layer.eval()
    optimiser = (
        torch.optim.SGD(network.parameters(), momentum=0.9)
        if schedule.sgd_decay
        else torch.optim.AdamW(network.parameters(), weight_decay=0.03, betas=(0.9, 0.98), fused=True)
    )
    done, recent, saved_at = 0, list[Tensor](), time.monotonic()
    if checkpoint and checkpoint.exists():
        weights, moments, done = torch.load(checkpoint, map_location=best_device())
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    steps, held = range(done + 1, schedule.steps + 1), schedule.batch
    for step, tensors in zip(steps, made(batch, steps, schedule.workers), strict=True):
        optimiser.param_groups[0]["lr"] = schedule.rate_at(step)
        torch.manual_seed(schedule.seed * schedule.steps + step)
        parts, held = _gradients(network, losses, tensors, held)
        if nn.utils.clip_grad_norm_(network.parameters(), 5).isfinite():
            optimiser.step()
        recent.append(torch.stack(list(parts.values())).detach())
        last = step == schedule.steps
        if checkpoint and (last or time.monotonic() - saved_at > _CHECKPOINT_S):
            content, saved_at = io.BytesIO(), time.monotonic()
            torch.save((network.state_dict(), optimiser.state_dict(), step), content)
            write_atomically(checkpoint, content.getvalue())
        if last or step % max(1, schedule.steps // _REPORTS) == 0:
            means = dict(zip(parts, torch.stack(recent).mean(dim=0).tolist(), strict=True))
            text = "  ".join(f"{name} {value:.3f}" for name, value in means.items())
            log.info("step %d of %d: %s", step, schedule.steps, text, extra={"step": Step(step, schedule.steps, means)})
            recent.clear()
    network.eval()
