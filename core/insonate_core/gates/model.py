"""The gate network: torchvision's Faster R-CNN with one more fully connected branch, for the vessel's axis."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from urllib.error import URLError

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.models.detection import FasterRCNN, fasterrcnn_resnet50_fpn
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.backbone_utils import resnet_fpn_backbone
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor, TwoMLPHead
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.rpn import concat_box_prediction_layers
from torchvision.ops import MultiScaleRoIAlign, nms

from insonate_core.geometry import Box
from insonate_core.learning.trunk import STRIDE, Trunk
from insonate_core.regions import regions
from insonate_core.terms import Under

CLASSES = int(Under.UNLABELLED)
_LIKELY = 0.75  # of the greatest likelihood, which is lower on an unfamiliar scanner
_LEAST_LIKELY = 0.45


@dataclass(frozen=True)
class Preset:
    name: str
    input_px: int
    anchor_px: tuple[int, ...]
    """One size for each level of features."""
    anchor_shapes: tuple[float, ...]
    pooled: int
    hidden: int
    proposals: int


FAST = Preset("fast", input_px=192, anchor_px=(24,), anchor_shapes=(1,), pooled=5, hidden=192, proposals=10)
PAPER = Preset("paper", 800, (32, 64, 128, 256, 512), (0.5, 1, 2), pooled=7, hidden=1024, proposals=1000)
PRESETS = {preset.name: preset for preset in (FAST, PAPER)}


class Proposed(NamedTuple):
    """The first stage's output, for a batch."""

    features: dict[str, Tensor]
    anchors: Tensor
    objectness: Tensor
    """A logit for each image and anchor: whether the anchor lies on a free-loop artery."""
    shifts: Tensor


class Described(NamedTuple):
    """The second stage's output, for each box given to it."""

    logits: Tensor
    """What lies under the box's centre, by `Under`."""
    shifts: Tensor
    axes: Tensor
    """(sin 2θ, cos 2θ). It shortens where the vessel leaves the plane or the network is unsure."""


def _backbone(preset: Preset, pretrained: bool) -> nn.Module:
    if preset is FAST:
        return Trunk(48, pretrained=pretrained)
    if pretrained:
        with suppress(URLError):  # where COCO's weights cannot be downloaded, ImageNet's serve
            coco: nn.Module = fasterrcnn_resnet50_fpn(weights="COCO_V1", progress=False).backbone
            return coco
    backbone: nn.Module = resnet_fpn_backbone(backbone_name="resnet50", weights=None, trainable_layers=3)
    if pretrained:
        weights = timm.create_model("resnet50.a1_in1k", pretrained=True).state_dict()
        backbone.get_submodule("body").load_state_dict(weights, strict=False)
    return backbone


def _suppressed(boxes: Tensor, objectness: Tensor, preset: Preset) -> tuple[Tensor, Tensor]:
    objectness, best = objectness.topk(2 * preset.proposals)
    kept = nms(boxes[best], objectness, 0.7)
    return boxes[best][kept], objectness[kept].sigmoid()


def _stretches(boxes: Tensor, objectness: Tensor, preset: Preset) -> tuple[Tensor, Tensor]:
    """One box at the middle of each run of likely anchors. Suppression would scatter several along the same artery."""
    side, cell_px = preset.input_px // STRIDE, STRIDE / 2
    likely = functional.interpolate(objectness.view(1, 1, side, side), scale_factor=2, mode="bilinear")[0, 0].sigmoid()
    likelihood, sizes = likely.cpu().numpy(), (boxes[:, 2:] - boxes[:, :2]).mean(dim=1).view(side, side).cpu().numpy()
    rows = []
    for stretch in regions(likelihood > max(_LEAST_LIKELY, _LIKELY * likelihood.max()), 4):
        size, (row, column) = sizes[tuple(stretch.cells.T // 2)].mean(), stretch.middle
        area = likelihood[tuple(stretch.cells.T)].sum() * (2.25 * cell_px / size) ** 2  # a box is 2.25 arteries wide
        rows.append([*Box.around(((column + 0.5) * cell_px, (row + 0.5) * cell_px), size), area / (area + 1.5)])
    found = boxes.new_tensor(rows).view(-1, 5)
    return found[:, :4], found[:, 4]


class GateNetwork(FasterRCNN):  # type: ignore[misc]
    """The stages are called apart, so that the operator's gate can be described without a second pass."""

    def __init__(self, preset: Preset = FAST, *, pretrained: bool = False) -> None:
        backbone, levels = _backbone(preset, pretrained), len(preset.anchor_px)
        super().__init__(
            backbone,
            rpn_anchor_generator=AnchorGenerator([(px,) for px in preset.anchor_px], [preset.anchor_shapes] * levels),
            box_roi_pool=MultiScaleRoIAlign(["0", "1", "2", "3"], preset.pooled, sampling_ratio=1),
            box_head=TwoMLPHead(preset.pooled**2 * backbone.out_channels, preset.hidden),  # type: ignore[operator]
            box_predictor=FastRCNNPredictor(preset.hidden, CLASSES),
        )
        self.preset = preset
        self.axis_predictor = nn.Linear(preset.hidden, 2)
        self.tutor = nn.Conv2d(backbone.out_channels, CLASSES + 2, 1)  # type: ignore[arg-type]
        """Gives the class and axis at every cell: far more to learn from than a few boxes."""
        nn.init.constant_(self.rpn.head.cls_logits.bias, -4)  # arteries cover little of the picture

    def propose(self, images: Tensor) -> Proposed:
        features = self.backbone(images)
        features = features if isinstance(features, dict) else {"0": features}
        levels = list(features.values())
        objectness, shifts = concat_box_prediction_layers(*self.rpn.head(levels))
        features = {name: level.float() for name, level in features.items()}
        anchors = self.rpn.anchor_generator(ImageList(images, [images.shape[2:]]), list(features.values()))[0]
        count = len(images)
        return Proposed(features, anchors, objectness.float().view(count, -1), shifts.float().view(count, -1, 4))

    def reweighed(self, proposed: Proposed, other_share: float) -> Proposed:
        """By Bayes' rule, where only that share of what is no free loop remains possible."""
        if other_share == 1 or self.preset is not FAST:
            return proposed
        other = self.tutor(proposed.features["0"])[:, :CLASSES].softmax(dim=1)[:, Under.OTHER_FLOW].flatten(1)
        return proposed._replace(
            objectness=(proposed.objectness.sigmoid() / (1 - other * (1 - other_share))).logit(1e-4)
        )

    @torch.no_grad()
    def proposals(self, proposed: Proposed) -> list[tuple[Tensor, Tensor]]:
        """For each image, the likeliest boxes and how clear each is, from 0 to 1."""
        found = []
        for objectness, shifts in zip(proposed.objectness, proposed.shifts, strict=True):
            boxes = self.rpn.box_coder.decode_single(shifts, proposed.anchors)
            choose = _stretches if self.preset is FAST else _suppressed
            boxes, clarity = choose(boxes, objectness, self.preset)
            best = clarity.argsort(descending=True)[: self.preset.proposals]
            found.append((boxes[best], clarity[best]))
        return found

    def describe(self, features: dict[str, Tensor], boxes: list[Tensor]) -> Described:
        size = (self.preset.input_px,) * 2
        hidden = self.roi_heads.box_head(self.roi_heads.box_roi_pool(features, boxes, [size] * len(boxes)))
        logits, shifts = self.roi_heads.box_predictor(hidden)
        return Described(logits, shifts.view(-1, CLASSES, 4)[:, Under.FREE_ARTERY], self.axis_predictor(hidden))
