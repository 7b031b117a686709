"""Gestational age, in whole days."""

import re

from insonate_core.errors import InsonateError

PLAUSIBLE_DAYS = range(4 * 7, 45 * 7)


def parse_gestation(text: str) -> int:
    """From 32+4, 32w4d or 32. "32.4" is refused, since it may mean days or tenths of a week."""
    match = re.fullmatch(r"(\d\d?) *(?:w? *\+ *([0-6]) *d?|w *([0-6]) *d?|w?)", text.strip().casefold())
    days = int(match[1]) * 7 + int(match[2] or match[3] or 0) if match else 0
    if days not in PLAUSIBLE_DAYS:
        raise InsonateError("Give the gestational age as weeks and days, such as 32+4 or 32w4d, from 4 to 44 weeks.")
    return days


def gestation_words(days: int) -> str:
    return f"{days // 7}+{days % 7}"
