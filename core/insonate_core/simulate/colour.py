"""Colour Doppler from the vessels in a slice, by the autocorrelation that scanners use, and the truth behind it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, Grid, Image, Point, point_of, resized
from insonate_core.regions import regions
from insonate_core.simulate.chance import Rng, blurred, chance, log_uniform, ramp, texture
from insonate_core.simulate.palettes import FlowMap, random_flow_map
from insonate_core.simulate.probe import Field
from insonate_core.simulate.section import Section, Slice, cut
from insonate_core.simulate.vessels import Vessel
from insonate_core.terms import Under


@dataclass(frozen=True)
class ColourSettings:
    flow_map: FlowMap
    nyquist_cm_s: float
    wall_filter: float
    """As a share of the Nyquist velocity."""
    bloom_mm: float
    threshold: float
    noise: float
    grain_mm: float
    solid: bool
    """Shaded to look three-dimensional."""
    blended: bool
    """Fading into the grey image at its edge."""
    flash: float


def random_colour_settings(rng: Rng) -> ColourSettings:
    solid = chance(rng, 0.25)
    return ColourSettings(
        flow_map=random_flow_map(rng),
        nyquist_cm_s=log_uniform(rng, 16, 44),
        wall_filter=rng.uniform(0.04, 0.2),
        bloom_mm=rng.uniform(0.4, 1.15),
        threshold=log_uniform(rng, 0.08, 0.35),
        noise=log_uniform(rng, 0.04, 0.25 if solid else 0.5),
        grain_mm=rng.uniform(0.7, 1.8),
        solid=solid,
        blended=solid or chance(rng, 0.3),
        flash=rng.uniform(0.3, 1) * chance(rng, 0.04),
    )


@dataclass(frozen=True)
class Site:
    """The middle of one visible stretch of free-loop artery."""

    box: Box
    vessel_deg: float
    clarity: float
    """Its area in squares of the artery's diameter, lessened as it leaves the plane."""


@dataclass(frozen=True)
class FlowTruth:
    grid: Grid
    under: Array
    axes: Array
    """(sin 2θ, cos 2θ) of the vessel in each cell, shortened as the vessel leaves the plane."""
    sites: tuple[Site, ...]
    """The clearest first."""

    def _cell(self, point: Point) -> tuple[int, int] | None:
        column, row = np.rint(self.grid.to_cells(point)).astype(int)
        return (row, column) if 0 <= row < self.grid.rows and 0 <= column < self.grid.columns else None

    def under_point(self, point: Point) -> Under:
        return Under(self.under[cell]) if (cell := self._cell(point)) else Under.NOTHING

    def in_plane(self, point: Point) -> float:
        """The squared cosine of the vessel's angle to the slice."""
        return math.hypot(*self.axes[cell]) if (cell := self._cell(point)) else 0

    def vessel_deg(self, point: Point) -> float | None:
        if not (cell := self._cell(point)) or not self.axes[cell].any():
            return None
        return math.degrees(math.atan2(*self.axes[cell])) / 2 % 180


def colour_flow(
    rng: Rng, vessels: list[Vessel], plane: Slice, box: Field, shown: Array, settings: ColourSettings
) -> tuple[Array, FlowTruth]:
    """Echo power and the autocorrelation's two parts on the plane's grid. Power over 1 is displayed."""
    shape, mm = plane.grid.shape, plane.cells_per_mm
    beam_x, beam_y = box.heading(*plane.grid.centres())
    grain = settings.grain_mm * mm
    swirl, mottle = texture(rng, shape, grain * 2.2, grain), texture(rng, shape, grain * 2.2, grain)
    echo = np.zeros((*shape, 3), np.float32)
    strongest, owner = np.zeros(shape, np.float32), np.full(shape, -1)
    sections = [section for vessel in vessels if (section := cut(vessel, plane, 3 * settings.bloom_mm))]
    for index, section in enumerate(sections):
        vessel, window = section.vessel, section.window
        tangents = vessel.tangents.astype(np.float32)[section.nearest]
        radial = np.minimum(section.distance_mm / vessel.radius_mm, 1)
        towards = -(tangents[..., 0] * beam_x[window] + tangents[..., 1] * beam_y[window])
        towards += swirl[window] * (vessel.turbulence * 0.5 + settings.noise * 0.22)
        shift = vessel.speed_cm_s * (1 - 0.6 * radial**2) * towards / settings.nyquist_cm_s
        passed = shift**2 / (shift**2 + settings.wall_filter**2)  # the wall filter, and so the dropout near 90°
        power = np.sqrt(1 - radial**2) * passed**2 * min(1, 0.35 + vessel.radius_mm / 2.2)
        layers = np.dstack([power, power * np.cos(np.pi * shift), power * np.sin(np.pi * shift)]).astype(np.float32)
        layers = blurred(layers, settings.bloom_mm * mm * 1.2, settings.bloom_mm * mm * 0.8)
        echo[window] += layers
        owner[window][layers[..., 0] > strongest[window]] = index
        strongest[window] = np.maximum(strongest[window], layers[..., 0])
    if settings.flash:
        flash = ramp(texture(rng, shape, mm * 18, mm * 25) + mottle * 0.5 - 2 + 1.5 * settings.flash) * 0.6
        phase = rng.normal(0, 0.8) + swirl * 0.35
        echo += np.dstack([flash, flash * np.cos(phase), flash * np.sin(phase)])
        owner[flash > strongest] = -1
    echo[..., 1:] += np.dstack([mottle, swirl]) * echo[..., :1] * settings.noise * 0.2
    echo[..., 0] *= np.exp(mottle * settings.noise * 1.3) / settings.threshold
    return echo, _truth(sections, owner, shown & (echo[..., 0] > 1), plane)


