"""Writes simulated screens with their labels."""

import argparse
from pathlib import Path

from insonate_app.commands.options import at_least


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=["doppler"])
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--count", type=at_least(1), required=True, metavar="N")
    parser.add_argument("--seed", type=at_least(0), default=0, metavar="S")
    parser.add_argument("--unfamiliar", action="store_true", help="a scanner style that the shipped model never saw")


def run(options: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.progress import track

    from insonate_core.clinic.simulated import write_screens

    written = write_screens(options.folder, options.count, options.seed, unfamiliar=options.unfamiliar)
    count = sum(1 for _ in track(written, "Simulating", options.count, console=Console(stderr=True), transient=True))
    print(f"Wrote {count} labelled screens to {options.folder}.")
    return 0
