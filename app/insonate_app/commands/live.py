"""Guides the probe, from a video grabber or a file."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a grabber's number, such as 0, or a file to play")


def run(options: argparse.Namespace) -> int:
    from insonate_app.window.launch import launch
    from insonate_core.live.feed import source_named

    source = source_named(options.source)
    return launch(lambda window: window.modes.go_live(source))
