"""Telling artery from vein by how the colour beats."""

from collections import deque

import cv2
import numpy as np
import torch

from insonate_core.geometry import Array, Box, Grid, Image, Point

_WINDOW_S, _LEAST_S = 3.0, 1.5
_RATES_HZ = np.arange(1.0, 3.4, 0.1)
_CELLS = 48
_LEAST_SWING = 4  # colour levels
_VENOUS, _ARTERIAL = 0.1, 0.3  # of the strongest pulsation in the box


class Pulsation:
    def __init__(self) -> None:
        self._grid: Grid | None = None
        self._samples: deque[tuple[float, Array]] = deque()
        self._strength: Array | None = None

    def add(self, image: Image, colour: Box | None, time_s: float) -> None:
        if colour is None or self._grid is None or np.abs(np.subtract(colour, self._grid.box)).max() > colour.width / 8:
            self._grid, self._samples = colour and Grid(colour.rounded(), _CELLS, _CELLS), deque()
        self._strength = None
        if self._grid:
            chroma = cv2.cvtColor(self._grid.sample(image), cv2.COLOR_RGB2YCrCb)[..., 1:]
            self._samples.append((time_s, chroma.ravel().astype(np.float32)))
            while self._samples[0][0] < time_s - _WINDOW_S:
                self._samples.popleft()
            self._strength = self._measure()

    def _measure(self) -> Array | None:
        """At the one rate at which the whole box beats most. Frames come unevenly, so this is no FFT."""
        times, values = map(np.array, zip(*self._samples, strict=True))
        if np.ptp(times) < _LEAST_S or len(times) < 7 * np.ptp(times):
            return None
        phases = 2 * np.pi * np.outer(_RATES_HZ, times - times[0])
        waves = np.vstack([np.cos(phases), np.sin(phases)]).astype(np.float32)
        # Not `@`: NumPy's own threads would then spin on the other core between frames.
        sums = torch.from_numpy(waves).mm(torch.from_numpy(values - values.mean(axis=0))).numpy()
        power = np.square(sums * (2 / len(times))).reshape(2, len(_RATES_HZ), -1, 2)
        power = power.sum(axis=(0, 3))
        totals = power.sum(axis=1)
        swing = np.sqrt(power[totals.argmax()]).reshape(_CELLS, _CELLS)
        strongest = float(np.percentile(swing, 99.5))
        if strongest < _LEAST_SWING or totals.max() < 4 * np.median(totals):  # the cord is moving, or nothing beats
            return None
        return np.asarray(cv2.blur(swing, (3, 3)) / strongest)

    def arterial(self, point: Point) -> float:
        """0 where the flow is steady although flow elsewhere beats, and 1 where it beats or nothing is known."""
        if self._grid is None or self._strength is None or not self._grid.box.contains(point):
            return 1
        column, row = np.clip(np.rint(self._grid.to_cells(point)), 0, _CELLS - 1).astype(int)
        return float(np.interp(self._strength[row, column], [_VENOUS, _ARTERIAL], [0, 1]))
