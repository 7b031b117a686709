"""Inference and a short training of both models on an NVIDIA card, against the CPU: python tests/benchmarks/gpu.py"""

import json
import os
import subprocess
import sys
import time

import numpy as np
import torch

from insonate_core.assessment.doppler import Observation
from insonate_core.brain import agents
from insonate_core.brain.clips import Clip, rating_of
from insonate_core.brain.rewards import Rewards
from insonate_core.brain.training import Method, train_on_clips, warm_up
from insonate_core.gates import detector
from insonate_core.gates.training import simulated_example, teach
from insonate_core.geometry import Box
from insonate_core.labels.model import Labels
from insonate_core.learning.loop import Schedule
from insonate_core.learning.weights import device_name
from insonate_core.models import Task, shipped
from insonate_core.simulate import sweeps
from insonate_core.simulate.heads import Pose, phantom
from insonate_core.simulate.screens import simulate_screen


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def verdicts(image):
    frame = Observation(image).judge(Labels(), 0, None)
    return [verdict.value for verdict in frame.criteria.values()] if frame else [""] * 5


@torch.no_grad()
def scores(network, clip):
    return network.judge(network.frames.encode(clip.pixels), network.video.shrunk(clip.pixels))[0].tolist()


def artery_at_sites(network, screens):
    return [
        detector.Detection(screen.image, Box.bounding(screen.view.colour_box.outline), network)
        .read(site.box.centre)
        .free_artery
        for screen in screens
        for site in screen.view.flow.sites[:1]
    ]


def measure():
    """For each piece of work, its answers and its seconds."""
    screens, head = [simulate_screen(900_000 + seed) for seed in range(40)], phantom(5)
    images = [screen.image for screen in screens]
    cuts = [sweeps.cut(head, Pose(below)) for below in np.linspace(-40, 40, 64)]
    frames = sweeps.filmed(np.random.default_rng(0), cuts, agents.FAST.size, sweeps.Look())
    clip, examples = Clip(frames, rating_of(frames)), [simulated_example(seed, ()) for seed in range(32)]
    gates, brain = detector.load_network(shipped(Task.GATES)), agents.load_network(shipped(Task.BRAIN))
    short = Schedule(20, 16, 1e-4, 0, None, True)
    verdicts(images[0]), scores(brain, clip)

    def train_gates():
        teach(gates, examples, short, None)
        return artery_at_sites(gates, screens)

    def train_brain():
        warm_up(brain, lambda rng: frames[rng.integers(len(frames))], short, None)
        train_on_clips(brain, [clip], Rewards(), Method.FULL, Schedule(2, 1, 1e-5, keeps_statistics=True))
        return scores(brain, clip)

    return {
        "Verdicts on 40 screens": timed(lambda: [value for image in images for value in verdicts(image)]),
        "Scores of 64 brain frames": timed(lambda: scores(brain, clip)),
        "Chance of artery at true sites": timed(lambda: artery_at_sites(gates, screens)),
        "The same after training": timed(train_gates),
        "Brain scores after training": timed(train_brain),
    }


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure()))
        sys.exit()
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    on_cpu = json.loads(subprocess.check_output([sys.executable, __file__, "cpu"], env=hidden))
    print(f"{device_name()} against the CPU, with {torch.get_num_threads()} threads")
    for name, (answers, seconds) in measure().items():
        expected, cpu_seconds = on_cpu[name]
        if isinstance(answers[0], str):
            agreement = f"{sum(np.equal(answers, expected))} of {len(answers)} the same"
        else:
            agreement = "{:.4f} apart at the median, and {:.4f} at most".format(
                *np.percentile(np.abs(np.subtract(answers, expected)), [50, 100])
            )
        print(f"{name}: {agreement}; {seconds:.2f} s against {cpu_seconds:.2f} s")
