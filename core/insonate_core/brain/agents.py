"""The two agents. One picks qualified frames; the other rates the clip, seeing what the first has picked."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from insonate_core.geometry import Array
from insonate_core.learning.running import for_running
from insonate_core.learning.trunk import as_input, ease_training
from insonate_core.learning.weights import load_weights
from insonate_core.models import ModelFile
from insonate_core.terms import Plane
from insonate_core.thresholds import QUALIFIED_SCORE

WINDOW = 128
_HIDDEN = 256


@dataclass(frozen=True)
class Preset:
    name: str
    encoder: str
    size: tuple[int, int]
    """The width and height of a frame."""
    video_shrink: int
    video_stages: tuple[tuple[int, ...], ...]
    """The channels of each 3D convolution, grouped between poolings."""


FAST = Preset("fast", "mobilenetv4_conv_small.e2400_r224_in1k", (256, 192), 8, ((8,), (16,), (32,)))
PAPER = Preset("paper", "densenet121.ra_in1k", (256, 256), 1, ((64,), (128,), (256, 256), (512, 512), (512, 512)))
PRESETS = {preset.name: preset for preset in (FAST, PAPER)}


class Glance(NamedTuple):
    """Logits for each frame, from that frame alone."""

    qualified: Tensor
    head: Tensor
    planes: Tensor


class FrameAgent(nn.Module):
    def __init__(self, preset: Preset, pretrained: bool) -> None:
        super().__init__()
        self.encoder = timm.create_model(preset.encoder, pretrained=pretrained, features_only=True, out_indices=(-1,))
        if preset is FAST:
            ease_training(self.encoder)
        channels = self.encoder.feature_info.channels()[0]  # type: ignore[operator, union-attr]
        self.embed = nn.Sequential(nn.Dropout(0.2), nn.Linear(channels, _HIDDEN), nn.LayerNorm(_HIDDEN), nn.GELU())
        self.heads = nn.Linear(_HIDDEN, 2 + len(Plane))
        self.memory = nn.LSTM(_HIDDEN, _HIDDEN, bidirectional=True)
        self.context = nn.Linear(2 * _HIDDEN, 1)
        nn.init.zeros_(self.context.weight)

    def encode(self, frames: Array | Tensor) -> Tensor:
        """Features for a batch of grey frames."""
        grey = torch.as_tensor(frames, device=self.context.weight.device)
        images = as_input(grey[..., None].repeat(1, 1, 1, 3), grey.device)
        features: Tensor = self.embed(self.encoder(images)[0].float().mean(dim=(2, 3)))
        return features.float()

    def glance(self, features: Tensor) -> Glance:
        logits = self.heads(features)
        return Glance(logits[:, 0], logits[:, 1], logits[:, 2:])

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """A logit and a state for each frame of one clip. The LSTM adjusts the glance, so a lone still works too."""
        states = self.memory(features)[0]
        return self.glance(features).qualified + self.context(states)[:, 0], states


class VideoAgent(nn.Module):
    def __init__(self, preset: Preset) -> None:
        super().__init__()
        self.shrink, self.stages, channels = preset.video_shrink, nn.ModuleList(), 1
        for index, widths in enumerate(preset.video_stages):
            stage = nn.Sequential()
            for width in widths:
                stage.extend([nn.Conv3d(channels, width, 3, padding=1), nn.ReLU()])
                nn.init.kaiming_normal_(stage[-2].get_parameter("weight"))
                channels = width
            self.stages.append(stage.append(nn.MaxPool3d((2 if index else 1, 2, 2), ceil_mode=True)))
        self.rate = nn.Sequential(nn.Linear(channels + 2 * _HIDDEN + 1, 64), nn.GELU(), nn.Linear(64, 1))

    def shrunk(self, frames: Array) -> Tensor:
        device = next(self.parameters()).device
        return functional.avg_pool2d(torch.from_numpy(frames).to(device) / 64 - 1, self.shrink)

    def watch(self, shrunk: Tensor) -> Tensor:
        """Features of the whole clip. C3D's activations would not fit in memory, so training recomputes them."""
        features = shrunk[None, None]
        for stage in self.stages:
            recompute = self.training and self.shrink == 1
            features = checkpoint(stage, features, use_reentrant=False) if recompute else stage(features)
        return features[0].mean(dim=(2, 3)).amax(dim=1)

    def forward(self, watched: Tensor, states: Tensor, actions: Tensor) -> Tensor:
        """The probability that the clip will do, for each row of frames picked."""
        picked = actions.sum(dim=1, keepdim=True)
        fused = [watched.expand(len(actions), -1), actions @ states / picked.clamp(min=1), picked.log1p()]
        return torch.sigmoid(self.rate(torch.cat(fused, dim=1))[:, 0])


class BrainNetwork(nn.Module):
    calibration: Tensor
    """The slope and offset that make a frame's score of 0.5 mean qualified."""

    def __init__(self, preset: Preset = FAST, *, pretrained: bool = False) -> None:
        super().__init__()
        self.preset = preset
        self.frames, self.video = FrameAgent(preset, pretrained), VideoAgent(preset)
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))

    def judge(self, features: Tensor, shrunk: Tensor) -> tuple[Tensor, Tensor]:
        """Each frame's score, and the clip's. A frame with no head in it cannot score well."""
        logits, states = self.frames(features)
        scores = torch.sigmoid(logits * self.calibration[0] + self.calibration[1])
        scores = torch.minimum(scores, self.frames.glance(features).head.sigmoid())
        return scores, self.video(self.video.watch(shrunk), states, (scores >= QUALIFIED_SCORE).float()[None])[0]


def load_network(model: ModelFile) -> BrainNetwork:
    return load_weights(BrainNetwork(PRESETS[model.preset]), model.path)


@cache
def cached_network(model: ModelFile) -> BrainNetwork:
    return for_running(load_network(model)) if model.preset == "fast" else load_network(model)
