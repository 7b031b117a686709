"""Trains a model on a folder of labelled scans."""

import argparse
import json
from pathlib import Path

from insonate_app.commands.options import at_least
from insonate_core.models import ModelFile, Task, shipped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", type=Task, choices=list(Task))
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="the file to write")
    parser.add_argument("--model", help="the model to start from, in place of the shipped one")
    parser.add_argument("--preset", choices=("fast", "paper"), default="fast")
    parser.add_argument("--epochs", type=at_least(1), metavar="N")
    parser.add_argument("--seed", type=at_least(0), default=0, metavar="S")
    parser.add_argument("--json", action="store_true", help="print progress and the result as JSON lines")


def run(options: argparse.Namespace) -> int:
    from insonate_app import terminal
    from insonate_app.progress import reporting
    from insonate_core.clinic import jobs

    start = ModelFile.open(options.model, options.task) if options.model else shipped(options.task)
    with reporting(as_json=options.json):
        result = jobs.train(options.folder, options.out, start, options.preset, options.epochs, options.seed)
    if options.json:
        print(json.dumps({"result": result}))
    else:
        title = f"Trained on {result['trained_on']} scans, and measured on {result['new']['scans']} held back"
        terminal.show_evaluations(title, {"old": result["old"], "new": result["new"]})
    return 0
