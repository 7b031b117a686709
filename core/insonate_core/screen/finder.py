"""Finding a frame's layout."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain

import cv2
import numpy as np
import torch

from insonate_core.geometry import Array, Box, Grid, Image, Point, Segment, point_of, unit
from insonate_core.learning.running import for_running
from insonate_core.learning.trunk import as_input
from insonate_core.learning.weights import best_device, load_weights, within_memory
from insonate_core.scans import StripRegion
from insonate_core.screen.beam import find_beam
from insonate_core.screen.layout import Colour, Layout
from insonate_core.screen.lines import find_line
from insonate_core.screen.networks import (
    RIBBON_STRIDE,
    RIBBON_WIDTH,
    CursorNetwork,
    LayoutNetwork,
    Part,
    map_grid,
    ribbon,
    ribbon_transform,
    shrunk,
)
from insonate_core.screen.strip import find_strip
from insonate_resources import WEIGHTS

_SMALLEST_PX = 64
_FLOW_CHROMA = 45  # grey levels between the brightest and darkest channel; JPEG leaves grey well under this
_FLOW_POINTS = 24


@cache
def layout_network() -> LayoutNetwork:
    return for_running(load_weights(LayoutNetwork(), WEIGHTS / "layout.safetensors"))


@cache
def cursor_network() -> CursorNetwork:
    return for_running(load_weights(CursorNetwork(), WEIGHTS / "cursor.safetensors"))


@within_memory()
@torch.inference_mode()
def find_layout(image: Image, declared: StripRegion | None = None) -> Layout:
    if min(image.shape[:2]) < _SMALLEST_PX:
        return Layout()
    grid, small = map_grid(Box.of(image)), shrunk(image)
    maps = layout_network()(as_input(small[None], best_device()))[0].sigmoid().contiguous().cpu().numpy()
    sector = _largest(maps[Part.IMAGE] > 0.3, grid, 150)
    layout = Layout(
        _bounds(sector, grid), strip=find_strip(maps[Part.STRIP], maps[Part.BASELINE], grid, image, declared)
    )
    if layout.image is None:
        return layout

    inside = _largest(maps[Part.COLOUR_BOX] > 0.5, grid, 40)
    sides = [line for part in (Part.LEFT_EDGE, Part.RIGHT_EDGE) if (line := find_line(maps[part], grid, image))]
    coloured = np.ptp(np.stack(cv2.split(small)), axis=0).reshape(grid.rows, 2, -1, 2).max(axis=(1, 3)) > _FLOW_CHROMA
    flow = grid.to_frame(np.argwhere((maps[Part.FLOW] > 0.5) & coloured & (maps[Part.IMAGE] > 0.3))[:, ::-1])
    box = _bounds(inside, grid) if len(flow) or sum(side.drawn for side in sides) == 2 else None
    if box is None and len(flow) >= 25:  # some scanners draw no box
        box = Box.bounding(flow).grown(layout.image.height * 0.12).within(layout.image)
    cursor = find_line(maps[Part.CURSOR], grid, image)
    if box:
        share = min(1, len(flow) / (len(inside) or box.width * box.height / grid.steps.prod()))
        colour = Colour(box, float(share), flow[:: len(flow) // _FLOW_POINTS + 1])
        layout = replace(layout, colour=colour, beam=find_beam(sides, cursor, inside, grid.step))
    if not layout.is_doppler:
        return layout
    marked = (
        declared.gate if declared and declared.gate and layout.image and layout.image.contains(declared.gate) else None
    )
    by_tags, by_map = (_beam_through(at, grid, layout, sector) for at in (marked, _peak(maps[Part.GATE], grid)))
    by_line = [cursor.ends] if cursor else []
    if marked and cursor and abs(np.subtract(marked, cursor.middle) @ unit(cursor.angle_deg + 90)) < 2 * grid.step:
        by_tags = iter(by_line)  # the line itself, which a linear probe may steer apart from the box
    # Tags are often wrong, so they only say where to look first.
    for ends in chain(by_tags, *((by_line, by_map) if cursor and cursor.drawn else (by_map, by_line))):
        likelihood, gate = _find_gate(image, ends)
        if likelihood >= 0.5 and layout.image and layout.image.contains(gate):
            borne_out = marked and math.dist(gate, marked) < 2 * grid.step  # the tags are then the more exact
            return replace(layout, cursor=ends, gate=marked if borne_out else gate)
    return replace(layout, gate=marked)


def _peak(heat: Array, grid: Grid) -> Point | None:
    if heat.max() < 0.1:
        return None
    cells = np.argwhere(heat > heat.max() / 2)
    cells = cells[np.abs(cells - np.unravel_index(heat.argmax(), heat.shape)).max(axis=1) <= 2]
    return point_of(grid.to_frame(np.average(cells, axis=0, weights=heat[tuple(cells.T)])[::-1]))


def _beam_through(gate: Point | None, grid: Grid, layout: Layout, sector: Array) -> Iterator[Segment]:
    """Where the cursor must run, although its dots may be too sparse to show as a line."""
    if gate is None or layout.beam is None:
        return
    along = unit(layout.beam.angle_at(gate))
    reach = ((sector - gate) @ along)[np.abs((sector - gate) @ [along[1], -along[0]]) < grid.step]
    if len(reach) > 8:
        yield point_of(gate + along * reach.min()), point_of(gate + along * reach.max())


def _largest(mask: Array, grid: Grid, least_cells: int) -> Array:
    """The frame's points in the mask's largest piece."""
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    if count < 2 or stats[1:, cv2.CC_STAT_AREA].max() < least_cells:
        return np.empty((0, 2))
    return grid.to_frame(np.argwhere(pieces == 1 + stats[1:, cv2.CC_STAT_AREA].argmax())[:, ::-1])


def _bounds(points: Array, grid: Grid) -> Box | None:
    return Box.bounding(points).grown(grid.step / 2).within(grid.box) if len(points) else None


def _find_gate(image: Image, cursor: Segment) -> tuple[float, Point]:
    """The likeliest place along the cursor, and how likely it is that the gate is there."""
    transform = ribbon_transform(cursor)
    straight = ribbon(image, transform)
    logits = cursor_network()(as_input(np.stack([straight, straight[:, ::-1]]), best_device()))
    likelihood = logits.mean(dim=0).softmax(dim=0)[:-1].cpu().numpy()
    near = np.flatnonzero(np.abs(np.arange(len(likelihood)) - likelihood.argmax()) <= 2)
    row = (np.average(near, weights=likelihood[near] + 1e-9) + 0.5) * RIBBON_STRIDE - 0.5
    return float(likelihood[near].sum()), point_of(transform @ [RIBBON_WIDTH / 2, row, 1])
