"""What surrounds the pictures on a scanner's screen: banners, settings, results, colour bars and rulers."""

from dataclasses import replace

import numpy as np

from insonate_core.geometry import Box, Image, resized
from insonate_core.simulate import palettes as ink
from insonate_core.simulate.chance import Rng, chance, pick
from insonate_core.simulate.pen import Font, Pen, fill, paste
from insonate_core.simulate.strip import StripTruth
from insonate_core.simulate.view import View

_SETTINGS = (
    *("Gn {}", "WF {}0 Hz", "SV {}.0mm", "PRF {}.4kHz", "Depth 7{}mm", "Frq mid", "Qual norm", "FR 2{}Hz", "DR 6{}"),
    *("2D", "CF", "PW", "{}5%", "Map {}", "Ganancia {}", "Tiefe 1{} cm", "Filtre {}", "Angle {}", "C5-{}", "P Med"),
)
_PANELS = (22, 25, 28), (50, 50, 50), (38, 62, 95), (48, 48, 66), (30, 70, 80), (95, 95, 100), ink.BLACK


def draw_banner(rng: Rng, image: Image, box: Box, font: Font) -> None:
    fill(image, box, pick(rng, *_PANELS))
    for share, text in (
        (0.04, "SIMULATED SCAN"),
        (0.45, "Not a patient"),
        (0.78, f"TIb 0.{rng.integers(2, 9)}  MI 0.4"),
    ):
        font.write(image, text, (box.x0 + box.width * share, box.centre[1]))
    if chance(rng, 0.3):
        Pen(ink.varied_ink(rng, ink.GREY, ink.BLUE)).path(image, ((box.x0, box.y1), (box.x1, box.y1)))


def draw_settings(rng: Rng, image: Image, box: Box, font: Font, align: float) -> None:
    x = box.x0 + box.width * align
    for y in np.arange(box.y0 + font.size, box.y1, font.size * rng.uniform(1.15, 1.5))[: rng.integers(3, 16)]:
        line = font
        if chance(rng, 0.04):
            left = x - align * font.size * 6
            fill(image, Box(left, y - font.size * 0.6, left + font.size * 6, y + font.size * 0.6), ink.GREY)
            line = replace(font, ink=ink.BLACK)
        if chance(rng, 0.9):
            line.write(image, pick(rng, *_SETTINGS).format(rng.integers(1, 9)), (x, y), align)


def draw_results(rng: Rng, image: Image, box: Box, strip: StripTruth, font: Font, name: str) -> float:
    """Prints the true indices at the top of the box, and returns where they end."""
    if not strip.beats:
        return box.y0
    pi, ri = np.mean([(beat.pi, beat.ri) for beat in strip.beats], axis=0)
    rows = {"PS": f"{strip.pulse.peak_cm_s:.1f}cm/s", "PI": f"{pi:.2f}", "RI": f"{ri:.2f}"}
    rows["HR"] = f"{strip.pulse.heart_rate:.0f}bpm"
    pitch = font.size * rng.uniform(1.3, 1.9)
    panel = Box(box.x0, box.y0, box.x1, box.y0 + pitch * len(rows))
    fill(image, panel, pick(rng, *_PANELS))
    if chance(rng, 0.3):
        x0, y0, x1, y1 = panel
        Pen(ink.varied_ink(rng, ink.GREY, ink.WHITE)).path(image, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)], closed=True)
    font = replace(font, ink=ink.varied_ink(rng, ink.YELLOW, ink.YELLOW, ink.WHITE, ink.GREEN, ink.CYAN))
    prefix = f"{name}-" if len(name) < 4 else ""
    for index, (measure, value) in enumerate(rows.items()):
        font.write(image, prefix + measure, (box.x0 + 4, box.y0 + pitch * (index + 0.5)))
        font.write(image, value, (box.x1 - 4, box.y0 + pitch * (index + 0.5)), align=1)
    return panel.y1


