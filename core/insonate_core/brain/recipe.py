"""How the shipped brain model is trained, and the study that chose its rewards."""

import copy
import logging
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import torch

from insonate_core.brain.agents import BrainNetwork, VideoAgent
from insonate_core.brain.metrics import rates
from insonate_core.brain.rewards import Rewards
from insonate_core.brain.sources import Sources
from insonate_core.brain.training import Encoded, Method, calibrate, encode, train_on_clips, warm_up
from insonate_core.learning.loop import Schedule, made
from insonate_core.terms import Plane

log = logging.getLogger(__name__)

FIRST_FRAMES = Schedule(2200, 32, 1.2e-3)
ALL_FRAMES = Schedule(2600, 32, 8e-4, seed=1)
CLIP_WARM_UP = Schedule(100, 6, 5e-4)
JOINT = Schedule(120, 6, 2e-4)


def _warm_up(network: BrainNetwork, sources: Sources, schedule: Schedule, workers: int, work: Path) -> None:
    resume = work / f"brain-{schedule.seed}.checkpoint"
    warm_up(network, lambda rng: sources.frame(rng, network.preset.size), replace(schedule, workers=workers), resume)


def _first_stage(data: Path, work: Path, workers: int) -> tuple[BrainNetwork, Sources]:
    """It leaves out a volume and a fifth of the patients, so that the study can use them."""
    torch.manual_seed(FIRST_FRAMES.seed)
    network, sources = BrainNetwork(pretrained=True), Sources.load(data, held_back=False)
    _warm_up(network, sources, FIRST_FRAMES, workers, work)
    return network, sources


@torch.no_grad()
def _clips(network: BrainNetwork, sources: Sources, count: int, seed: int, workers: int) -> list[Encoded]:
    clips = made(lambda n: sources.clip(np.random.default_rng([seed, n]), network.preset.size), range(count), workers)
    return [encode(network, clip) for clip in clips]


def train_brain(data: Path, work: Path, workers: int) -> BrainNetwork:
    network, sources = _first_stage(data, work, workers)[0], Sources.load(data)
    _warm_up(network, sources, ALL_FRAMES, workers, work)
    clips = _clips(network, sources, 500, 0, workers)
    train_on_clips(network, clips[:400], Rewards(), Method.WARM_UP, CLIP_WARM_UP)
    train_on_clips(network, clips[:400], Rewards(), Method.FULL, replace(JOINT, seed=1))
    calibrate(network, clips[400:])
    bias = network.frames.heads.get_parameter("bias").detach()
    bias[-len(Plane) :] += bias.new_tensor(sources.plane_odds)
    return network


@torch.no_grad()
def _measured(network: BrainNetwork, clips: list[Encoded], method: Method) -> list[float]:
    """Frame F1 and AUC, then video F1 and AUC."""
    scores, ratings = map(list, zip(*(network.judge(clip.features, clip.shrunk) for clip in clips), strict=True))
    if method is Method.VIDEO_ALONE:
        unseen = network.frames(clips[0].features[:1])[1], scores[0].new_zeros(1, 1)
        ratings = [network.video(network.video.watch(clip.shrunk), *unseen)[0] for clip in clips]
    quality = torch.cat([clip.quality for clip in clips]).cpu().numpy()
    passes = np.array([-1 if clip.passes is None else clip.passes for clip in clips])
    frames = rates(quality[quality >= 0] == 1, torch.cat(scores).cpu().numpy()[quality >= 0])
    videos = rates(passes[passes >= 0] == 1, torch.stack(ratings).cpu().numpy()[passes >= 0])
    return [frames["f1"], frames["auc"], videos["f1"], videos["auc"]]


def study_brain(data: Path, work: Path, workers: int) -> None:
    """Logs the ablation over three seeds, and a search of the rewards, on a volume and patients left out of it."""
    (first, sources), held_back = _first_stage(data, work, workers), Sources.load(data, held_back=True)
    clips, unseen = _clips(first, sources, 300, 0, workers), _clips(first, held_back, 200, 1, workers)

    def trial(start: BrainNetwork, rewards: Rewards, method: Method, seed: int) -> list[float]:
        network = copy.deepcopy(start)
        train_on_clips(network, clips[:240], rewards, method, replace(JOINT, seed=seed + 10))
        calibrate(network, clips[240:])
        return _measured(network, unseen, method)

    results: dict[Method, list[list[float]]] = {method: [] for method in Method}
    for seed in range(3):
        torch.manual_seed(seed)
        cold = copy.deepcopy(first)
        cold.video = VideoAgent(cold.preset)
        cold.frames.memory.reset_parameters()
        warm = copy.deepcopy(cold)
        train_on_clips(warm, clips[:240], Rewards(), Method.WARM_UP, replace(CLIP_WARM_UP, seed=seed))
        train_on_clips(cold, clips[:240], Rewards(), Method.VIDEO_ALONE, replace(CLIP_WARM_UP, seed=seed))
        for method in Method:
            results[method].append(trial(cold if method is Method.VIDEO_ALONE else warm, Rewards(), method, seed))
    for method, rows in results.items():
        log.info(
            "%s: mean %s sd %s", method.name, np.mean(rows, axis=0).round(3), np.std(rows, axis=0, ddof=1).round(3)
        )
    for d, a_max, beta in product((2, 5), (1, 2), (0.3, 1)):
        log.info("%s: %s", rewards := Rewards(d, a_max, beta), np.round(trial(warm, rewards, Method.FULL, 2), 3))
