"""Speed beside the papers' configurations, in one run: python tests/benchmarks/speed.py

The baselines have random weights, which cost the same to run as trained ones.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import insonate_core  # noqa: F401  (before torch, as in the product)

# isort: split
import numpy as np
import torch
from torchvision.models.detection import fasterrcnn_resnet50_fpn

sys.path.insert(0, str(Path(__file__).parents[1]))
from files import write_picture, write_video
from insonate_core import Labels, Models, assess
from insonate_core.assessment.doppler import Observation
from insonate_core.brain import agents
from insonate_core.brain.scoring import score_clip
from insonate_core.gates import detector
from insonate_core.gates.model import FAST, PAPER, GateNetwork
from insonate_core.gates.training import simulated_example, teach
from insonate_core.geometry import Box
from insonate_core.learning.loop import Schedule
from insonate_core.learning.weights import placed
from insonate_core.models import Task, shipped
from insonate_core.scans import open_scan
from insonate_core.simulate import sweeps
from insonate_core.simulate.heads import Pose, phantom
from insonate_core.simulate.screens import simulate_screen
from insonate_core.spectrum.analysis import Analysis

LAUNCH = """
import sys, time
from PySide6.QtCore import QTimer
from insonate_app.cli import main
from insonate_app.window.main import MainWindow
def show(window, real=MainWindow.show):
    real(window)
    QTimer.singleShot(0, lambda: print(time.time()))
    def report():
        if window.isVisible() and window.session.doppler:
            print(time.time())
            window.close()
    window.session.changed.connect(report)
MainWindow.show = show
main(sys.argv[1:])
"""


def seconds(work, inputs, *, warm=True):
    """The median over the inputs."""
    if warm:
        work(inputs[0])
    times = []
    for one in inputs:
        start = time.perf_counter()
        work(one)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def report(name, ours, baseline):
    print(f"{name:52}{ours * 1000:9.0f} ms{baseline * 1000:9.0f} ms{baseline / ours:8.1f} times", flush=True)


def python(*arguments):
    """The time that it started, and what it printed."""
    start, environment = time.time(), os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    return start, subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True).stdout


@torch.inference_mode()
def doppler(folder):
    plain, paper = fasterrcnn_resnet50_fpn(weights_backbone=None).eval(), placed(GateNetwork(PAPER)).eval()
    fast = detector.cached_network(shipped(Task.GATES))
    for width in (640, 1136, 1920):
        images = [simulate_screen(900_000 + seed, width=width).image for seed in range(9)]
        one_pass = seconds(lambda image: plain([torch.from_numpy(image).permute(2, 0, 1) / 255]), images[:3])
        recipes = seconds(lambda i: Observation(i, Models(paper_recipes=True)).judge(Labels(), 0, None), images[:3])
        screen = seconds(lambda image: Observation(image).judge(Labels(), 0, None), images)
        paths = [write_picture(folder / f"{width}-{n}.png", image) for n, image in enumerate(images)]
        report(f"{width} px screen, to one Faster R-CNN pass", screen, one_pass)
        report("  to that and the paper's recipes", screen, one_pass + recipes)
        report("  from its file, with its text read", seconds(assess, paths), one_pass + recipes)
        seen = [one for one in map(Observation, images) if one.layout.colour and one.layout.strip]
        gates = (
            seconds(lambda o, n=network: detector.Detection(o.image, o.layout.colour.box, n).suggestions, seen[:count])
            for network, count in ((fast, 9), (paper, 2))
        )
        report("  gate model alone", *gates)
        spectra = (seconds(lambda o, p=p: Analysis(o.image, o.layout.strip, paper=p), seen[:5]) for p in (False, True))
        report("  spectrum alone", *spectra)
    return paths[0]


def brain(folder):
    head, paper = phantom(5), placed(agents.BrainNetwork(agents.PAPER)).eval()
    cuts = [sweeps.cut(head, Pose(below)) for below in np.linspace(-40, 40, 64)]
    for size in ((640, 480), (1920, 1080)):
        frames = sweeps.filmed(np.random.default_rng(0), cuts, size, sweeps.Look())
        path = write_video(folder / f"{size[0]}.mp4", (frame.pixels for frame in frames))

        def by_paper(path, size=size):
            with open_scan(path) as scan:
                score_clip(scan, paper, Box(0, 0, *size))

        report(f"64 brain frames at {size[1]}p", seconds(assess, [path] * 3), seconds(by_paper, [path], warm=False))


def fine_tuning():
    examples, times = [simulated_example(seed, ()) for seed in range(32)], []
    for preset, steps, batch in ((FAST, 8, 16), (PAPER, 2, 2)):
        network, schedule = GateNetwork(preset), Schedule(steps, batch, 1e-5, keeps_statistics=True)
        times.append(seconds(lambda n, s=schedule: teach(n, examples, s, None), [network]) / steps / batch)
    report("Fine-tuning, per image", *times)


def launches(scan):
    def one_round():
        qt, models, command = (
            seconds(lambda arguments: python(*arguments), [arguments], warm=False)
            for arguments in (
                ("-c", "import PySide6.QtWidgets, pyqtgraph"),
                ("-c", "import torch, torchvision, timm"),
                ("-m", "insonate_app", "assess", scan),
            )
        )
        start, printed = python("-c", LAUNCH, scan)
        return qt, models, command, *(float(line) - start for line in printed.split())

    qt, models, command, shown, judged = np.median([one_round() for _ in range(5)], axis=0)
    report("Launch to the window, to importing Qt", shown, qt)
    report("Launch to the first verdict, to importing torch", judged, models)
    report("insonate assess, one screen, to importing torch", command, models)


if __name__ == "__main__":
    print(f"{'':52}{'ours':>12}{'baseline':>12}")
    with tempfile.TemporaryDirectory() as name:
        scan = doppler(Path(name))
        brain(Path(name))
        fine_tuning()
        launches(scan)
