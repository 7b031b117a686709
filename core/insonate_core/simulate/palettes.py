"""Colour maps and inks of the kinds that scanners use."""

from dataclasses import dataclass

import numpy as np

from insonate_core.geometry import Array
from insonate_core.simulate.chance import Rng, chance, pick, weighted

type Ink = tuple[int, int, int]

WHITE, GREY, YELLOW, DIM_YELLOW = (245, 245, 245), (175, 175, 175), (240, 235, 70), (150, 145, 70)
GREEN, CYAN, ORANGE, BLUE = (125, 220, 80), (110, 205, 230), (240, 160, 50), (70, 110, 240)
BLACK, RED = (0, 0, 0), (200, 40, 30)

_TOWARDS = (
    ((150, 0, 0), (240, 30, 0), (255, 130, 10), (255, 235, 30)),
    ((170, 30, 10), (225, 75, 15), (250, 150, 25), (250, 240, 50)),
    ((70, 0, 0), (190, 15, 10), (250, 90, 20), (255, 220, 90)),
    ((110, 10, 10), (215, 35, 35), (245, 130, 110), (255, 235, 215)),
    ((190, 20, 0), (255, 80, 0), (255, 140, 20), (255, 190, 50)),
)
_AWAY = (
    ((0, 0, 150), (0, 45, 235), (0, 145, 250), (20, 250, 250)),
    ((10, 20, 160), (15, 70, 215), (25, 160, 235), (60, 240, 235)),
    ((0, 0, 80), (15, 40, 190), (30, 130, 240), (130, 235, 245)),
    ((20, 20, 120), (50, 60, 215), (125, 150, 245), (220, 235, 255)),
    ((0, 20, 140), (0, 90, 220), (20, 180, 190), (70, 240, 110)),
)
_POWER = (
    ((110, 0, 0), (220, 50, 0), (255, 150, 10), (255, 245, 70)),
    ((130, 40, 10), (210, 100, 20), (245, 165, 50), (255, 215, 130)),
    ((90, 10, 70), (200, 50, 60), (250, 140, 40), (255, 230, 120)),
)
_TINTS: dict[str, tuple[Ink, ...]] = {
    "grey": (BLACK, (255, 255, 255)),
    "sepia": (BLACK, (125, 75, 30), (220, 165, 95), (250, 238, 195)),
    "warm": (BLACK, (140, 120, 95), (255, 245, 225)),
    "orange": (BLACK, (170, 85, 10), (255, 200, 90)),
    "gold": (BLACK, (135, 120, 10), (255, 245, 110)),
    "blue": (BLACK, (60, 105, 165), (205, 235, 255)),
    "red": (BLACK, (170, 35, 25), (255, 175, 140)),
    "green": (BLACK, (50, 150, 90), (210, 255, 220)),
    "false colour": ((15, 0, 45), (50, 25, 140), (30, 140, 200), (90, 225, 130), (255, 255, 170)),
}


def lookup(stops: tuple[Ink, ...] | Array, levels: int = 256) -> Array:
    """A table of RGB bytes that runs evenly through the stops."""
    at, known = np.linspace(0, 1, levels), np.linspace(0, 1, len(stops))
    table = np.stack([np.interp(at, known, channel) for channel in np.transpose(stops)], axis=1)
    return np.asarray(np.clip(table, 0, 255), np.uint8)


@dataclass(frozen=True)
class FlowMap:
    table: Array
    """From the fastest flow one way to the fastest the other, or from weak to strong power."""
    power: bool


USUAL_FLOW_MAP = FlowMap(np.concatenate([lookup(_AWAY[0], 128)[::-1], lookup(_TOWARDS[0], 128)]), power=False)
UNFAMILIAR_FLOW_MAP = FlowMap(
    np.concatenate([lookup(((0, 90, 40), (60, 230, 90)), 128)[::-1], lookup(((110, 0, 120), (250, 90, 250)), 128)]),
    power=False,
)


def random_flow_map(rng: Rng) -> FlowMap:
    def varied(stops: tuple[Ink, ...], levels: int) -> Array:
        return lookup(np.array(stops) + rng.normal(0, 9, (len(stops), 3)), levels)

    if chance(rng, 0.08):
        return FlowMap(varied(pick(rng, *_POWER), 256), power=True)
    family = pick(rng, 0, 0, 1, 1, 2, 2, 3, 4)
    away = _AWAY[family if chance(rng, 0.75) else rng.integers(3)]
    table = np.concatenate([varied(away, 128)[::-1], varied(_TOWARDS[family], 128)])
    return FlowMap(table[:: pick(rng, 1, 1, -1)], power=False)


def random_image_tint(rng: Rng) -> Array:
    return lookup(_TINTS[weighted(rng, {"grey": 78, "warm": 7, "sepia": 6, "orange": 4, "blue": 5})])


def random_spectrum_tint(rng: Rng) -> Array:
    return lookup(_TINTS[weighted(rng, dict(zip(_TINTS, (45, 20, 6, 6, 5, 7, 3, 2, 6), strict=True)))])


def varied_ink(rng: Rng, *inks: Ink) -> Ink:
    red, green, blue = np.clip(np.array(pick(rng, *inks)) * rng.uniform(0.8, 1.05) + rng.normal(0, 8, 3), 0, 255)
    return int(red), int(green), int(blue)
