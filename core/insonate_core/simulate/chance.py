"""Random draws and textures that the simulator's parts share."""

import math
from collections.abc import Mapping

import cv2
import numpy as np

from insonate_core.geometry import Array

type Rng = np.random.Generator


def chance(rng: Rng, probability: float) -> bool:
    return bool(rng.random() < probability)


def pick[T](rng: Rng, *options: T) -> T:
    return options[rng.integers(len(options))]


def weighted[T](rng: Rng, weights: Mapping[T, float]) -> T:
    shares = np.array(list(weights.values()))
    return list(weights)[rng.choice(len(shares), p=shares / shares.sum())]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def texture(rng: Rng, shape: tuple[int, ...], across: float, down: float | None = None) -> Array:
    """Smooth noise of about unit spread, with grains `across` by `down` cells."""
    rows, columns = int(shape[0] / max(1, down or across)) + 2, int(shape[1] / max(1, across)) + 2
    coarse = rng.standard_normal((rows, columns), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def blurred(values: Array, across: float, down: float | None = None) -> Array:
    return cv2.GaussianBlur(values, (0, 0), max(across, 0.05), sigmaY=max(down or across, 0.05))


def ramp(values: Array) -> Array:
    """0 below -0.5, 1 above 0.5, and linear between."""
    return np.asarray(np.clip(values + 0.5, 0, 1))
