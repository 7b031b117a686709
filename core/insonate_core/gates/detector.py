"""Running the gate network on one frame."""

import math
from functools import cache, cached_property

import numpy as np
import torch
from torch import Tensor

from insonate_core import thresholds
from insonate_core.gates.crop import crop_round
from insonate_core.gates.findings import Reading, Suggestion
from insonate_core.gates.model import PRESETS, GateNetwork
from insonate_core.geometry import Array, Box, Grid, Image, Point
from insonate_core.learning.running import for_running
from insonate_core.learning.trunk import as_input
from insonate_core.learning.weights import best_device, load_weights, within_memory
from insonate_core.models import ModelFile
from insonate_core.terms import Under

_APART = 0.4  # of a box's side
_ROUND_GATE = np.array([(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)])


def load_network(model: ModelFile) -> GateNetwork:
    return load_weights(GateNetwork(PRESETS[model.preset]), model.path)


@cache
def cached_network(model: ModelFile) -> GateNetwork:
    return for_running(load_network(model)) if model.preset == "fast" else load_network(model)


def _direction(axis: Array) -> tuple[float, float]:
    """The vessel's angle, and an error that three in four simulated vessels lie within: more for a short axis."""
    return math.degrees(math.atan2(*axis)) / 2 % 180, 5 + 30 * max(0, 1 - math.hypot(*axis))


class Detection:
    """The network's view of one frame. It keeps the features, so a gate that is dragged costs only the heads."""

    def __init__(self, image: Image, colour: Box, network: GateNetwork) -> None:
        self._network = network
        size = self._network.preset.input_px
        self._grid = Grid(crop_round(colour), size, size)
        with within_memory(), torch.inference_mode():
            self._proposed = self._network.propose(as_input(self._grid.sample(image)[None], best_device()))

    @cached_property
    def suggestions(self) -> tuple[Suggestion, ...]:
        """The best first."""
        return self._suggest(1)

    @cached_property
    def suggestions_in_cord(self) -> tuple[Suggestion, ...]:
        """For a vessel that is known to be umbilical, where the picture alone gives none."""
        return self._suggest(thresholds.OTHER_FLOW_IN_CORD)

    @torch.inference_mode()
    def _suggest(self, other_share: float) -> tuple[Suggestion, ...]:
        network = self._network
        boxes, objectness = network.proposals(network.reweighed(self._proposed, other_share))[0]
        if not len(boxes):
            return ()
        shifts = network.describe(self._proposed.features, [boxes]).shifts
        boxes = network.roi_heads.box_coder.decode_single(shifts, boxes)
        under, axes = self._describe(boxes)  # again, so that the answer is about the box that is shown
        artery = under[:, Under.FREE_ARTERY] / (1 - under[:, Under.OTHER_FLOW] * (1 - other_share))
        clear = objectness.cpu().numpy()
        corners = self._grid.to_frame(boxes.cpu().numpy().reshape(-1, 2) - 0.5).reshape(-1, 4)
        kept: list[Suggestion] = []
        for index in np.argsort(-artery * clear):
            box = Box(*map(float, corners[index]))
            # A doubtful suggestion is better than none, but no use beside a better one.
            faintest = thresholds.SURE_OBJECTNESS if kept else thresholds.LEAST_SUGGESTION_OBJECTNESS
            shortest = thresholds.SURE_AXIS_LENGTH if kept else thresholds.CUT_ACROSS_AXIS_LENGTH
            sure = artery[index] >= thresholds.SURE_SITE and clear[index] >= faintest
            directed = math.hypot(*axes[index]) >= shortest
            if sure and directed and all(math.dist(box.centre, s.box.centre) > _APART * s.box.width for s in kept):
                kept.append(Suggestion(box, *_direction(axes[index]), float(artery[index] * clear[index]) ** 0.5))
        return tuple(kept[: thresholds.MOST_SUGGESTIONS])

    def read(self, gate: Point) -> Reading:
        """A gate has some length and is placed by eye, so flow just beside its centre counts too."""
        if not self._grid.box.contains(gate):
            return Reading(1, 0, 0, 0, None, 90)
        under, axes = self._at(gate + _ROUND_GATE * self._grid.box.width * 0.016)
        weights = (1.02 - under[:, Under.NOTHING]) * [3, 1, 1, 1, 1]
        nothing, artery, vein, other = map(float, np.average(under, axis=0, weights=weights))
        axis = np.average(axes, axis=0, weights=weights)
        vessel_deg, error_deg = _direction(axis)
        directed = nothing < 0.5 and math.hypot(*axis) >= thresholds.CUT_ACROSS_AXIS_LENGTH
        return Reading(nothing, artery, vein, other, vessel_deg if directed else None, error_deg)

    def likeliest_deg(self, point: Point) -> float:
        return round(_direction(self._at(np.array([point]))[1][0])[0], 2) % 180

    @property
    def doubt(self) -> float:
        """From 0 to 1: of the places that may be artery, the share on which the network is undecided."""
        likelihood = self._proposed.objectness.sigmoid()
        return float((4 * likelihood * (1 - likelihood))[likelihood > 0.1].sum() / ((likelihood > 0.1).sum() + 5))

    def stray_share(self, flow_points: Array) -> float:
        """How much of this flow is not cord: flash, mostly, when a cord is in view."""
        return float(self._at(flow_points)[0][:, Under.OTHER_FLOW].mean()) if len(flow_points) else 0

    def _at(self, points: Array) -> tuple[Array, Array]:
        centres, half = self._grid.to_cells(points) + 0.5, self._grid.columns / 16
        boxes = np.hstack([centres - half, centres + half])
        return self._describe(torch.tensor(boxes, dtype=torch.float32, device=best_device()))

    @torch.inference_mode()
    def _describe(self, boxes: Tensor) -> tuple[Array, Array]:
        described = self._network.describe(self._proposed.features, [boxes])
        return described.logits.softmax(dim=1).cpu().numpy(), described.axes.cpu().numpy()
