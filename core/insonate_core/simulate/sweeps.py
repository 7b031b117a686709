"""Brain frames and clips, from a virtual probe moved through a head or drifting over a still."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import cv2
import numpy as np

from insonate_core.geometry import Array, resized
from insonate_core.simulate.chance import Rng, blurred, chance, log_uniform, pick, ramp, texture, weighted
from insonate_core.simulate.clutter import clutter
from insonate_core.simulate.heads import Head, Pose
from insonate_core.simulate.pen import Font
from insonate_core.terms import Plane, Quality

AXIAL = frozenset({Plane.TRANSTHALAMIC, Plane.TRANSVENTRICULAR})


@dataclass(frozen=True)
class Frame:
    pixels: Array
    """Grey bytes."""
    quality: Quality
    planes: frozenset[Plane] = frozenset()
    """The planes that it may be, where that is known."""
    head: bool | None = None


@dataclass(frozen=True)
class Look:
    """A scanner's settings. They are drawn alike for good and bad frames, so that sharpness tells nothing."""

    zoom: float = 1
    turn_deg: float = 0
    shift: tuple[float, float] = (0, 0)
    stretch: float = 1
    mirrored: bool = False
    resolution: float = 1
    sharpening: float = 0
    gamma: float = 1
    gain: float = 1
    speckle: float = 0
    fan: bool = False
    seed: int = 0


def random_look(rng: Rng) -> Look:
    return Look(
        zoom=log_uniform(rng, 0.55, 0.8) if chance(rng, 0.12) else log_uniform(rng, 0.8, 1.25),
        turn_deg=rng.normal(0, 11),
        shift=(rng.normal(0, 0.04), rng.normal(0, 0.035)),
        stretch=rng.normal(1, 0.045),
        mirrored=chance(rng, 0.5),
        resolution=rng.uniform(0.5, 1) if chance(rng, 0.45) else 1,
        sharpening=rng.uniform(0, 1.5) * chance(rng, 0.35),
        gamma=log_uniform(rng, 0.6, 1.5),
        gain=log_uniform(rng, 0.7, 1.4),
        speckle=rng.uniform(0, 0.2) * chance(rng, 0.55),
        fan=chance(rng, 0.3),
        seed=int(rng.integers(2**31)),
    )


