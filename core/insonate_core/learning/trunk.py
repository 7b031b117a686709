"""A small ImageNet network whose levels are merged into one map at a quarter of the input's size."""

from itertools import pairwise
from typing import cast

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import Conv2dNormActivation

from insonate_core.geometry import Array
from insonate_core.learning.weights import best_device

STRIDE = 4
_NAME = "mobilenetv4_conv_small.e2400_r224_in1k"
_STAGE_CHANNELS = (32, 64, 96, 128)


class FullPrecision(nn.Module):
    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):
            result: Tensor = self.layer(features.float())
        return result.to(features.dtype)


def ease_training(network: nn.Module) -> None:
    """Halves a MobileNet's training time on a CPU, where a few depthwise gradients cost as much as all the rest.

    On one, the 5 x 5 filters keep their values. Strided ones stay out of mixed precision, which slows them 25 times.
    """
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Conv2d) and layer.groups > 1:
            layer.requires_grad_(layer.kernel_size == (3, 3) or best_device().type != "cpu")
            if layer.stride != (1, 1):
                network.set_submodule(name, FullPrecision(layer))


class Trunk(nn.Module):
    """`pretrained` downloads ImageNet weights, and is for training from the start only."""

    def __init__(self, out_channels: int, *, pretrained: bool = False) -> None:
        super().__init__()
        parts = dict(timm.create_model(_NAME, pretrained=pretrained).named_children())
        self.out_channels = out_channels
        self.stem = nn.Sequential(parts["conv_stem"], parts["bn1"])
        self.stages = nn.ModuleList(list(parts["blocks"].children())[: len(_STAGE_CHANNELS)])
        self.stem.requires_grad_(best_device().type != "cpu")  # the costliest to train, and general enough as it is
        ease_training(self.stages)
        widths = (out_channels, *_STAGE_CHANNELS[1:])
        self.context = nn.Linear(2 * widths[-1], widths[-1])
        self.laterals = nn.ModuleList(
            Conv2dNormActivation(channels, width, 1, activation_layer=None)
            for channels, width in zip(_STAGE_CHANNELS, widths[:-1], strict=False)
        )
        self.narrows = nn.ModuleList(
            Conv2dNormActivation(coarse, fine, 1, activation_layer=None) for fine, coarse in pairwise(widths)
        )
        self.merges = nn.ModuleList(Conv2dNormActivation(width, width, 3) for width in widths[:-1])

    def forward(self, images: Tensor) -> Tensor:
        features, levels = self.stem(images), []
        for stage in self.stages:
            features = stage(features)
            levels.append(features)
        # The whole picture bears on each place: a vessel's surroundings, or where a strip ends.
        whole = torch.cat([features.mean(dim=(2, 3)), features.amax(dim=(2, 3))], dim=1)
        features = features + self.context(whole)[..., None, None]
        for index in reversed(range(len(self.merges))):
            coarse = functional.interpolate(self.narrows[index](features), scale_factor=2)
            features = self.merges[index](functional.relu(coarse + self.laterals[index](levels[index])))
        return cast(Tensor, features)


def as_input(images: Array | Tensor, device: torch.device) -> Tensor:
    """A batch of RGB byte images, scaled as ImageNet networks expect."""
    return (torch.as_tensor(images, device=device).permute(0, 3, 1, 2).float() - 114) / 58
