"""Fine-tuning and evaluating the gate model."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from insonate_core.clinic.dataset import Labelled, labelled_scans
from insonate_core.gates.crop import crop_round
from insonate_core.gates.detector import Detection, load_network
from insonate_core.gates.metrics import nearest_match, summary
from insonate_core.gates.model import PAPER, GateNetwork
from insonate_core.gates.training import LOOSE_MARGIN, Example, simulated_example, teach
from insonate_core.geometry import Box, Grid, Image, unit
from insonate_core.labels.model import Labels, Origin, Site
from insonate_core.learning.loop import Schedule
from insonate_core.learning.pictures import packed
from insonate_core.models import ModelFile
from insonate_core.scans import open_scan
from insonate_core.screen.finder import find_layout
from insonate_core.simulate.colour import FlowTruth
from insonate_core.simulate.colour import Site as TrueSite
from insonate_core.terms import Under
from insonate_core.tint import off_tint

_FLOW_DISTANCE = 14  # in chroma levels, from the image's tint
_FEWEST_STEPS, _REHEARSED = 400, 600
_OF_SUGGESTIONS = Origin.ACCEPTED, Origin.ADJUSTED, Origin.REJECTED, Origin.DISMISSED


def read(folder: Path) -> list[Labelled]:
    def wanted(labels: Labels) -> bool:
        return any(site.origin is not Origin.DISMISSED for frame in labels.frames.values() for site in frame.sites)

    return labelled_scans(folder, wanted, "gate boxes")


def _frames(scans: Sequence[Labelled]) -> Iterator[tuple[Image, Box | None, tuple[Site, ...]]]:
    """Each labelled frame, with its colour box as the product finds it."""
    for labelled in scans:
        with open_scan(labelled.path) as scan:
            for number, corrections in sorted(labelled.labels.frames.items()):
                if corrections.sites:
                    layout = find_layout(image := scan.frame(number))
                    yield image, layout.colour.box if layout.colour else None, corrections.sites


def labelled_example(image: Image, colour: Box | None, sites: Sequence[Site], most_px: int) -> Example:
    """People label a few sites of many, so other colour is left unlabelled. Only grey and rejections are negatives."""
    boxes = [site.box for site in sites]
    if colour is None or not all(colour.grown(colour.width * 0.1).contains(box.centre) for box in boxes):
        around = Box.bounding(np.reshape([*boxes, *filter(None, [colour])], (-1, 2)))
        colour = around.grown(2 * max(box.width for box in boxes))
    grid = Grid.over(crop_round(colour, LOOSE_MARGIN), most_px)
    picture, (x, y) = grid.sample(image), grid.centres()
    inside = (x > colour.x0) & (x < colour.x1) & (y > colour.y0) & (y < colour.y1)
    flow = (off_tint(picture, picture[~inside]) > _FLOW_DISTANCE) & inside
    under = cv2.dilate(flow.astype(np.uint8), np.ones((3, 3))) * np.uint8(Under.UNLABELLED)
    axes, true_sites = np.zeros((*grid.shape, 2), np.float16), []
    for site in sorted(sites, key=lambda site: site.is_artery):
        box, side = site.box, (site.box.width + site.box.height) / 2
        dx, dy = x - box.centre[0], y - box.centre[1]
        if site.origin is Origin.REJECTED:
            under[(np.abs(dx) < box.width * 0.3) & (np.abs(dy) < box.height * 0.3) & flow] = Under.NOT_ARTERY
        elif site.is_artery:
            cos, sin = unit(site.vessel_deg or 0)
            long = 0.24 if site.vessel_deg is None else 0.5  # an artery is a little under half as wide as its box
            reach = ((dx * cos + dy * sin) / long) ** 2 + ((dy * cos - dx * sin) / 0.24) ** 2
            artery = (reach < side**2) & (flow | (reach < side**2 / 6))
            under[artery] = Under.FREE_ARTERY
            if site.vessel_deg is not None:
                axes[artery] = unit(2 * site.vessel_deg)[::-1] * 0.9
            true_sites.append(TrueSite(Box.around(box.centre, max(side, 4)), site.vessel_deg or 0, 1))
    return Example(packed(picture), grid, FlowTruth(grid, under, axes, tuple(true_sites)))


def train(
    scans: Sequence[Labelled], start: ModelFile, preset: str, epochs: int | None, seed: int, resume: Path | None
) -> GateNetwork:
    torch.manual_seed(seed)
    network = load_network(start) if preset == start.preset else GateNetwork(PAPER, pretrained=True)
    examples = [labelled_example(*frame, round(network.preset.input_px * 1.2)) for frame in _frames(scans)]
    if network.preset is PAPER:
        epoch = math.ceil(len(examples) / 2)
        teach(network, examples, Schedule(epoch * (epochs or 20), 2, 0.005, seed, sgd_decay=(3 * epoch, 0.1)), resume)
        return network
    # Half of each batch is simulated, so that a few scans of one kind do not make the model forget the rest.
    epoch = math.ceil(len(examples) / 8)
    steps = epoch * epochs if epochs else max(_FEWEST_STEPS, epoch * 20)
    rehearsed = [simulated_example(index, ()) for index in range(min(_REHEARSED, steps * 8))]
    examples *= max(1, round(len(rehearsed) / len(examples)))
    rehearsed *= max(1, round(len(examples) / len(rehearsed)))
    teach(network, examples + rehearsed, Schedule(steps, 16, 5e-4, seed, keeps_statistics=True), resume)
    return network


def evaluate(scans: Sequence[Labelled], network: GateNetwork) -> dict[str, Any]:
    matches, rejected, reviews = [], [], []
    for image, colour, sites in _frames(scans):
        suggestions = Detection(image, colour, network).suggestions if colour else ()
        matches += [nearest_match(site.box.centre, site.vessel_deg, suggestions) for site in sites if site.is_artery]
        wrong = [site.box for site in sites if site.origin is Origin.REJECTED]
        rejected += [any(box.contains(suggestion.box.centre) for suggestion in suggestions) for box in wrong]
        if decisions := {site.origin for site in sites if site.origin in _OF_SUGGESTIONS}:
            reviews.append(decisions == {Origin.ACCEPTED})
    return summary(matches) | {
        "scans": len(scans),
        "reviewed": len(reviews),
        "acceptance": float(np.mean(reviews)) if reviews else None,
        "rejected_suggested": float(np.mean(rejected)) if rejected else None,
    }
