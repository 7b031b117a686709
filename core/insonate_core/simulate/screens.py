"""Whole scanner screens, and clips of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto

import numpy as np

from insonate_core.geometry import Box, Image
from insonate_core.simulate import chrome
from insonate_core.simulate import palettes as ink
from insonate_core.simulate.anatomy import SUBJECT_SHARES, Subject
from insonate_core.simulate.chance import Rng, chance, log_uniform, pick, weighted
from insonate_core.simulate.pen import Font, fill
from insonate_core.simulate.probe import random_colour_box, random_sector
from insonate_core.simulate.pulses import Pulse, random_pulse
from insonate_core.simulate.spectra import SpectrumSettings, random_spectrum_settings
from insonate_core.simulate.strip import StripTruth, draw_ecg, draw_m_mode, draw_strip
from insonate_core.simulate.tissue import Backgrounds
from insonate_core.simulate.view import Moment, View, draw_cursor, draw_view
from insonate_core.simulate.words import NOTES, vessel_name


class Mode(StrEnum):
    DUPLEX = auto()
    GREY_DUPLEX = auto()
    COLOUR = auto()
    SPECTRUM = auto()
    B_MODE = auto()
    M_MODE = auto()


@dataclass(frozen=True)
class Screen:
    image: Image
    view: View | None
    strip: StripTruth | None


def _arrange(rng: Rng, mode: Mode, body: Box, text_px: int) -> tuple[Box, Box]:
    """The areas of the 2D image and of the strip under or beside it."""
    left, right = text_px * rng.uniform(1.5, 5), text_px * rng.uniform(3, 6.5)
    x0, x1, bottom = body.x0 + left, body.x1 - right, body.y1 - body.height * rng.uniform(0, 0.09) * chance(rng, 0.7)
    if chance(rng, 0.2):
        x1 -= body.width * rng.uniform(0, 0.15)
    if mode in (Mode.COLOUR, Mode.B_MODE, Mode.SPECTRUM):
        inset, top = body.width * rng.uniform(0, 0.18), body.y0 + body.height * rng.uniform(0, 0.08)
        return Box(body.x0 + inset, top, body.x1 - inset, bottom).rounded(), Box(x0, top, x1, bottom).rounded()
    if chance(rng, 0.06):
        middle, top = body.x0 + body.width * rng.uniform(0.4, 0.52), body.y0 + body.height * rng.uniform(0.1, 0.3)
        image = Box(body.x0 + left, top, middle - left, top + body.height * 0.6)
        return image.rounded(), Box(middle, top, x1, bottom).rounded()
    split, inset = body.y0 + body.height * rng.uniform(0.3, 0.64), body.width * rng.uniform(0.15, 0.3)
    shift, gap = body.width * rng.uniform(-0.08, 0.1), body.height * rng.uniform(0.003, 0.07)
    image = Box(body.x0 + inset + shift, body.y0 + body.height * rng.uniform(0, 0.05), body.x1 - inset + shift, split)
    return image.rounded(), Box(x0, split + gap, x1, bottom).rounded()


def _arrange_novel(rng: Rng, body: Box) -> tuple[Box, Box]:
    """Arrangements that no network was trained on: the image in a corner, over a narrow strip or beside a tall one."""
    if chance(rng, 0.25):
        image, strip = Box(0.58, 0.2, 0.97, rng.uniform(0.7, 0.85)), Box(0.07, rng.uniform(0.3, 0.4), 0.52, 0.93)
    else:
        split, left, start = rng.uniform(0.42, 0.6), pick(rng, 0.1, 0.45), rng.uniform(0.08, 0.25)
        image = Box(left, 0.03, left + 0.42, split)
        strip = Box(start, split + 0.04, start + rng.uniform(0.55, 0.68), rng.uniform(0.86, 0.95))
    scale, corner = np.tile([body.width, body.height], 2), np.tile(body[:2], 2)
    return Box(*(image * scale + corner)).rounded(), Box(*(strip * scale + corner)).rounded()


def simulate_screen(
    seed: int,
    *,
    mode: Mode = Mode.DUPLEX,
    subject: Subject | None = Subject.FREE_LOOP,
    width: int | None = 1136,
    pulse: Pulse | None = None,
    spectrum: SpectrumSettings | None = None,
    backgrounds: Backgrounds = (),
    moment: Moment | None = None,
    unfamiliar: bool = False,
    novel: bool = False,
) -> Screen:
    """A screen and its truth. Whatever is None, and the scanner's style, is drawn from the seed.

    An `unfamiliar` colour map and a `novel` arrangement are for measuring, and are kept out of the shipped training.
    """
    rng, view_rng, strip_rng, chrome_rng = np.random.default_rng(seed).spawn(4)
    subject, width = subject or weighted(rng, SUBJECT_SHARES), width or round(log_uniform(rng, 520, 1400))
    aspect = rng.uniform(0.25, 0.5) if mode is Mode.SPECTRUM else pick(rng, 0.75, 0.75, 0.5625, rng.uniform(0.6, 0.88))
    image = np.zeros((round(width * aspect), width, 3), np.uint8)
    fill(image, Box.of(image), pick(rng, *[ink.BLACK] * 7, (8, 8, 8), (18, 18, 20), (26, 24, 26), (10, 14, 28)))
    text_px = max(7, round(width * rng.uniform(0.011, 0.021)))
    font = Font(ink.varied_ink(rng, ink.WHITE, ink.WHITE, ink.GREY, (230, 220, 170)), text_px, pick(rng, 400, 500, 700))
    banner = round(len(image) * rng.uniform(0.04, 0.1)) * (mode is not Mode.SPECTRUM and chance(rng, 0.7))
    foot = round(len(image) * rng.uniform(0.06, 0.13)) * (mode is not Mode.SPECTRUM and chance(rng, 0.12))
    body, name = Box(0, banner, width, len(image) - foot), vessel_name(chrome_rng, subject)
    area, strip_box = _arrange_novel(rng, body) if novel else _arrange(rng, mode, body, text_px)

    view, strip = None, None
    if mode is not Mode.SPECTRUM:
        sector = random_sector(view_rng, area)
        colour, colour_box = mode in (Mode.DUPLEX, Mode.COLOUR), random_colour_box(view_rng, sector)
        view = draw_view(
            view_rng,
            image,
            area,
            sector,
            colour_box,
            subject,
            colour=colour,
            backgrounds=backgrounds,
            moment=moment,
            unfamiliar=unfamiliar,
        )
        if moment is None and chance(rng, {Mode.COLOUR: 0.35, Mode.B_MODE: 0}.get(mode, 0.97)):
            view = draw_cursor(view_rng, image, view, width / 1000, gated=mode is not Mode.M_MODE)
    if mode is Mode.M_MODE:
        draw_m_mode(strip_rng, image, strip_box, font)
    elif mode not in (Mode.COLOUR, Mode.B_MODE):
        pulse = pulse or random_pulse(strip_rng, umbilical=subject is Subject.FREE_LOOP)
        spectrum = spectrum or random_spectrum_settings(strip_rng, pulse)
        strip = draw_strip(strip_rng, image, strip_box, pulse, spectrum, font, name)
    if banner:
        chrome.draw_banner(chrome_rng, image, Box(0, 0, width, banner), font)
    if view:
        _surround(chrome_rng, image, Box(0, banner, width, area.y1), view, strip, font, name)
    if foot:
        chrome.draw_keys(chrome_rng, image, Box(0, body.y1 + 4, width, len(image)), font)
    return Screen(image, view, strip)


def _surround(rng: Rng, image: Image, band: Box, view: View, strip: StripTruth | None, font: Font, name: str) -> None:
    band = band._replace(y1=min(band.y1, strip.box.y0)) if strip else band
    left, right = band._replace(x0=4, x1=font.size * 9), band._replace(x0=band.x1 - font.size * 10, x1=band.x1 - 3)
    if strip and band.height > font.size * 8 and chance(rng, 0.75):
        right = right._replace(y0=chrome.draw_results(rng, image, right, strip, font, name))
    for column, align in ((left, 0), (right, pick(rng, 0, 1))):
        if chance(rng, 0.75):
            chrome.draw_settings(rng, image, column, font, align)
    x = pick(rng, font.size * 0.3, left.x1, left.x1 + font.size * 3, right.x0 - font.size * 4, band.x1 - font.size * 3)
    chrome.draw_bars(rng, image, x, band.y0 + font.size * rng.uniform(1.5, 4), view, font)
    chrome.draw_marks(rng, image, view, font, pick(rng, name, pick(rng, *NOTES)))
    if chance(rng, 0.08):
        chrome.draw_thumbnails(image, pick(rng, left, right))
    if not strip and chance(rng, 0.1):
        draw_ecg(rng, image, Box(left.x1, len(image) * 0.86, right.x0, len(image) * 0.95))
    if not strip and chance(rng, 0.15):
        fill(image, Box(0, len(image) * 0.95, band.x1, len(image)), pick(rng, (48, 48, 66), (30, 70, 80), ink.GREY))
        replace(font, ink=ink.WHITE).write(image, "Cine 42/118   3.1 sec", (left.x1, len(image) * 0.975))


def simulate_clip(seed: int, *, frames: int = 48, width: int = 800, backgrounds: Backgrounds = ()) -> Iterator[Screen]:
    """Colour Doppler at 15 frames a second, in which a cord drifts into the slice and out again."""
    closest = np.random.default_rng(seed).uniform(0.3, 0.7)
    for index in range(frames):
        moment = Moment(index / 15, drift_mm=130 * (index / frames - closest))
        yield simulate_screen(seed, mode=Mode.COLOUR, width=width, backgrounds=backgrounds, moment=moment)
