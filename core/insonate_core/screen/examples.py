"""Simulated screens, as examples for the layout and cursor networks."""

from dataclasses import dataclass

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, Grid, Image, Segment, point_of, resized
from insonate_core.learning.pictures import packed, worn
from insonate_core.screen.networks import Part, map_grid, ribbon, ribbon_transform, shrunk
from insonate_core.simulate import palettes
from insonate_core.simulate.chance import Rng, chance, pick, texture, weighted
from insonate_core.simulate.clutter import clutter
from insonate_core.simulate.pen import Font, Pen, fill, paste
from insonate_core.simulate.screens import Mode, Screen, simulate_screen
from insonate_core.simulate.tissue import Backgrounds, random_still
from insonate_core.simulate.view import Moment, draw_cursor
from insonate_core.terms import Under

# Far above any seed on which the product is measured.
_LAYOUT_SEEDS, _CURSOR_SEEDS = 10**9, 2 * 10**9
_MODES = dict(zip(Mode, (54, 4, 26, 5, 5, 6), strict=True))


@dataclass(frozen=True)
class LayoutExample:
    jpeg: Array
    maps_png: Array
    """Each `Part`'s map, one below another."""


@dataclass(frozen=True)
class CursorExample:
    jpeg: Array
    gate_row: float | None


def _area(grid: Grid, outline: Array, within: Box) -> Array:
    fine = Grid(grid.box, grid.columns * 4, grid.rows * 4)
    mask = np.zeros(fine.shape, np.uint8)
    cv2.fillPoly(mask, [np.rint(fine.to_cells(outline)).astype(np.int32)], (255,))
    return np.asarray(resized(mask, grid.columns, grid.rows) / 255 * _inside(grid, within))


def _inside(grid: Grid, box: Box) -> Array:
    """The share of each cell that the box covers."""
    (x, y), (dx, dy) = grid.centres(), grid.steps
    across = np.clip(np.minimum(x + 0.5 - box.x0, box.x1 - x - 0.5) / dx + 0.5, 0, 1)
    return np.asarray(across * np.clip(np.minimum(y + 0.5 - box.y0, box.y1 - y - 0.5) / dy + 0.5, 0, 1))


def _line(grid: Grid, segment: Segment, within: Box) -> Array:
    (x0, y0), (dx, dy) = (ends := grid.to_cells(segment))[0], ends[1] - ends[0]
    x, y = np.arange(grid.columns)[None] - x0, np.arange(grid.rows)[:, None] - y0
    along = np.clip((x * dx + y * dy) / (dx**2 + dy**2 + 1e-6), 0, 1)
    return np.asarray(np.exp(-((x - along * dx) ** 2 + (y - along * dy) ** 2) / 1.3) * _inside(grid, within))


def _maps(screen: Screen, grid: Grid, visible: Box) -> Array:
    maps = np.zeros((len(Part), *grid.shape), np.float32)
    if view := screen.view:
        area = view.area.within(visible)
        maps[Part.IMAGE] = _area(grid, view.sector.outline, area)
        if (box := view.colour_box) and view.outlined:
            maps[Part.COLOUR_BOX] = _area(grid, box.outline, area)
            maps[Part.LEFT_EDGE] = _line(grid, box.along(box.left), area)
            maps[Part.RIGHT_EDGE] = _line(grid, box.along(box.right), area)
        if view.flow:
            flow, box_px = np.zeros(screen.image.shape[:2], np.uint8), view.flow.grid.box
            flow[box_px.slices] = resized(
                (view.flow.under != Under.NOTHING) * np.uint8(255), box_px.width, box_px.height
            )
            maps[Part.FLOW] = grid.sample(flow) / 255 * _inside(grid, area)
        if view.cursor:
            maps[Part.CURSOR] = _line(grid, view.cursor, area)
        if view.gate:
            maps[Part.GATE] = _line(grid, (view.gate, view.gate), area) ** 0.3
    if strip := screen.strip:
        maps[Part.STRIP] = _inside(grid, strip.box.within(visible))
        maps[Part.BASELINE] = _line(grid, ((strip.box.x0, strip.baseline), (strip.box.x1, strip.baseline)), visible)
    return maps


def _cropped(rng: Rng, screen: Screen) -> Box:
    """The part of the screen that somebody kept."""
    whole = Box.of(screen.image)
    if screen.view and chance(rng, 0.1):
        image = Box.bounding(screen.view.sector.outline).within(screen.view.area)
        kept = image.grown(image.height * rng.uniform(0, 0.2))
        if screen.strip and screen.strip.box.y0 >= image.y1:  # below the image, and not beside it
            kept = kept._replace(y1=min(kept.y1, screen.strip.box.y0))
        return kept.within(whole).rounded()
    trim = rng.uniform(0, 0.1, 4) * (rng.random(4) < 0.18) * [whole.width, whole.height, -whole.width, -whole.height]
    return Box(*(whole + trim)).rounded()


