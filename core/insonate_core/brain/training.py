"""Warming the frame agent up, training both agents by REINFORCE, and calibrating the scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from insonate_core.brain.agents import BrainNetwork, Glance
from insonate_core.brain.clips import Clip
from insonate_core.brain.rewards import Rewards
from insonate_core.geometry import Array
from insonate_core.learning.loop import Schedule, fit, mixed_precision
from insonate_core.learning.weights import best_device
from insonate_core.simulate.chance import Rng
from insonate_core.simulate.sweeps import Frame
from insonate_core.terms import Plane, Quality

EPISODES = 5
_BATCH = 16


class Method(Enum):
    """The full method, and the parts of it that the ablation compares."""

    WARM_UP = auto()
    NO_VIDEO_REWARD = auto()
    FULL = auto()
    VIDEO_ALONE = auto()


def _labelled_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Labels under 0 are left out."""
    known, aims = (labels >= 0).float(), labels.clamp(min=0) * 0.96 + 0.02
    return functional.binary_cross_entropy_with_logits(logits, aims, known, reduction="sum") / known.sum().clamp(min=1)


def _glance_losses(glance: Glance, quality: Tensor, head: Tensor, planes: Tensor) -> dict[str, Tensor]:
    named, likelihood = planes.any(dim=1), (glance.planes.softmax(dim=1) * planes).sum(dim=1)
    return {
        "qualified": _labelled_loss(glance.qualified, quality),
        "head": 0.5 * _labelled_loss(glance.head, head),
        "plane": -((likelihood + 1e-6).log() * named).sum() / named.sum().clamp(min=1),
    }


def warm_up(network: BrainNetwork, draw: Callable[[Rng], Frame], schedule: Schedule, resume: Path | None) -> None:
    """Teaches the 2D network and its heads, on frames one at a time."""

    def example(rng: Rng) -> tuple[Array, ...]:
        frame = draw(rng)
        labels = np.array([frame.quality, -1 if frame.head is None else frame.head], np.float32)
        return frame.pixels, labels, np.array([plane in frame.planes for plane in Plane])

    def losses(pixels: Tensor, labels: Tensor, planes: Tensor) -> dict[str, Tensor]:
        with mixed_precision():
            features = network.frames.encode(pixels)
        return _glance_losses(network.frames.glance(features), labels[:, 0], labels[:, 1], planes)

    fit(network, example, losses, schedule, resume)


@dataclass(frozen=True)
class Encoded:
    """A clip that has been through the 2D network."""

    features: Tensor
    shrunk: Tensor
    quality: Tensor
    passes: bool | None
    patient: str


def encode(network: BrainNetwork, clip: Clip) -> Encoded:
    """With gradients, each batch's activations are recomputed, since a whole clip's would not fit in memory."""
    pixels, step = clip.pixels, network.frames.encode
    batches = [pixels[start : start + _BATCH] for start in range(0, len(pixels), _BATCH)]
    features = [
        checkpoint(step, batch, use_reentrant=False) if torch.is_grad_enabled() else step(batch) for batch in batches
    ]
    quality = torch.from_numpy(clip.quality).to(best_device())
    return Encoded(torch.cat(features), network.video.shrunk(pixels), quality, clip.passes, clip.patient)


def clip_losses(network: BrainNetwork, clip: Encoded, rewards: Rewards, method: Method) -> dict[str, Tensor]:
    logits, states = network.frames(clip.features)
    policy = torch.distributions.Bernoulli(logits=logits)
    actions = policy.sample(torch.Size([EPISODES])) * (method is not Method.VIDEO_ALONE)
    video = logits.new_zeros(EPISODES)
    if clip.passes is not None:
        states = states if method is Method.FULL else states.detach()
        video = rewards.video(network.video(network.video.watch(clip.shrunk), states, actions), clip.passes)
    if method is Method.WARM_UP:
        frames = _labelled_loss(logits, clip.quality.float())
    else:
        returns = rewards.frame(actions, clip.quality) + rewards.beta * video.detach() * (method is Method.FULL)
        baseline = (returns.sum() - returns) / (EPISODES - 1)  # the other episodes' mean
        frames = -((returns - baseline) * policy.log_prob(actions).sum(dim=1)).mean()
    return {"frames": frames, "video": -rewards.beta * video.mean()}


def train_on_clips(
    network: BrainNetwork,
    clips: Sequence[Clip | Encoded],
    rewards: Rewards,
    method: Method,
    schedule: Schedule,
    resume: Path | None = None,
) -> None:
    """Clips that are already encoded leave the 2D network as it is, which is far quicker."""

    def losses(numbers: Tensor) -> dict[str, Tensor]:
        batch = [clips[number] for number in numbers.tolist()]
        encoded = [encode(network, clip) if isinstance(clip, Clip) else clip for clip in batch]
        each = [clip_losses(network, clip, rewards, method) for clip in encoded]
        return {name: torch.stack([parts[name] for parts in each]).mean() for name in each[0]}

    network.frames.heads.requires_grad_(False)  # they also name the plane and find the head
    fit(network, lambda rng: (np.array(rng.integers(len(clips))),), losses, schedule, resume)
    network.frames.heads.requires_grad_(True)


def calibrate(network: BrainNetwork, clips: Sequence[Encoded]) -> None:
    """Fits the scores to the labels by logistic regression, since the reward pays for widening a run."""
    with torch.no_grad():
        logits = torch.cat([network.frames(clip.features)[0] for clip in clips]).cpu()
    labels = torch.cat([clip.quality for clip in clips]).cpu()
    if not all((labels == label).any() for label in (Quality.QUALIFIED, Quality.UNQUALIFIED)):
        return
    line, start = nn.Parameter(torch.tensor([1.0, 0.0])), torch.tensor([1.0, 0.0])
    optimiser = torch.optim.LBFGS([line], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = _labelled_loss(logits * line[0] + line[1], labels.float()) + 0.002 * (line - start).square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    network.calibration.copy_(line.detach())
