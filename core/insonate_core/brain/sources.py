"""Training frames and clips made from public volumes and stills."""

import json
import math
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from insonate_core.brain.clips import Clip, rating_of
from insonate_core.simulate import sweeps
from insonate_core.simulate.chance import Rng, chance, pick, weighted
from insonate_core.simulate.heads import Head, phantom
from insonate_core.simulate.sweeps import Frame
from insonate_core.terms import Plane, Quality

_HELD_BACK_EVERY = 5
_PLANE_SHARES: dict[str, float] = {Plane.TRANSTHALAMIC: 20, Plane.TRANSVENTRICULAR: 22, Plane.TRANSCEREBELLAR: 12}


@dataclass(frozen=True)
class Sources:
    heads: list[Head]
    phantoms: list[Head]
    stills: dict[str, list[Frame]]
    """By plane, "circumference" for heads with no plane named, and "other"."""

    @classmethod
    def load(cls, data: Path, *, held_back: bool | None = None) -> Sources:
        """From the folders `volumes`, `planes-train` and `heads`.

        `held_back` picks the first volume and a fifth of the patients if True, the rest if False, and all if None.
        """

        def wanted(number: int) -> bool:
            return held_back is None or held_back == (number % _HELD_BACK_EVERY == 0)

        stills: dict[str, list[Frame]] = {}
        for folder in ("planes-train", "heads"):
            for number, row in enumerate(map(json.loads, (data / folder / "truth.jsonl").read_text().splitlines())):
                if wanted(row.get("patient", number)):
                    pixels = np.asarray(cv2.imread(data / folder / row["file"], cv2.IMREAD_GRAYSCALE))
                    if row["qualified"][0]:
                        planes = frozenset([Plane(row["plane"])]) if row.get("plane") else sweeps.AXIAL
                        kind, frame = (
                            row.get("plane") or "circumference",
                            Frame(pixels, Quality.QUALIFIED, planes, True),
                        )
                    else:
                        kind, frame = "other", Frame(pixels, Quality.UNQUALIFIED, head=row["anatomy"] == "Fetal brain")
                    stills.setdefault(kind, []).append(frame)
        volumes = [path for number, path in enumerate(sorted(data.glob("volumes/*.npz"))) if wanted(number)]
        return cls(list(map(Head.load, volumes)), [] if held_back else [phantom(seed) for seed in range(3)], stills)

    @property
    def plane_odds(self) -> list[float]:
        """Rare planes are drawn more often than they occur. Added to the planes' logits, these undo that."""
        return [math.log(len(self.stills[plane]) / _PLANE_SHARES[plane]) for plane in Plane]

    def _head(self, rng: Rng) -> Head:
        return pick(rng, *(self.phantoms if self.phantoms and chance(rng, 0.06) else self.heads))

    def _still(self, rng: Rng) -> Frame:
        stills = self.stills[weighted(rng, {**_PLANE_SHARES, "circumference": 12, "other": 34})]
        return stills[rng.integers(len(stills))] if chance(rng, 0.95) else sweeps.no_scan(rng)

    def frame(self, rng: Rng, size: tuple[int, int]) -> Frame:
        if chance(rng, 0.58):
            frame = self._still(rng)
        else:
            frame = sweeps.cut(self._head(rng), sweeps.good_pose(rng) if chance(rng, 0.38) else sweeps.bad_pose(rng))
            frame = replace(frame, pixels=sweeps.warped(rng, frame.pixels))
        if chance(rng, 0.14):
            frame = sweeps.spoiled(
                frame, int(rng.integers(2**31)), pick(rng, rng.uniform(0.05, 0.25), rng.uniform(0.7, 1.2))
            )
        return sweeps.displayed(rng, frame, sweeps.random_look(rng), size)

    def clip(self, rng: Rng, size: tuple[int, int]) -> Clip:
        if chance(rng, 0.6):
            head, path = self._head(rng), sweeps.probe_path(rng, int(rng.integers(24, 80)), finds=chance(rng, 0.5))
            frames = [sweeps.cut(head, pose) for pose in path]
        else:
            frames = [self._still(rng)] * pick(rng, 1, 1, int(rng.integers(2, 24)))
        frames = sweeps.filmed(rng, frames, size)
        return Clip(frames, rating_of(frames))
