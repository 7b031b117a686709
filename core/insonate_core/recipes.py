"""Reproduces the shipped weights: `python -m insonate_core.recipes NAME --data DIR --work DIR`."""

import argparse
import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import nn

from insonate_core.brain.recipe import study_brain, train_brain
from insonate_core.brain.rewards import Rewards
from insonate_core.gates.model import GateNetwork
from insonate_core.gates.training import train_gates
from insonate_core.learning.loop import Schedule
from insonate_core.learning.weights import save_weights
from insonate_core.screen.networks import CursorNetwork, LayoutNetwork
from insonate_core.screen.training import train_cursor, train_layout
from insonate_core.simulate.tissue import Backgrounds


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], nn.Module]
    train: Callable[[Any, range, Backgrounds, Schedule, Path], None]
    stages: dict[range, Schedule]
    """The seeds of the scenes that each stage learns from. Few are held in memory at once, and none is worn out."""


RECIPES = {
    "gates": Recipe(
        lambda: GateNetwork(pretrained=True),
        train_gates,
        {
            range(30_000): Schedule(13_000, 16, 2e-3),
            range(30_000, 42_000): Schedule(4500, 16, 1.2e-3, seed=1),
            range(42_000, 74_000): Schedule(4100, 128, 2e-3, seed=2),
        },
    ),
    "layout": Recipe(
        lambda: LayoutNetwork(pretrained=True),
        train_layout,
        {range(11_000): Schedule(5000, 8, 3e-3), range(11_000, 51_000): Schedule(2100, 48, 2e-3, seed=2)},
    ),
    "cursor": Recipe(
        CursorNetwork,
        train_cursor,
        {range(4000): Schedule(4000, 32, 4e-3), range(4000, 7000): Schedule(4000, 32, 2e-3, seed=1)},
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[*RECIPES, "brain", "brain-study"])
    parser.add_argument("--data", type=Path, required=True, help="holds planes-train, heads and volumes")
    parser.add_argument("--work", type=Path, required=True, help="for examples, checkpoints and the weights")
    parser.add_argument("--workers", type=int, default=0, help="processes that feed a GPU; not on Windows")
    options = parser.parse_args()
    if not (backgrounds := sorted(options.data.glob("planes-train/*.jpg"))):
        parser.error(f"{options.data / 'planes-train'} holds no .jpg files")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    options.work.mkdir(parents=True, exist_ok=True)
    out = options.work / f"{options.name}.safetensors"
    if options.name == "brain-study":
        study_brain(options.data, options.work, options.workers)
    elif options.name == "brain":
        save_weights(
            train_brain(options.data, options.work, options.workers), out, {"preset": "fast"} | asdict(Rewards())
        )
    else:
        recipe = RECIPES[options.name]
        torch.manual_seed(0)
        network = recipe.network()
        for seeds, schedule in recipe.stages.items():
            recipe.train(network, seeds, backgrounds, replace(schedule, workers=options.workers), options.work)
        save_weights(network, out, {"preset": "fast", "stages": recipe.stages})


if __name__ == "__main__":
    main()
