"""What the gate network is taught. Flow that nobody has labelled is neither a site nor background."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from insonate_core.gates.model import CLASSES, FAST, GateNetwork, Proposed
from insonate_core.learning.loop import mixed_precision
from insonate_core.learning.trunk import STRIDE
from insonate_core.terms import Under

_ANGLE_WEIGHT = 10  # the paper's
_DRAWN = {Under.NOTHING: 4, Under.FREE_ARTERY: 10, Under.FREE_VEIN: 5, Under.OTHER_FLOW: 10, Under.NOT_ARTERY: 8}


@dataclass(frozen=True)
class Target:
    """One image's labels, in the network's input pixels."""

    sites: Tensor
    under: Tensor
    """An `Under` for each pixel."""
    axes: Tensor
    """(sin 2θ, cos 2θ) for each pixel; zero where it is not known."""

    def pixels(self, boxes: Tensor) -> tuple[Tensor, Tensor]:
        columns, rows = _centres(boxes).long().clamp(0, len(self.under) - 1).T
        return rows, columns

    def nearest_sites(self, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """Each box's nearest site, and how close it is: 1 at its middle, falling to 0 across the artery's width."""
        spread = ((self.sites[:, 2:] - self.sites[:, :2]).mean(dim=1) * 0.14).clamp(min=2.8)
        distance, nearest = (torch.cdist(_centres(boxes), _centres(self.sites)) / spread).min(dim=1)
        return nearest, torch.exp(-(distance**2) / 2)


def _centres(boxes: Tensor) -> Tensor:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def _mean(losses: list[Tensor], like: Tensor) -> Tensor:
    values = torch.cat([*losses, like.flatten()[:0]])
    return values.sum() / max(1, len(values))


def _angle_loss(found: Tensor, wanted: Tensor, kinds: Tensor) -> Tensor:
    known = wanted.any(dim=1)
    error = functional.smooth_l1_loss(found[known], wanted[known], beta=0.3, reduction="none").mean(dim=1)
    return _mean([error * torch.where(kinds[known] == Under.FREE_ARTERY, 1, 0.35)], found)


def _class_loss(logits: Tensor, kinds: Tensor) -> Tensor:
    """The likelihood of the classes that the label allows."""
    allowed = torch.cat([torch.eye(CLASSES), torch.ones(2, CLASSES)]).to(logits.device)
    allowed[Under.NOT_ARTERY, Under.FREE_ARTERY] = 0
    labelled = kinds != Under.UNLABELLED
    likelihood = (logits[labelled].log_softmax(dim=1) + allowed.log()[kinds[labelled]]).logsumexp(dim=1)
    return -_mean([likelihood], logits)


def _matched_losses(network: GateNetwork, proposed: Proposed, targets: list[Target]) -> dict[str, Tensor]:
    """The paper's first stage, which matches anchors to boxes by overlap."""
    anchors = [proposed.anchors] * len(targets)
    labels, matched = network.rpn.assign_targets_to_anchors(anchors, [{"boxes": target.sites} for target in targets])
    for own, target in zip(labels, targets, strict=True):
        own[(own == 0) & (target.under[target.pixels(proposed.anchors)] != Under.NOTHING)] = -1
        own[target.under[target.pixels(proposed.anchors)] == Under.NOT_ARTERY] = 0
    aims = network.rpn.box_coder.encode(matched, anchors)
    objectness, shifts = network.rpn.compute_loss(proposed.objectness, proposed.shifts.flatten(0, 1), labels, aims)
    return {"objectness": objectness, "sizes": shifts}


def _proposal_losses(network: GateNetwork, proposed: Proposed, targets: list[Target]) -> dict[str, Tensor]:
    anchors, wanted, counted, shifts = proposed.anchors, [], [], []
    for target, found in zip(targets, proposed.shifts, strict=True):
        # An anchor stands at the corner of its cell, and answers for the whole cell.
        rows, columns = (pixels // STRIDE for pixels in target.pixels(anchors))
        kinds = torch.stack([target.under == Under.FREE_ARTERY, target.under != Under.UNLABELLED]).float()
        artery, labelled = functional.avg_pool2d(kinds, STRIDE)[:, rows, columns]
        wanted.append(artery / labelled.clamp(min=0.01))
        counted.append(labelled)
        if len(target.sites):
            on = artery > 0.5
            aim = network.rpn.box_coder.encode_single(target.sites[target.nearest_sites(anchors[on])[0]], anchors[on])
            shifts.append(functional.smooth_l1_loss(found[on, 2:], aim[:, 2:], beta=0.1, reduction="none").mean(dim=1))
    objectness = functional.binary_cross_entropy_with_logits(
        proposed.objectness, torch.stack(wanted), torch.stack(counted)
    )
    return {"objectness": 80 * objectness, "sizes": _mean(shifts, proposed.shifts)}


def _cell_losses(network: GateNetwork, proposed: Proposed, targets: list[Target]) -> dict[str, Tensor]:
    found = network.tutor(proposed.features["0"]).permute(0, 2, 3, 1).flatten(0, 2)
    middles = (slice(STRIDE // 2, None, STRIDE),) * 2
    kinds = torch.stack([target.under[middles] for target in targets]).flatten().long()
    axes = torch.stack([target.axes[middles] for target in targets]).flatten(0, 2)
    classes = _class_loss(found[:, :-2], kinds)
    return {"cell class": 15 * classes, "cell angle": _ANGLE_WEIGHT * _angle_loss(found[:, -2:], axes, kinds)}


def _drawn_boxes(target: Target, typical_px: int) -> Tensor:
    """Boxes on each kind of labelled pixel, since an operator's gate may be anywhere and not only on a site."""
    centres, halved = [], target.under[::2, ::2]
    for kind, count in _DRAWN.items():
        if len(pixels := (halved == kind).nonzero()):
            centres.append(pixels[torch.randint(len(pixels), (count,))].flip(1) * 2 + 0.5)
    points = torch.cat([*centres, _centres(target.sites)])
    half = typical_px / 2 * torch.exp(torch.randn(len(points), 1, device=points.device) * 0.3)
    return torch.cat([points - half, points + half], dim=1)


def gate_losses(network: GateNetwork, images: Tensor, targets: list[Target]) -> dict[str, Tensor]:
    with mixed_precision():
        proposed = network.propose(images)
    boxes = [
        torch.cat([own[: network.preset.proposals // 2], _drawn_boxes(target, network.preset.input_px // 8)])
        for (own, _), target in zip(network.proposals(proposed), targets, strict=True)
    ]
    described = network.describe(proposed.features, boxes)
    under, axes, shifts = [], [], []
    for own, target, found in zip(boxes, targets, described.shifts.split([len(own) for own in boxes]), strict=True):
        under.append(target.under[target.pixels(own)].long())
        axes.append(target.axes[target.pixels(own)])
        if len(target.sites):
            nearest, closeness = target.nearest_sites(own)
            close = closeness > 0.2
            aim = network.roi_heads.box_coder.encode_single(target.sites[nearest[close]], own[close])
            shifts.append(functional.smooth_l1_loss(found[close], aim, beta=0.2, reduction="none").mean(dim=1))
    kinds = torch.cat(under)
    first = (_proposal_losses, _cell_losses) if network.preset is FAST else (_matched_losses,)
    return {
        **{name: loss for losses in first for name, loss in losses(network, proposed, targets).items()},
        "class": 2 * _class_loss(described.logits, kinds),
        "boxes": 0.5 * _mean(shifts, described.shifts),
        "angle": _ANGLE_WEIGHT * _angle_loss(described.axes, torch.cat(axes), kinds),
    }
