"""What the commands' arguments share."""

import argparse
from collections.abc import Callable

from insonate_core.terms import Chart


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 10**7:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least} to 9999999")
        return int(text)

    return whole_number


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", action="append", default=[], help="a gates or brain model, for the shipped one")


def add_centile_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ga", metavar="32+4", help="the gestational age, for the PI's centile")
    parser.add_argument("--chart", type=Chart, choices=list(Chart), help="the reference chart; intergrowth by default")