def _on_page(rng: Rng, image: Image, kept: Box) -> tuple[Image, Box]:
    """The kept part, perhaps on a page or slide with a caption, and the page's box in the screen's pixels."""
    if not chance(rng, 0.22):
        return image[kept.slices], kept
    margins = rng.uniform(0, 0.12, 4) * kept.width * np.array([pick(rng, 1, 1, 2.5), 1] * 2)
    box = Box(*(kept + margins * [-1, -1, 1, 1])).rounded()
    paper = pick(rng, *[(255, 255, 255)] * 5, palettes.BLACK, palettes.BLACK, (235, 232, 220), (20, 40, 110))
    page = np.full((int(box.height), int(box.width), 3), paper, np.uint8)
    font = Font(
        palettes.BLACK if paper[0] > 128 else palettes.WHITE, max(8, round(kept.width * rng.uniform(0.015, 0.04)))
    )
    for y in (font.size, len(page) - font.size):
        if chance(rng, 0.5):
            font.write(page, "Figure 2. Doppler of the umbilical artery at 32 weeks", (rng.uniform(0, 90), y))
    paste(page, Box(kept.x0 - box.x0, kept.y0 - box.y0, kept.x1 - box.x0, kept.y1 - box.y0), image[kept.slices])
    return page, box


def _not_a_scan(rng: Rng, backgrounds: Backgrounds) -> Image:
    """Colours, edges, charts and text that belong to no scanner."""
    shape = 384, 512
    if chance(rng, 0.45):
        return clutter(rng, *shape[::-1])
    fields = [
        texture(rng, shape, 2 ** rng.uniform(2, 8)) + texture(rng, shape, 2 ** rng.uniform(1, 5)) * 0.3 for _ in "rgb"
    ]
    if backgrounds and chance(rng, 0.4):
        fields[0] = resized(random_still(rng, backgrounds), *shape[::-1])[:: pick(rng, 1, -1)] / np.float32(40) - 1
    mixed = np.dstack(fields) @ (rng.normal(0, 22, (3, 3)) + np.array([[30], [0], [0]])) * chance(rng, 0.75)
    image: Image = np.clip(mixed + pick(rng, rng.uniform(30, 200, 3), 0, 255, 110), 0, 255).astype(np.uint8)
    for _ in range(rng.integers(14)):
        red, green, blue = map(int, rng.integers(256, size=3))
        corners = rng.uniform(0, 512, (rng.integers(2, 5), 2))
        match rng.integers(4):
            case 0:
                fill(image, Box.bounding(corners), (red, green, blue))
            case 1:
                Pen((red, green, blue), int(rng.integers(1, 9)), smooth=True).path(image, corners)
            case 2:
                cv2.circle(image, corners[0].astype(int).tolist(), int(rng.integers(5, 90)), (red, green, blue), -1)
            case _:
                Font((red, green, blue), int(rng.integers(9, 40))).write(image, "Summer 2019", point_of(corners[0]))
    return image


def layout_example(index: int, backgrounds: Backgrounds) -> LayoutExample:
    rng = np.random.default_rng([_LAYOUT_SEEDS, index])
    maps = np.zeros((len(Part), *map_grid(Box(0, 0, 1, 1)).shape), np.float32)
    if chance(rng, 0.06):
        image = _not_a_scan(rng, backgrounds)
    elif backgrounds and chance(rng, 0.06):
        image = cv2.applyColorMap(random_still(rng, backgrounds), palettes.random_image_tint(rng)[:, None])
        maps[Part.IMAGE] = 0.5  # not labelled, but certainly there
    else:
        mode = weighted(rng, _MODES)
        screen = simulate_screen(_LAYOUT_SEEDS + index, mode=mode, subject=None, width=None, backgrounds=backgrounds)
        kept = _cropped(rng, screen)
        image, page = _on_page(rng, screen.image, kept)
        maps = _maps(screen, map_grid(page), kept)
    stacked = np.rint(np.concatenate(list(maps)) * 255).astype(np.uint8)
    return LayoutExample(packed(shrunk(worn(rng, image))), cv2.imencode(".png", stacked)[1])


def cursor_examples(index: int, backgrounds: Backgrounds) -> list[CursorExample]:
    """Several cursors, each drawn over its own copy of one image."""
    rng = np.random.default_rng([_CURSOR_SEEDS, index])
    mode, width = weighted(rng, {Mode.DUPLEX: 6, Mode.COLOUR: 1.5, Mode.GREY_DUPLEX: 1}), int(rng.uniform(560, 1400))
    seed = _CURSOR_SEEDS + index
    screen = simulate_screen(seed, mode=mode, subject=None, width=width, backgrounds=backgrounds, moment=Moment())
    assert screen.view
    examples = []
    for _ in range(5):
        image = screen.image.copy()
        drawn = chance(rng, 0.85)  # the layout network may see a cursor where there is none
        view = draw_cursor(rng, image if drawn else image.copy(), screen.view, width / 1000, gated=chance(rng, 0.9))
        if view.cursor:
            (start, end), around = np.array(view.cursor), Box.bounding(np.array(view.cursor)).grown(30).slices
            image[around] = worn(rng, image[around])
            if chance(rng, 0.25):  # as in a figure that was shrunk a long way
                patch, scale = image[around], rng.uniform(max(0.35, 340 / width), 0.8)
                small = resized(patch, patch.shape[1] * scale, patch.shape[0] * scale)
                image[around] = resized(small, patch.shape[1], patch.shape[0])
            ends = start + np.outer(rng.normal([0.02, 0.98], 0.04), end - start) + rng.normal(0, width / 550, (2, 2))
            transform = ribbon_transform((point_of(ends[0]), point_of(ends[1])))
            back = cv2.invertAffineTransform(transform)
            row = float((back @ [*view.gate, 1])[1]) if view.gate and drawn else None
            examples.append(CursorExample(packed(ribbon(image, transform)), row))
    return examples
