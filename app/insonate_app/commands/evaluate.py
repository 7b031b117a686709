"""Measures a model against a folder of labelled scans."""

import argparse
import json
from pathlib import Path

from insonate_app.commands.options import at_least
from insonate_core.errors import InsonateError
from insonate_core.models import ModelFile, Task, shipped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", type=Task, choices=list(Task))
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "--model", action="append", default=[], help="in place of the shipped one; for brain, twice to compare"
    )
    parser.add_argument(
        "--folds", type=at_least(2), metavar="K", help="gates: cross-validate, training once for each fold"
    )
    parser.add_argument("--epochs", type=at_least(1), metavar="N", help="for each fold")
    parser.add_argument("--json", action="store_true")


def run(options: argparse.Namespace) -> int:
    from insonate_app import terminal
    from insonate_app.progress import reporting
    from insonate_core.clinic import jobs

    if len(options.model) > (2 if options.task is Task.BRAIN else 1):
        raise InsonateError("Give one model, or two brain models to compare.")
    if options.folds and options.task is not Task.GATES:
        raise InsonateError("--folds is for the gate model only.")
    models = [ModelFile.open(path, options.task) for path in options.model] or [shipped(options.task)]
    with reporting(as_json=False):
        if options.folds:
            result = jobs.cross_validate(options.folder, models[0], options.folds, options.epochs)
        else:
            result = jobs.evaluate(options.folder, *models)
    if options.json:
        print(json.dumps(result))
        return 0
    other = {f"against {result['against_model']}": result["against"]} if "against" in result else {}
    terminal.show_evaluations(f"Measured on {result['scans']} scans", {result["model"]: result} | other)
    for level, p in result.get("delong_p", {}).items():
        print(f"DeLong's test of the AUC for {level}: {'too few cases' if p is None else f'p = {p:.3g}'}")
    if "curve" in result:
        terminal.show_curve(result["curve"])
    return 0