def displayed(rng: Rng, frame: Frame, look: Look, size: tuple[int, int]) -> Frame:
    """The frame fitted into `size` (width, height), as that scanner shows it."""
    (width, height), (rows, columns) = size, frame.pixels.shape
    fit = min(width / columns, height / rows) * look.zoom
    source = resized(frame.pixels, columns * fit * look.resolution * look.stretch, rows * fit * look.resolution)
    source = source[:, ::-1] if look.mirrored else source
    middle = np.array(source.shape[::-1]) / 2
    transform = cv2.getRotationMatrix2D(middle.tolist(), look.turn_deg, 1 / look.resolution)
    transform[:, 2] += (np.array(look.shift) + 0.5) * size - middle
    image = cv2.warpAffine(source, transform, size).astype(np.float32) / 255
    if look.sharpening:
        image += look.sharpening * (image - blurred(image, 1.2))
    style = np.random.default_rng(look.seed)
    image *= 1 + texture(style, image.shape, width / 2.5) * style.uniform(0, 0.22)
    if look.speckle:
        image *= 1 + look.speckle * texture(rng, image.shape, style.uniform(1.2, 3), 1.1)
    image = np.clip(np.clip(image, 0, 1) ** look.gamma * look.gain, 0, 1)
    if look.fan:
        x, y = np.arange(width) - width / 2, np.arange(height)[:, None] + height * style.uniform(0.5, 1.2)
        image *= (np.abs(x) < y / y[0] * width * style.uniform(0.25, 0.4)) & (np.hypot(x, y) < y[-1] * 1.03)
    pixels = (image * 255).astype(np.uint8)
    for line in range(style.integers(6) * chance(style, 0.4)):
        at = pick(style, 2, width * 0.88), (line + 1) * height / 22
        Font((210, 210, 210), max(5, height // 30)).write(pixels, pick(style, "Gn 4", "C6 / M7", "24Hz", "SRI 3"), at)
    return replace(frame, pixels=pixels)


def spoiled(frame: Frame, seed: int, amount: float) -> Frame:
    """Shadowed or smeared. From an `amount` of 0.7 that disqualifies it; up to 0.25 it does not."""
    rng, image = np.random.default_rng(seed), frame.pixels.astype(np.float32)
    rows, columns = image.shape
    if chance(rng, 0.6):
        y = np.linspace(0, 1, rows)[:, None]
        x = (np.linspace(-0.5, 0.5, columns) - rng.uniform(-0.1, 0.1)) / (0.75 + 0.5 * y)
        image *= 1 - rng.uniform(0.85, 1) * ramp((0.19 * amount - np.abs(x)) * 22) * ramp(
            (y - rng.uniform(0.1, 0.25)) * 9
        )
    else:
        image = blurred(image, *(columns * amount**1.5 * rng.uniform(0.014, 0.026, 2)))
    frame = replace(frame, pixels=image.astype(np.uint8))
    if amount <= 0.25 or frame.quality is Quality.UNQUALIFIED:
        return frame
    return replace(frame, quality=Quality.UNQUALIFIED if amount >= 0.7 else Quality.UNSURE, planes=frozenset())


def cut(head: Head, pose: Pose) -> Frame:
    quality = head.quality(pose)
    return Frame(head.cut(pose), quality, AXIAL if quality is Quality.QUALIFIED else frozenset(), head.in_view(pose))


def good_pose(rng: Rng) -> Pose:
    return Pose(rng.uniform(-6, 6), *rng.uniform(-7, 7, 2))


def bad_pose(rng: Rng) -> Pose:
    """Mostly a near miss, since that is what is hard."""
    side, (roll, pitch) = pick(rng, -1, 1), rng.normal(0, 5, 2)
    poses = {
        Pose(side * rng.uniform(16.5, 30), roll, pitch): 4,
        Pose(side * rng.uniform(30, 75), roll * 2, pitch * 2): 2,
        Pose(rng.normal(0, 8), side * rng.uniform(21, 50), pitch): 1.5,
        Pose(rng.normal(0, 8), roll, side * rng.uniform(21, 60)): 1.5,
        Pose(rng.normal(0, 22), roll * 2, side * rng.uniform(60, 120)): 1.5,
        Pose(rng.normal(0, 18), rng.uniform(-100, 100), rng.uniform(-90, 90)): 1,
    }
    return weighted(rng, poses)


def no_scan(rng: Rng) -> Frame:
    """A photograph, noise, or nothing."""
    if chance(rng, 0.6):
        return Frame(clutter(rng, 200, 150)[..., 0].copy(), Quality.UNQUALIFIED, head=False)
    grain = log_uniform(rng, 1, 30)
    level = rng.uniform(0, 150) + texture(rng, (150, 200), grain, grain * rng.uniform(0.4, 1)) * rng.uniform(0, 70)
    return Frame(np.clip(level * chance(rng, 0.9), 0, 255).astype(np.uint8), Quality.UNQUALIFIED, head=False)


def probe_path(rng: Rng, frames: int, *, finds: bool) -> list[Pose]:
    """Slides, tilts, pauses and returns. If it `finds`, it rests on a standard plane at some point."""
    stops = [bad_pose(rng) for _ in range(rng.integers(2, 5))]
    if finds:
        stops.insert(int(rng.integers(len(stops) + 1)), good_pose(rng))
    else:  # stay near one bad pose, so as not to pass through the plane on the way to another
        stops = [Pose(*(astuple(stops[0]) + rng.normal(0, 4, 3))) for _ in stops]
    stops += [pick(rng, *stops)] * chance(rng, 0.3)
    times = np.cumsum(rng.uniform([0.1, 0.5], [0.8, 1.5], (len(stops), 2)))  # a pause at each stop, then a move
    at, values = np.linspace(0, times[-2], frames), np.repeat([astuple(stop) for stop in stops], 2, axis=0)
    path = np.column_stack([np.interp(at, np.append(0, times[:-1]), column) for column in values.T])
    return [Pose(*row) for row in path + texture(rng, (frames, 3), 1, 6) * 0.8]


def filmed(rng: Rng, frames: Sequence[Frame], size: tuple[int, int], look: Look | None = None) -> list[Frame]:
    """The frames through one scanner, with the hand drifting, and now and then a passing shadow or smear."""
    spoils = look is None and chance(rng, 0.25)
    look, drift = look or random_look(rng), texture(rng, (len(frames), 3), 1, 18)
    amounts = np.clip(texture(rng, (len(frames), 1), 1, 16)[:, 0] * 0.6 + rng.uniform(0, 1.2), 0, 1.1)
    shown = []
    for frame, (x, y, turn), amount in zip(frames, drift.tolist(), amounts, strict=True):
        moved = replace(
            look, shift=(look.shift[0] + x * 0.015, look.shift[1] + y * 0.012), turn_deg=look.turn_deg + turn * 2
        )
        shown.append(displayed(rng, spoiled(frame, look.seed, amount) if spoils and amount else frame, moved, size))
    return shown


def warped(rng: Rng, pixels: Array) -> Array:
    """Bent a little, and now and then turned over, so that a few heads stand for many."""
    rows, columns = pixels.shape
    y, x = np.mgrid[:rows, :columns].astype(np.float32)
    bend, grain = rng.uniform(0, 0.018) * columns, columns / 4
    x, y = x + texture(rng, x.shape, grain) * bend, y + texture(rng, y.shape, grain) * bend * 0.6
    return cv2.remap(pixels[:: -1 if chance(rng, 0.15) else 1], x, y, cv2.INTER_LINEAR)
