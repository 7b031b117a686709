"""Lists the models on this computer."""

import argparse

from insonate_core.models import library


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(options: argparse.Namespace) -> int:
    for model in library():
        print(f"{model.task:7}{model.preset:7}{model.name:32} {model.path}")
    return 0
