"""Fine-tuning and evaluating the brain model."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from insonate_core.brain import metrics
from insonate_core.brain.agents import PAPER, WINDOW, BrainNetwork, load_network
from insonate_core.brain.clips import Clip, image_area, prepared, rating_of
from insonate_core.brain.rewards import Rewards
from insonate_core.brain.scoring import score_clip
from insonate_core.brain.training import Method, calibrate, encode, train_on_clips, warm_up
from insonate_core.clinic.dataset import Labelled, labelled_scans
from insonate_core.criteria.brain import judge_brain
from insonate_core.geometry import Array, Box
from insonate_core.labels.model import Labels
from insonate_core.learning.loop import Schedule
from insonate_core.models import ModelFile
from insonate_core.scans import Scan, open_scan
from insonate_core.screen.finder import find_layout
from insonate_core.simulate import sweeps
from insonate_core.simulate.chance import Rng, chance, pick
from insonate_core.simulate.heads import phantom
from insonate_core.simulate.sweeps import Frame
from insonate_core.terms import Outcome, Quality

_MOST_WINDOWS = 8  # of one clip, to bound memory


def read(folder: Path) -> list[Labelled]:
    return labelled_scans(folder, lambda labels: bool(labels.runs) or labels.passes is not None, "runs or a rating")


def _area(scan: Scan) -> Box | None:
    images = [scan.frame(int(index)) for index in np.unique(np.linspace(0, len(scan) - 1, 5).astype(int))]
    return image_area(images[0], [find_layout(image) for image in images])


def _clips(labelled: Labelled, size: tuple[int, int]) -> Iterator[Clip]:
    """The scan's best-labelled windows. The user's rating holds for a window only if that is the whole clip."""
    labels = labelled.labels
    with open_scan(labelled.path) as scan:
        area, quality = _area(scan) or Box.of(scan.frame(0)), labels.quality(len(scan))
        planes = {
            n: run.plane for run in labels.runs if run.plane for n in range(run.first, min(run.last + 1, len(scan)))
        }
        worth = {start: int((quality[start : start + WINDOW] + 1).sum()) for start in range(0, len(scan), WINDOW)}
        for start in sorted(sorted(worth, key=lambda start: -worth[start])[:_MOST_WINDOWS]):
            frames = []
            for number in range(start, min(len(scan), start + WINDOW)):
                label, pixels = Quality(quality[number]), prepared(scan.frame(number), area, size)
                named = frozenset([planes[number]] if number in planes else [])
                frames.append(Frame(pixels, label, named, head=True if label is Quality.QUALIFIED else None))
            whole = len(scan) <= WINDOW and labels.passes is not None
            yield Clip(frames, labels.passes if whole else rating_of(frames), labelled.patient)


def train(
    scans: Sequence[Labelled], start: ModelFile, preset: str, epochs: int | None, seed: int, resume: Path | None
) -> BrainNetwork:
    torch.manual_seed(seed)
    network = load_network(start) if preset == start.preset else BrainNetwork(PAPER, pretrained=True)
    size, paper = network.preset.size, network.preset is PAPER
    clips = [clip for scan in scans for clip in _clips(scan, size)]
    known = [frames for clip in clips if (frames := [f for f in clip.frames if f.quality is not Quality.UNSURE])]
    head, epochs = phantom(seed), epochs or (120 if paper else 20)

    def draw(rng: Rng) -> Frame:
        """A clinic's labels never say "no head", so pictures without one are mixed in."""
        if known and chance(rng, 0.85):
            frames = known[rng.integers(len(known))]
            frame = frames[rng.integers(len(frames))]
        else:
            frame = pick(rng, sweeps.no_scan(rng), sweeps.cut(head, sweeps.bad_pose(rng)))
        return sweeps.displayed(rng, frame, sweeps.random_look(rng), size)

    def checkpoint(stage: str) -> Path | None:
        return resume and resume.with_name(f"{resume.name}-{stage}")

    frame_steps = epochs * math.ceil(len(clips) / 2)
    if paper:
        schedule = Schedule(epochs * len(clips), 1, 1e-5, seed, sgd_decay=(30 * len(clips), 0.5), keeps_statistics=True)
        warm_up(network, draw, Schedule(frame_steps, 8, 3e-4, seed), checkpoint("frames"))
        train_on_clips(network, clips, Rewards(), Method.FULL, schedule, checkpoint("joint"))
    else:
        warm_up(network, draw, Schedule(frame_steps, 16, 1e-4, seed, keeps_statistics=True), checkpoint("frames"))
    with torch.no_grad():
        encoded = [encode(network, clip) for clip in clips]
    if not paper:
        schedule = Schedule(epochs * math.ceil(len(clips) / 8), 4, 2e-4, seed)
        train_on_clips(network, encoded, Rewards(), Method.WARM_UP, schedule, checkpoint("clips"))
        train_on_clips(network, encoded, Rewards(), Method.FULL, replace(schedule, seed=seed + 1), checkpoint("joint"))
    calibrate(network, encoded)
    return network


@dataclass(frozen=True)
class Cases:
    truth: Array
    scores: Array
    patients: Array

    def table(self) -> dict[str, Any]:
        rates, bounds = (
            metrics.rates(self.truth, self.scores),
            metrics.intervals(self.truth, self.scores, self.patients),
        )
        rows = {name: map(_known, (rate, *bounds[name])) for name, rate in rates.items()}
        return {"cases": len(self.truth)} | {
            n: dict(zip(("value", "low", "high"), r, strict=True)) for n, r in rows.items()
        }


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value


def _cases(scans: Sequence[Labelled], network: BrainNetwork) -> dict[str, Cases]:
    rows: dict[str, list[tuple[bool, float, str]]] = {"frames": [], "videos": []}
    for labelled in scans:
        with open_scan(labelled.path) as scan:
            scored, quality = score_clip(scan, network, _area(scan)), labelled.labels.quality(len(scan))
        known = quality != Quality.UNSURE
        rows["frames"] += [
            (q == 1, s, labelled.patient) for q, s in zip(quality[known], scored.scores[known], strict=True)
        ]
        if labelled.labels.passes is not None:
            # The product's verdict decides the side of 0.5, and the video agent's rating the order on that side.
            passed = judge_brain(scored, Labels()).verdict.outcome is Outcome.PASS
            score = (passed + min(float(scored.ratings.max()), 0.999)) / 2
            rows["videos"].append((labelled.labels.passes, score, labelled.patient))
    kinds = bool, float, str
    return {
        level: Cases(*(np.array([r[i] for r in own], k) for i, k in enumerate(kinds))) for level, own in rows.items()
    }


def evaluate(scans: Sequence[Labelled], network: BrainNetwork, against: BrainNetwork | None = None) -> dict[str, Any]:
    cases = _cases(scans, network)
    result = {"scans": len(scans), "patients": len({scan.patient for scan in scans})}
    result |= {level: own.table() for level, own in cases.items()}  # type: ignore[misc]
    if against is None:
        return result
    other = _cases(scans, against)
    p_values = {
        level: _known(metrics.delong(own.truth, own.scores, other[level].scores)) for level, own in cases.items()
    }
    return result | {"against": {level: own.table() for level, own in other.items()}, "delong_p": p_values}