def _truth(sections: list[Section], owner: Array, coloured: Array, plane: Slice) -> FlowTruth:
    under = np.where(coloured, Under.OTHER_FLOW, Under.NOTHING).astype(np.uint8)
    axes = np.zeros((*under.shape, 2), np.float16)
    for index, section in enumerate(sections):
        window, vessel = section.window, section.vessel
        mine = (owner[window] == index) & coloured[window]
        dx, dy, _ = vessel.tangents[section.nearest[mine]].T
        under[window][mine] = vessel.under[section.nearest[mine]]
        axes[window][mine] = np.stack([2 * dx * dy, dx**2 - dy**2], axis=1)
    sites = []
    # Where the two arteries' colour runs together, they are one stretch, as they are to the eye.
    for stretch in regions(under == Under.FREE_ARTERY, 4):
        diameter = 2 * sections[owner[stretch.middle]].vessel.radius_mm * plane.cells_per_mm
        area, (sin, cos) = len(stretch.cells) / diameter**2, map(float, axes[stretch.middle])
        if area >= 1.2 and (in_plane := math.hypot(sin, cos)) >= 0.4:
            box = Box.around(point_of(plane.grid.to_frame(stretch.middle[::-1])), 2.25 * diameter * plane.grid.step)
            sites.append(Site(box, math.degrees(math.atan2(sin, cos)) / 2 % 180, area * in_plane))
    return FlowTruth(plane.grid, under, axes, tuple(sorted(sites, key=lambda site: -site.clarity)))


def paint_flow(patch: Image, echo: Array, shown: Array, settings: ColourSettings, px_per_mm: float) -> None:
    """Colours the pixels of `patch`, which the echo's grid covers."""
    power, cos, sin = cv2.split(resized(echo, patch.shape[1], patch.shape[0]))
    cover = (ramp((power - 1) * 1.6) if settings.blended else power > 1) * shown
    where = cover > 0
    strength = np.clip(np.log(np.maximum(power, 1)) / -math.log(settings.threshold), 0, 1)
    phase = np.arctan2(sin[where], cos[where])
    level = strength[where] if settings.flow_map.power else phase / (2 * np.pi) + 0.5
    colour = settings.flow_map.table[(level * 255).astype(np.uint8)].astype(np.float32)
    if settings.solid:
        relief = blurred(np.sqrt(strength * np.hypot(cos, sin) / (power * settings.threshold + 1e-3)), px_per_mm * 0.45)
        lit = (np.gradient(relief, axis=0) + 0.6 * np.gradient(relief, axis=1))[where][:, None] * px_per_mm * 2.6
        gleam = np.exp(-(((lit - 0.55) / 0.22) ** 2)) * relief[where][:, None] ** 2
        colour = colour * np.clip(0.95 + 0.22 * lit, 0.55, 1.08) + 120 * gleam
    elif not settings.blended:
        colour *= np.clip(0.72 + 1.6 * strength[where], 0, 1)[:, None]
    share = cover[where][:, None]
    patch[where] = np.clip(colour, 0, 255) * share + patch[where] * (1 - share)
