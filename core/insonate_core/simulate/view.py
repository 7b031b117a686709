"""The 2D image: B-mode, the colour box with its flow, and the operator's cursor and gate."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, Grid, Image, Point, Segment, point_of, resized, unit
from insonate_core.simulate import palettes as ink
from insonate_core.simulate.anatomy import Anatomy, Subject, random_anatomy
from insonate_core.simulate.chance import Rng, chance, log_uniform, pick
from insonate_core.simulate.colour import ColourSettings, FlowTruth, colour_flow, paint_flow, random_colour_settings
from insonate_core.simulate.pen import Pen, paste
from insonate_core.simulate.probe import Field
from insonate_core.simulate.section import Slice
from insonate_core.simulate.tissue import Backgrounds, b_mode
from insonate_core.terms import Under


@dataclass(frozen=True)
class Moment:
    """When a frame of a clip is taken, and how far the cord has then drifted out of the slice."""

    time_s: float = 0.0
    drift_mm: float = 0.0


@dataclass(frozen=True)
class View:
    """What was drawn. `area` is the part of the frame that the image may cover."""

    area: Box
    sector: Field
    colour_box: Field | None = None
    outlined: bool = True
    flow: FlowTruth | None = None
    flow_map: ink.FlowMap | None = None
    cursor: Segment | None = None
    gate: Point | None = None


@dataclass(frozen=True)
class Scene:
    """What to draw, in place of a random subject on a random scanner."""

    anatomy: Anatomy
    width_mm: float
    settings: ColourSettings


def pulse_at(beat: float) -> float:
    """The arteries' speed, as a share of its peak, that far through a heartbeat."""
    return 0.55 + 0.45 * math.sin(math.pi * (beat % 1) ** 0.6) ** 2


def draw_view(
    rng: Rng,
    image: Image,
    area: Box,
    sector: Field,
    colour_box: Field,
    subject: Subject | Scene,
    *,
    colour: bool = True,
    backgrounds: Backgrounds = (),
    moment: Moment | None = None,
    unfamiliar: bool = False,
) -> View:
    # Each part has its own stream, so that the frames of a clip differ only by what the moment changes.
    anatomy_rng, tissue_rng, flow_rng, style_rng = rng.spawn(4)
    seen = Box.bounding(colour_box.outline).within(area)
    if min(seen.width, seen.height) < 4:  # it lies in a part of the sector that the screen cuts off
        colour_box = sector
    moment, bounds = moment or Moment(), Box.bounding(colour_box.outline)
    if isinstance(subject, Scene):
        width_mm, anatomy = subject.width_mm, subject.anatomy
    else:
        width_mm = log_uniform(rng, 25, 90)
        anatomy = random_anatomy(anatomy_rng, subject, width_mm, pulse_at(rng.random() + moment.time_s * 2.3))
    drift = np.array([0.8, 0.1, 1]) * moment.drift_mm
    anatomy = replace(anatomy, cord=[vessel.moved(drift) for vessel in anatomy.cord])

    covered = Box.bounding(sector.outline).grown(1).within(area).rounded()
    px_per_mm = (bounds.width + bounds.height) / 2 / width_mm
    plane = Slice(Grid.over(covered, 340), colour_box.centre, px_per_mm, rng.uniform(0.8, 2.8))
    grey = resized(b_mode(tissue_rng, anatomy, plane, sector, backgrounds) * 255, covered.width, covered.height)
    tinted = cv2.applyColorMap(cv2.convertScaleAbs(grey), ink.random_image_tint(style_rng)[:, None])
    paste(image, covered, tinted, _mask(sector, covered))
    if not colour:
        return View(area, sector)

    settings, bounds = random_colour_settings(style_rng), bounds.within(covered).rounded()
    if isinstance(subject, Scene):
        settings = subject.settings
    elif unfamiliar:
        settings = replace(settings, flow_map=ink.UNFAMILIAR_FLOW_MAP)
    plane = replace(plane, grid=Grid.over(bounds, 128))
    shown = colour_box.covers(*plane.grid.centres()) & sector.covers(*plane.grid.centres())
    echo, flow = colour_flow(flow_rng, anatomy.cord + anatomy.vessels, plane, colour_box, shown, settings)
    paint_flow(image[bounds.slices], echo, _mask(colour_box, bounds) & _mask(sector, bounds), settings, px_per_mm)
    outlined = chance(style_rng, 0.97)
    if outlined:
        _draw_outline(style_rng, image[area.slices], colour_box.outline - area[:2])
    return View(area, sector, colour_box, outlined, flow, settings.flow_map)


