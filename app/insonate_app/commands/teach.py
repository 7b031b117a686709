"""Opens the window in Teach mode."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(options: argparse.Namespace) -> int:
    from insonate_app.window.launch import launch

    return launch(lambda window: window.action("Teach").trigger())