def draw_bars(rng: Rng, image: Image, x: float, y: float, view: View, font: Font) -> None:
    width, height = round(font.size * rng.uniform(0.6, 1.8)), round(font.size * rng.uniform(6, 13))
    tables = [ink.lookup((ink.BLACK, ink.WHITE))] * chance(rng, 0.7) + ([view.flow_map.table] if view.flow_map else [])
    for index, table in enumerate(tables):
        bar = np.repeat(table[np.linspace(255, 0, height).astype(int), None], width, axis=1)
        if view.flow_map and table is view.flow_map.table and not view.flow_map.power:
            bar[int(height * 0.47) : int(height * 0.53)] = 0
        left = round(x) + index * (width + 2)
        paste(image, Box(left, round(y), left + width, round(y) + height), bar)
    small = replace(font, size=max(6, round(font.size * 0.75)))
    small.write(image, "24cm/s", (x, y - small.size))
    small.write(image, "-24cm/s", (x, y + height + small.size))


def draw_thumbnails(image: Image, column: Box) -> None:
    """The clipboard of scans already saved."""
    small = resized(image, column.width * 0.8, column.width * 0.6)
    for top in range(round(column.y0), round(column.y1) - len(small), len(small) + 6):
        box = Box(round(column.x0), top, round(column.x0) + small.shape[1], top + len(small))
        fill(image, box.grown(1), ink.GREY)
        paste(image, box, small)


def draw_keys(rng: Rng, image: Image, box: Box, font: Font) -> None:
    """A row of soft keys, or of saved scans, along the foot of the screen."""
    count, panel, pictures = int(rng.integers(5, 10)), pick(rng, *_PANELS[:-1]), chance(rng, 0.4)
    fill(image, box, pick(rng, *_PANELS))
    for left in np.arange(count) * box.width / count:
        key = Box(left + 4, box.y0 + 3, left + box.width / count - 4, box.y1 - 3).rounded()
        fill(image, key, panel)
        if pictures:
            paste(image, key, resized(image[: round(box.y0)], key.width, key.height))
        else:
            font.write(image, pick(rng, *_SETTINGS).format(3), key.centre, align=0.5)


def draw_marks(rng: Rng, image: Image, view: View, font: Font, note: str) -> None:
    """A depth ruler, a maker's mark, and now and then a typed note or calipers."""
    area, bounds = view.area, Box.bounding(view.sector.outline).within(view.area)
    pen = Pen(ink.varied_ink(rng, ink.WHITE, ink.GREY, (240, 240, 170)), pick(rng, 1, 2))
    x, pitch = pick(rng, bounds.x0 - font.size, bounds.x1 + font.size), area.height / rng.uniform(6, 20)
    if chance(rng, 0.15):
        for line in (view.sector.left, view.sector.right):
            pen.dashes(image[: round(area.y1)], view.sector.along(line), 0.5, pitch)
    else:
        for index, y in enumerate(np.arange(area.y0 + pitch / 2, area.y1, pitch)):
            pen.path(image, ((x, y), (x + font.size * (0.2 if index % 5 else 0.6), y)))
        if chance(rng, 0.25):
            Pen(pen.ink).path(image, ((x, area.y0), (x, area.y1)))
    mark = replace(font, ink=ink.varied_ink(rng, ink.GREEN, ink.YELLOW, ink.ORANGE, ink.BLUE, ink.WHITE), weight=700)
    mark.write(image, pick(rng, "S", "Sim", "@"), (bounds.x0 + bounds.width * 0.2, area.y0 + font.size * 1.5))
    if chance(rng, 0.25):
        at = rng.uniform(area.x0, area.centre[0]), rng.uniform(area.y0, area.y1)
        Font(pick(rng, ink.WHITE, ink.YELLOW), round(font.size * 1.3), font.weight).write(image, note, at)
    if chance(rng, 0.08):
        ends = np.array(bounds.centre) + rng.normal(0, bounds.height * 0.14, (2, 2))
        pen.dashes(image, ends, 0.5, 6)
        for x, y in ends:
            pen.path(image, [(x - 5, y), (x + 5, y), (x, y), (x, y - 5), (x, y + 5)])