def _mask(field: Field, box: Box) -> Array:
    mask = np.zeros((round(box.height), round(box.width)), np.uint8)
    cv2.fillPoly(mask, [np.rint(field.outline - box[:2]).astype(np.int32)], (1,))
    return mask.view(bool)


def _draw_outline(rng: Rng, image: Image, outline: Array) -> None:
    colours = ink.GREEN, ink.GREEN, ink.GREEN, ink.WHITE, ink.WHITE, ink.GREY, ink.CYAN, ink.DIM_YELLOW, ink.DIM_YELLOW
    pen = Pen(ink.varied_ink(rng, *colours, ink.YELLOW, ink.ORANGE), pick(rng, 1, 1, 1, 2), chance(rng, 0.5))
    if chance(rng, 0.06):
        pen.dashes(image, np.concatenate([outline, outline[:1]]), 3, 4)
    else:
        pen.faintly(image, outline, rng.uniform(0.4, 1) if chance(rng, 0.3) else 1, closed=True)


def _gate_position(rng: Rng, view: View, skill: float) -> Point:
    """On a site with the probability `skill`, and otherwise on any flow, or beside it."""
    if flow := view.flow:
        if flow.sites and chance(rng, skill):
            return pick(rng, *flow.sites[:3]).box.centre
        cells = np.argwhere(cv2.erode((flow.under != Under.NOTHING).astype(np.uint8), np.ones((3, 3))))
        if len(cells) and chance(rng, 0.85):
            return point_of(flow.grid.to_frame(cells[rng.integers(len(cells))][::-1]))
    field = view.colour_box or view.sector
    across, down = rng.uniform(0.2, 0.8, 2)
    line, depth = field.left + across * (field.right - field.left), field.near + down * (field.far - field.near)
    return point_of(field.points(line, depth))


def draw_cursor(
    rng: Rng, image: Image, view: View, scale: float, *, gated: bool = True, skill: float = 0.6, at: Point | None = None
) -> View:
    """Adds the pulsed-wave cursor, or without a gate an M-mode line. `scale` is 1 on a screen 1,000 px wide."""
    gate, sector = np.array(at or _gate_position(rng, view, skill)), view.sector
    along = unit((view.colour_box or sector).beam.angle_at(point_of(gate)))
    line = gate + np.outer(np.arange(-1500, 1500), along)
    x, y, area = line[:, 0], line[:, 1], view.area
    line = line[sector.covers(x, y) & (x >= area.x0) & (x < area.x1) & (y >= area.y0) & (y < area.y1)]
    if len(line) < 10 or not area.contains(point_of(gate)):
        return view
    colour = ink.varied_ink(
        rng, ink.YELLOW, ink.YELLOW, ink.YELLOW, ink.WHITE, ink.WHITE, ink.GREY, ink.GREEN, ink.CYAN
    )
    pen = Pen(colour, pick(rng, 1, 1, 1, 2) if scale > 0.75 else 1, chance(rng, 0.5))
    half, arm = max(1.5, scale * log_uniform(rng, 2, 13)), max(3, scale * rng.uniform(4.5, 13))
    dashed, sparse = (rng.uniform(2, 7), rng.uniform(3, 7)), (0.5, scale * rng.uniform(14, 45))
    dash, gap = pick(rng, (1e4, 0), (0.5, rng.uniform(3, 12)), dashed, dashed, sparse)
    opening = half if gated and chance(rng, 0.75) else 0
    if not gated or chance(rng, 0.87):  # some scanners draw the gate with no line through it
        pen.dashes(image, np.array([gate - along * opening, line[0]]), dash, gap)
        pen.dashes(image, np.array([gate + along * opening, line[-1]]), dash, gap)
    if gated:
        across = np.array([along[1], -along[0]]) if chance(rng, 0.8) else np.array([1, 0])
        bars = replace(pen, width=pick(rng, pen.width, pen.width, 2 if scale > 0.55 else 1))
        if chance(rng, 0.15):
            bars = replace(bars, ink=ink.varied_ink(rng, ink.WHITE, ink.GREEN, ink.YELLOW))
        for end in (gate - along * half, gate + along * half):
            bars.path(image, np.array([end - across * arm, end + across * arm]))
        if chance(rng, 0.35):  # the angle-correction line
            lean, inner = unit(rng.uniform(0, 180)), pick(rng, 0, arm * 0.7)
            reach = [inner, arm * rng.uniform(1.4, 3)]
            for side in (-1, 1):
                pen.path(image, gate + side * np.outer(reach, lean))
    return replace(view, cursor=(point_of(line[0]), point_of(line[-1])), gate=point_of(gate) if gated else None)
