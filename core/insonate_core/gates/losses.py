"""What the gate network is taught. Flow that nobody has labelled is neither a site nor background."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from insonate_core.gates.model import CLASSES, FAST, GateNetwork, Proposed
from insonate_core.learning.loop import mixed_precision
from insonate_core.learning.trunk import STRIDE
from insonate_core.terms import Under

AXIS_LEVELS = 127
NO_SITE = (-9024, -9024, -9000, -9000)
"""Pads an image's sites. It is too far off to be any box's nearest."""

_ANGLE_WEIGHT = 10  # the paper's
_DRAWN = {Under.NOTHING: 2, Under.FREE_ARTERY: 10, Under.FREE_VEIN: 5, Under.OTHER_FLOW: 10, Under.NOT_ARTERY: 4}
_DRAWN_SITES = 4


@dataclass(frozen=True)
class Targets:
    """A batch's labels, in the network's input pixels."""

    sites: Tensor
    under: Tensor
    """An `Under` for each pixel."""
    axes: Tensor
    """(sin 2θ, cos 2θ) for each pixel, in `AXIS_LEVELS`; zero where it is not known."""

    def pixels(self, boxes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        columns, rows = _centres(boxes).long().clamp(0, self.under.shape[1] - 1).unbind(dim=-1)
        return torch.arange(len(self.under), device=boxes.device)[:, None], rows, columns

    def nearest_sites(self, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """Each box's nearest site, and how close it is: 1 at its middle, falling to 0 across the artery's width."""
        spread = ((self.sites[..., 2:] - self.sites[..., :2]).mean(dim=2) * 0.14).clamp(min=2.8)
        distance, nearest = (torch.cdist(_centres(boxes), _centres(self.sites)) / spread[:, None]).min(dim=2)
        return self.sites.take_along_dim(nearest[..., None], dim=1), torch.exp(-(distance**2) / 2)


def _centres(boxes: Tensor) -> Tensor:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def _mean(losses: Tensor, counted: Tensor) -> Tensor:
    """A mask, and not an index, so that a GPU need not stop to count."""
    return torch.where(counted, losses, 0).sum() / counted.sum().clamp(min=1)


def _angle_loss(found: Tensor, levels: Tensor, kinds: Tensor) -> Tensor:
    error = functional.smooth_l1_loss(found, levels / AXIS_LEVELS, beta=0.3, reduction="none").mean(dim=1)
    return _ANGLE_WEIGHT * _mean(error * torch.where(kinds == Under.FREE_ARTERY, 1, 0.35), (levels != 0).any(dim=1))


def _class_loss(logits: Tensor, kinds: Tensor) -> Tensor:
    """The likelihood of the classes that the label allows."""
    classes, kinds = torch.arange(CLASSES, device=logits.device), kinds[:, None]
    allowed = (kinds == classes) | ((kinds >= CLASSES) & (classes != Under.FREE_ARTERY))
    likelihood = logits.log_softmax(dim=1).masked_fill(~allowed, -torch.inf).logsumexp(dim=1)
    return -_mean(likelihood, kinds[:, 0] != Under.UNLABELLED)


def _matched_losses(network: GateNetwork, proposed: Proposed, targets: Targets) -> dict[str, Tensor]:
    """The paper's first stage, which matches anchors to boxes by overlap."""
    anchors = [proposed.anchors] * len(targets.sites)
    sites = [{"boxes": own[own[:, 0] != NO_SITE[0]]} for own in targets.sites]
    labels, matched = network.rpn.assign_targets_to_anchors(anchors, sites)
    for own, under in zip(labels, targets.under[targets.pixels(proposed.anchors)], strict=True):
        own[(own == 0) & (under != Under.NOTHING)] = -1
        own[under == Under.NOT_ARTERY] = 0
    aims = network.rpn.box_coder.encode(matched, anchors)
    objectness, shifts = network.rpn.compute_loss(proposed.objectness, proposed.shifts.flatten(0, 1), labels, aims)
    return {"objectness": objectness, "sizes": shifts}


