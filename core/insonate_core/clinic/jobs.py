"""Whole jobs of training and evaluation, as the command line and the window ask for them."""

import logging
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from insonate_core.brain import agents
from insonate_core.clinic import brain, gates
from insonate_core.clinic.dataset import Labelled, fingerprint, folds
from insonate_core.errors import InsonateError
from insonate_core.gates import detector
from insonate_core.learning.weights import device_name, save_weights, within_memory
from insonate_core.models import ModelFile, Task

log = logging.getLogger(__name__)
_TASKS = {Task.GATES: gates, Task.BRAIN: brain}
_HELD_BACK_FOLDS = 5


def _evaluate(scans: list[Labelled], model: ModelFile) -> dict[str, Any]:
    if model.task is Task.GATES:
        return {"model": model.name} | gates.evaluate(scans, detector.load_network(model))
    return {"model": model.name} | brain.evaluate(scans, agents.load_network(model))


@within_memory()
def train(
    folder: Path, out: Path, start: ModelFile, preset: str = "fast", epochs: int | None = None, seed: int = 0
) -> dict[str, Any]:
    """Trains on four fifths of the patients, and compares the old model with the new on the rest.

    Run again with the same arguments after an interruption, it goes on from a checkpoint beside `out`.
    """
    if out.exists():
        raise InsonateError(f"{out} exists already: choose another name for the new model.")
    if preset == "fast" and start.preset != "fast":
        raise InsonateError(f"{start.path.name} is a paper model, so it can only be trained with the preset paper.")
    task = _TASKS[start.task]
    log.info("Training on: %s", device_name())
    learnt, held_back = folds(task.read(folder), _HELD_BACK_FOLDS, seed)[0]
    resume = out.with_name(f".{fingerprint(learnt, start.name, preset, epochs, seed)}.checkpoint")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        network = task.train(learnt, start, preset, epochs, seed, resume)
        save_weights(network, out, {"preset": preset, "from": start.name, "scans": len(learnt), "seed": seed})
    except OSError as error:
        raise InsonateError(f"The model cannot be written to {out.parent} ({error.strerror or error}).") from error
    for path in out.parent.glob(f"{resume.name}*"):
        path.unlink()
    old, new = _evaluate(held_back, start), _evaluate(held_back, ModelFile.open(out))
    return {"task": start.task, "out": str(out), "trained_on": len(learnt), "old": old, "new": new}


def evaluate(folder: Path, model: ModelFile, against: ModelFile | None = None) -> dict[str, Any]:
    scans = _TASKS[model.task].read(folder)
    if against is None:
        return _evaluate(scans, model)
    result = {"model": model.name} | brain.evaluate(scans, agents.load_network(model), agents.load_network(against))
    return result | {"against_model": against.name}


def cross_validate(folder: Path, start: ModelFile, count: int, epochs: int | None = None) -> dict[str, Any]:
    """Trains the gate model anew from `start` for each fold, as the paper does, and measures it on the rest."""
    results = [
        gates.evaluate(held_back, gates.train(learnt, start, start.preset, epochs, 0, None))
        for learnt, held_back in folds(gates.read(folder), count, 0)
    ]

    def known(rows: list[dict[str, Any]], name: str) -> list[float]:
        return [row[name] for row in rows if row[name] is not None]

    def means(rows: list[dict[str, Any]], *names: str) -> dict[str, float | None]:
        return {name: fmean(values) if (values := known(rows, name)) else None for name in names}

    measures = "sensitivity", "angle_error"
    curves = zip(*(result["curve"] for result in results), strict=True)
    return {
        "model": start.name,
        **means(results, *measures, "acceptance", "rejected_suggested"),
        **{f"{name}_sd": stdev(values) if len(values := known(results, name)) > 1 else None for name in measures},
        **{name: sum(known(results, name)) for name in ("scans", "sites", "reviewed")},
        "curve": [points[0] | means(list(points), *measures) for points in curves],
        "folds": results,
    }
