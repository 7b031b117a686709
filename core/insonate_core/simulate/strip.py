"""The spectrum as it stands on a screen: its baseline, axes, time marks, trace and calipers."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from insonate_core.geometry import Array, Box, Image, Point
from insonate_core.simulate import palettes as ink
from insonate_core.simulate.chance import Rng, chance, pick
from insonate_core.simulate.pen import Font, Pen, fill, paste
from insonate_core.simulate.pulses import Beat, Pulse
from insonate_core.simulate.spectra import SpectrumSettings, m_mode, spectrogram
from insonate_core.terms import Side


@dataclass(frozen=True)
class StripTruth:
    box: Box
    baseline: float
    pulse: Pulse
    settings: SpectrumSettings
    beats: tuple[Beat, ...]
    """Their columns count from the box's left edge."""


def draw_strip(
    rng: Rng, image: Image, box: Box, pulse: Pulse, settings: SpectrumSettings, font: Font, name: str
) -> StripTruth:
    width, height, sign = round(box.width), round(box.height), settings.side.sign
    picture, envelope, beats = spectrogram(rng, pulse, settings, width, height)
    if chance(rng, 0.08):  # the gap at which a sweeping display is rewritten
        gap = rng.integers(width)
        picture[:, gap : gap + max(2, width // 120)] = 0
    _show(rng, image, box, picture, ink.random_spectrum_tint(rng))
    baseline = box.y0 - 0.5 + height * (settings.room if settings.side is Side.ABOVE else 1 - settings.room)
    px_per_cm_s = height * settings.room / settings.scale_cm_s
    if chance(rng, 0.9):
        colour = ink.varied_ink(rng, *[ink.WHITE, ink.GREY] * 3, ink.YELLOW, ink.ORANGE, ink.CYAN, (95, 95, 95))
        pen, length = Pen(colour, pick(rng, 1, 1, 1, 2), chance(rng, 0.3)), pick(rng, width, width, len(envelope))
        band = Box(box.x0, baseline - 3, box.x1, baseline + 4).within(Box.of(image)).rounded()
        opacity = rng.uniform(0.15, 0.7) if chance(rng, 0.2) else 1
        pen.faintly(image[band.slices], np.array([(0, baseline - band.y0), (length - 1, baseline - band.y0)]), opacity)
    draw_axes(rng, image, box, baseline, px_per_cm_s, font)
    draw_time_marks(rng, image, box, width / settings.seconds, font)
    rows = np.clip(baseline + sign * px_per_cm_s * envelope, box.y0, box.y1 - 1)
    if beats:
        _measurements(rng, image, box, np.column_stack([box.x0 + np.arange(len(rows)), rows]), beats, font)
    if chance(rng, 0.2):
        at = rng.uniform(box.x0, box.x1 - width / 4), rng.uniform(box.y0 + font.size, box.y1 - font.size)
        replace(font, ink=pick(rng, ink.WHITE, ink.YELLOW)).write(image, name, at)
    if chance(rng, 0.05):
        draw_ecg(rng, image, Box(box.x0, box.y1 - height * 0.15, box.x1, box.y1))
    return StripTruth(box, baseline, pulse, settings, tuple(beats))


def draw_m_mode(rng: Rng, image: Image, box: Box, font: Font) -> None:
    _show(rng, image, box, m_mode(rng, round(box.width), round(box.height)), ink.random_image_tint(rng))
    draw_axes(rng, image, box, box.y0, box.height / 15, font)
    draw_time_marks(rng, image, box, box.width / 3, font)


def draw_ecg(rng: Rng, image: Image, box: Box) -> None:
    xs = np.arange(box.x0, box.x1)
    phase = (xs / (box.width / rng.uniform(2.5, 7))) % 1
    wave = np.exp(-(((phase - 0.2) / 0.015) ** 2)) + 0.2 * np.exp(-(((phase - 0.5) / 0.06) ** 2))
    points = np.column_stack([xs, box.y1 - box.height * (0.2 + 0.8 * wave)])
    Pen(ink.varied_ink(rng, ink.GREEN, ink.GREEN, ink.WHITE, ink.CYAN)).path(image, points)


def _show(rng: Rng, image: Image, box: Box, picture: Array, tint: Array) -> None:
    tinted = cv2.applyColorMap(cv2.convertScaleAbs(picture, alpha=255), tint[:, None])
    paste(image, box, np.maximum(tinted, np.uint8(pick(rng, 0, 0, 0, 3, 6, 14))))


def draw_axes(rng: Rng, image: Image, box: Box, zero: float, px_per_unit: float, font: Font) -> None:
    font = replace(font, ink=ink.varied_ink(rng, ink.WHITE, ink.WHITE, ink.GREY, font.ink))
    pen, size = Pen(font.ink, pick(rng, 1, 1, 2) if font.size > 13 else 1), font.size
    wide_enough = [step for step in (2, 5, 10, 15, 20, 30, 40, 50, 100, 500) if step * px_per_unit > 1.7 * size]
    step, minor, sign = pick(rng, *wide_enough[:2]), pick(rng, 1, 2, 2, 4, 5), pick(rng, 1, 1, 1, -1)
    rule, metres, tick = (
        pick(rng, "dotted", "dotted", "solid", "frame", "none"),
        chance(rng, 0.2),
        rng.uniform(0.3, 0.8),
    )
    if rule == "frame":
        corners: list[Point] = [(box.x0, box.y0), (box.x1, box.y0), (box.x1, box.y1), (box.x0, box.y1)]
        Pen(ink.varied_ink(rng, ink.GREY, ink.CYAN, (90, 90, 90))).path(image, corners, closed=True)
    for outwards in pick(rng, (-1, 1), (-1, 1), (1,), (1,), (-1,)):
        x = (box.x1 if outwards > 0 else box.x0 - 1) + outwards * pick(rng, 0, 0, 1, 3)
        if rule == "dotted":
            dots = Pen(ink.varied_ink(rng, ink.DIM_YELLOW, ink.YELLOW, ink.GREY))
            dots.dashes(image, ((x, box.y0), (x, box.y1)), rng.uniform(0.4, 2), size * 0.4)
        elif rule == "solid":
            Pen(font.ink).path(image, ((x, box.y0), (x, box.y1 - 1)))
        for index in range(-20 * minor, 20 * minor):
            value = index * step / minor
            if not box.y0 <= (y := zero - value * px_per_unit) <= box.y1:
                continue
            pen.path(image, ((x, y), (x + outwards * size * tick * (0.5 if index % minor else 1), y)))
            if index % minor == 0 and box.y0 + size * 0.3 < y < box.y1 - size * 0.3:
                number = f"{sign * value / 100:.2f}" if metres else f"{sign * value:.0f}"
                text = number if index else "m/s" if metres else "cm/s"
                font.write(image, text, (x + outwards * size * (tick + 0.25), y), align=outwards < 0)


def draw_time_marks(rng: Rng, image: Image, box: Box, px_per_s: float, font: Font) -> None:
    y, minor = pick(rng, box.y1, box.y1, box.y1, box.y1 + 3, box.y0), pick(rng, 2, 2, 5, 10)
    pen, ruled = Pen(ink.varied_ink(rng, ink.WHITE, ink.GREY), pick(rng, 1, 2)), chance(rng, 0.15)
    numbered = y >= box.y1 and chance(rng, 0.2)
    for index, x in enumerate(np.arange(box.x0 + 2, box.x1, px_per_s / minor)):
        pen.path(image, ((x, y), (x, y - font.size * (0.12 if index % minor else 0.35))))
        if numbered and not index % minor:
            font.write(image, str(index // minor - int(box.width / px_per_s)), (x, y + font.size * 0.8), align=0.5)
    if ruled:
        Pen(pen.ink).path(image, ((box.x0, y), (box.x1, y)))


def _measurements(rng: Rng, image: Image, box: Box, outline: Array, beats: list[Beat], font: Font) -> None:
    first = int(rng.integers(len(beats)))
    chosen = pick(rng, beats, beats, beats[first : first + 1], beats[first : first + 3])
    start, end = chosen[0].start, chosen[-1].end
    if chance(rng, 0.55):
        colour = ink.varied_ink(rng, (245, 235, 140), ink.YELLOW, ink.GREEN, ink.CYAN, ink.WHITE, ink.BLUE)
        pen = Pen(colour, pick(rng, 1, 1, 2), chance(rng, 0.5))
        traced = outline[::3] + rng.normal(0, 0.5, outline[::3].shape) * [0, 1]
        if chance(rng, 0.4):
            replace(pen, ink=ink.RED, width=1).path(image, traced)
        pen.path(image, traced[start // 3 : end // 3 + 1])
    if chance(rng, 0.55):
        pen, arm, cross = Pen(ink.varied_ink(rng, ink.YELLOW, ink.WHITE, ink.GREEN)), font.size * 0.3, chance(rng, 0.5)
        for beat in chosen:
            for (x, y), way in ((outline[beat.peak], -1), (outline[beat.end], 1)):
                if cross:
                    pen.path(image, [(x - arm, y), (x + arm, y), (x, y), (x, y - arm), (x, y + arm)])
                else:
                    pen.path(image, [(x - arm, y + way * arm * 1.5), (x, y + way), (x + arm, y + way * arm * 1.5)])
    if chance(rng, 0.2):
        pen = Pen(ink.varied_ink(rng, ink.DIM_YELLOW, ink.GREY, ink.GREEN))
        for x in (box.x0 + start, box.x0 + end):
            pen.dashes(image, ((x, box.y0), (x, box.y1)), 2, 4)
    if chance(rng, 0.05):
        fill(image, Box(box.x0, box.y0, box.x0 + font.size * 7, box.y0 + font.size * 2), (45, 45, 50))
