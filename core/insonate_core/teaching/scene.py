"""The cord that the virtual scanner looks at."""

import math
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, FanBeam, Image, Point, insonation_deg, point_of
from insonate_core.simulate.anatomy import Anatomy, Ellipse
from insonate_core.simulate.colour import ColourSettings
from insonate_core.simulate.palettes import GREEN, USUAL_FLOW_MAP
from insonate_core.simulate.pen import Pen
from insonate_core.simulate.probe import Field
from insonate_core.simulate.vessels import Vessel, cord, other_vessel
from insonate_core.simulate.view import Scene, View, draw_view, pulse_at
from insonate_core.teaching.controls import Spot
from insonate_core.terms import Under

SIZE = 960, 720
PHASES = 4
AREA = Box(170, 42, 790, 420)
_BEAM = FanBeam((480, -130))
_SECTOR, _BOX = Field(_BEAM, -0.55, 0.55, 200, 545), Field(_BEAM, -0.36, 0.36, 245, 510)
_WIDTH_MM = 72
_PX_PER_MM = sum(np.ptp(_BOX.outline, axis=0)) / 2 / _WIDTH_MM
_SETTINGS = ColourSettings(USUAL_FLOW_MAP, 36, 0.05, 0.7, 0.15, 0.08, 1.2, solid=False, blended=False, flash=0)
_CORD_SEED, _STYLE_SEED = 3, 11


def _turn(tilt_deg: float) -> Array:
    cos, sin = math.cos(math.radians(tilt_deg)), math.sin(math.radians(tilt_deg))
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _anatomy(tilt_deg: float, pulse: float) -> Anatomy:
    """A loop that runs down and then across, so that it offers every angle, and a placenta with a vessel of its own."""

    def arc(centre: Point, radius: float, start: float, end: float) -> Array:
        angles = np.linspace(start, end, 150)
        return np.column_stack([centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles), 0 * angles])

    def turned(vessel: Vessel) -> Vessel:
        return replace(vessel, path=vessel.path @ _turn(tilt_deg))

    loop = cord(np.random.default_rng(_CORD_SEED), arc((22, -20), 42, 3.9, 1.0), 0.95, pulse)
    placenta = Ellipse(np.array([27, -25, 0]) @ _turn(tilt_deg), 25, 25, 0)
    placental = other_vessel(arc((48, -20), 29, 3.35, 2.75), 1.9, 38 * pulse, 0.3)
    return Anatomy([turned(placental)], list(map(turned, loop)), bodies=[placenta])


@lru_cache(2 * PHASES)
def picture(tilt_deg: float, phase: int) -> tuple[Image, View]:
    image = np.zeros((*SIZE[::-1], 3), np.uint8)
    scene = Scene(_anatomy(tilt_deg, pulse_at((phase + 1) / PHASES)), _WIDTH_MM, _SETTINGS)
    view = draw_view(np.random.default_rng(_STYLE_SEED), image, AREA, _SECTOR, _BOX, scene)
    Pen(GREEN, smooth=True).path(image, _BOX.outline, closed=True)
    return image, view


def to_scene(point: Point, tilt_deg: float) -> Point:
    """The nearest place within the colour box."""
    line, depth = _BOX.locate(np.array(point[0]), np.array(point[1]))
    inside = _BOX.points(np.clip(line, _BOX.left, _BOX.right), np.clip(depth, _BOX.near, _BOX.far))
    return point_of((inside - _BOX.centre) / _PX_PER_MM @ _turn(-tilt_deg)[:2, :2])


def to_frame(gate: Spot | Point, tilt_deg: float) -> Point:
    place = _spot(gate) if isinstance(gate, Spot) else gate
    return point_of(np.array(place) @ _turn(tilt_deg)[:2, :2] * _PX_PER_MM + _BOX.centre)


def well_inside(view: View, under: Under) -> list[Point]:
    """The frame's points that lie clear of that vessel's edge."""
    assert view.flow
    cells = np.argwhere(cv2.erode((view.flow.under == under).astype(np.uint8), np.ones((5, 5)), borderValue=0))
    return list(map(point_of, view.flow.grid.to_frame(cells[:, ::-1])))


@lru_cache
def _spot(spot: Spot) -> Point:
    view = picture(0, 0)[1]
    flow = view.flow
    assert flow
    under = {Spot.VEIN: Under.FREE_VEIN, Spot.PLACENTA: Under.OTHER_FLOW}.get(spot, Under.FREE_ARTERY)
    wanted_deg = 56 if spot is Spot.STEEP_ARTERY else 0

    def cost(point: Point) -> float:
        angle = insonation_deg(_BEAM, point, flow.vessel_deg(point)) or 0
        return abs(angle - wanted_deg) + 60 * (1 - flow.in_plane(point)) + math.dist(point, _BOX.centre) / 20

    return to_scene(min(well_inside(view, under), key=cost), 0)
