"""What the commands' arguments share."""

import argparse
from collections.abc import Callable


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 10**7:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least} to 9999999")
        return int(text)

    return whole_number
