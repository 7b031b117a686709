"""Two small networks: one maps the parts of a screen, and one finds the gate along the cursor."""

from enum import IntEnum

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torchvision.ops import Conv2dNormActivation

from insonate_core.geometry import Array, Box, Grid, Image, Segment, resized, roughly_resized
from insonate_core.learning.trunk import Trunk

INPUT_WIDTH, INPUT_HEIGHT = 416, 320
RIBBON_WIDTH, RIBBON_LENGTH, RIBBON_STRIDE = 32, 320, 4


class Part(IntEnum):
    IMAGE = 0
    COLOUR_BOX = 1
    FLOW = 2
    STRIP = 3
    LEFT_EDGE = 4
    RIGHT_EDGE = 5
    CURSOR = 6
    BASELINE = 7
    GATE = 8


def map_grid(frame: Box) -> Grid:
    return Grid(frame, INPUT_WIDTH // 2, INPUT_HEIGHT // 2)


def shrunk(image: Image) -> Image:
    """The frame as the layout network takes it. Stretching does no harm, as the maps are stretched back."""
    return roughly_resized(image, INPUT_WIDTH, INPUT_HEIGHT)


class LayoutNetwork(nn.Module):
    """A map of logits for each `Part`, on `map_grid`."""

    def __init__(self, *, pretrained: bool = False) -> None:
        super().__init__()
        self.trunk = Trunk(32, pretrained=pretrained)
        self.head = nn.Conv2d(32, len(Part) * 4, 1)
        nn.init.constant_(self.head.get_parameter("bias"), -3)

    def forward(self, images: Tensor) -> Tensor:
        return nn.functional.pixel_shuffle(self.head(self.trunk(images)), 2)


def ribbon_transform(cursor: Segment) -> Array:
    """The affine map from the ribbon's pixels to the frame's. The cursor runs down its middle, with room to spare."""
    start, end = np.array(cursor)
    along = (end - start) / (RIBBON_LENGTH * 0.86)
    across = np.array([along[1], -along[0]])
    return np.column_stack([across, along, (start + end - across * RIBBON_WIDTH - along * RIBBON_LENGTH) / 2])


def ribbon(image: Image, transform: Array) -> Image:
    """The frame along the cursor, straightened. Gate marks are too fine to survive in the layout network's input."""
    fine = max(1, round(float(np.linalg.norm(transform[:, 0]))))
    transform = transform @ [[1 / fine, 0, 0.5 / fine - 0.5], [0, 1 / fine, 0.5 / fine - 0.5], [0, 0, 1]]
    size = RIBBON_WIDTH * fine, RIBBON_LENGTH * fine
    straight = cv2.warpAffine(image, transform, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return resized(straight, RIBBON_WIDTH, RIBBON_LENGTH)


class CursorNetwork(nn.Module):
    """A logit for each place along the ribbon, and a last one for a cursor with no gate."""

    def __init__(self) -> None:
        super().__init__()
        self.across = nn.Sequential(
            Conv2dNormActivation(3, 16, 4, stride=2, padding=1),
            Conv2dNormActivation(16, 32, 3),
            Conv2dNormActivation(32, 48, 4, stride=2, padding=1),
            Conv2dNormActivation(48, 64, (1, RIBBON_WIDTH // RIBBON_STRIDE), padding=0),
        )
        self.along = nn.ModuleList(
            Conv2dNormActivation(64, 64, (3, 1), dilation=(reach, 1), padding=(reach, 0)) for reach in (1, 2, 4)
        )
        self.head = nn.Conv2d(64, 1, 1)

    def forward(self, ribbons: Tensor) -> Tensor:
        features = self.across(ribbons)
        for layer in self.along:
            features = features + layer(features)
        logits = self.head(features).flatten(1)
        return torch.cat([logits, torch.zeros_like(logits[:, :1])], dim=1)