def _proposal_losses(network: GateNetwork, proposed: Proposed, targets: Targets) -> dict[str, Tensor]:
    """Each anchor answers for one cell: how much of it is artery, and how large the nearest site is."""
    artery, labelled = (
        functional.avg_pool2d(mask.float(), STRIDE).flatten(1)
        for mask in (targets.under == Under.FREE_ARTERY, targets.under != Under.UNLABELLED)
    )
    wanted = artery / labelled.clamp(min=0.01)
    objectness = functional.binary_cross_entropy_with_logits(proposed.objectness, wanted, labelled)
    sites = targets.nearest_sites(proposed.anchors.expand(len(artery), -1, -1))[0]
    aim = ((sites[..., 2:] - sites[..., :2]) / network.preset.anchor_px[0]).log()
    sizes = functional.smooth_l1_loss(proposed.shifts[..., 2:], aim, beta=0.1, reduction="none").mean(dim=2)
    return {"objectness": 80 * objectness, "sizes": _mean(sizes, (artery > 0.5) & (sites[..., 0] != NO_SITE[0]))}


def _cell_losses(network: GateNetwork, proposed: Proposed, targets: Targets) -> dict[str, Tensor]:
    found = network.tutor(proposed.features["0"]).permute(0, 2, 3, 1).flatten(0, 2)
    middles = slice(None), *[slice(STRIDE // 2, None, STRIDE)] * 2
    kinds, axes = targets.under[middles].flatten(), targets.axes[middles].flatten(0, 2)
    return {"cell class": 15 * _class_loss(found[:, :-2], kinds), "cell angle": _angle_loss(found[:, -2:], axes, kinds)}


def _drawn_boxes(targets: Targets, typical_px: int) -> Tensor:
    """Boxes on each kind of labelled pixel, since an operator's gate may be anywhere and not only on a site.

    Where an image has none of a kind, they fall at random.
    """
    halved = targets.under[:, ::2, ::2]
    cells = torch.cat([((halved == kind) + 1e-9).flatten(1).multinomial(n, True) for kind, n in _DRAWN.items()], dim=1)
    points = torch.stack([cells % halved.shape[2], cells // halved.shape[2]], dim=2) * 2 + 0.5
    sites = _centres(targets.sites[:, :_DRAWN_SITES])
    sites = torch.where(sites < 0, points[:, : sites.shape[1]], sites + torch.randn_like(sites) * typical_px / 20)
    points = torch.cat([points, sites], dim=1)
    half = typical_px / 2 * torch.exp(torch.randn_like(points[..., :1]) * 0.3)
    return torch.cat([points - half, points + half], dim=2)


@torch.no_grad()
def _proposed_boxes(network: GateNetwork, proposed: Proposed) -> Tensor:
    """As many for each image. Where a proposal is wrong, it is a hard example."""
    count = network.preset.proposals // 2
    if network.preset is not FAST:
        return torch.stack([own[torch.arange(count) % len(own)] for own, _ in network.proposals(proposed)])
    drawn = (proposed.objectness.sigmoid().nan_to_num() ** 2 + 1e-9).multinomial(count, True)
    centres = _centres(proposed.anchors[drawn]) + STRIDE / 2  # an anchor stands at the corner of its cell
    half = proposed.shifts.take_along_dim(drawn[..., None], dim=1)[..., 2:].clamp(-2, 2).exp()
    half *= network.preset.anchor_px[0] / 2
    return torch.cat([centres - half, centres + half], dim=2)


def gate_losses(network: GateNetwork, images: Tensor, targets: Targets) -> dict[str, Tensor]:
    with mixed_precision():
        proposed = network.propose(images)
    boxes = torch.cat([_proposed_boxes(network, proposed), _drawn_boxes(targets, network.preset.input_px // 8)], dim=1)
    described = network.describe(proposed.features, list(boxes))
    pixels, (sites, closeness) = targets.pixels(boxes), targets.nearest_sites(boxes)
    kinds, close = targets.under[pixels].flatten(), closeness > 0.2
    aim = network.roi_heads.box_coder.encode_single(sites.flatten(0, 1), boxes.flatten(0, 1))
    shifts = functional.smooth_l1_loss(described.shifts, aim, beta=0.2, reduction="none").mean(dim=1)
    first = (_proposal_losses, _cell_losses) if network.preset is FAST else (_matched_losses,)
    return {
        **{name: loss for losses in first for name, loss in losses(network, proposed, targets).items()},
        "class": 2 * _class_loss(described.logits, kinds),
        "boxes": 0.5 * _mean(shifts, close.flatten()),
        "angle": _angle_loss(described.axes, targets.axes[pixels].flatten(0, 1), kinds),
    }
