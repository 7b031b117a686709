"""From the words on a screen to what they mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from insonate_core.errors import InsonateError
from insonate_core.gestation import parse_gestation
from insonate_core.screen.text.findings import ScreenText, Word
from insonate_core.screen.text.vessels import names_insertion, vessels_in
from insonate_core.terms import Measure

# OCR takes a capital I for l or 1. French and Spanish screens turn PI and RI round.
_NAMES = {
    Measure.PI: r"p[il1]|ip",
    Measure.RI: r"r[il1]|ir",
    Measure.SD: r"s ?/ ?d",
    Measure.PSV: r"psv?|vps|vmax",
    Measure.EDV: r"edv?|ved|vfd",
    Measure.TAMAX: r"tamax|tamx|tapv",
    Measure.HEART_RATE: r"f?hr|fc|hf",
}
_PLAUSIBLE = {Measure.PI: 20, Measure.RI: 2.5, Measure.SD: 100, Measure.HEART_RATE: 300}
_VELOCITIES = Measure.PSV, Measure.EDV, Measure.TAMAX
_AXIS_WORD = re.compile(r"[-–—_\[ ]*(\d{0,3}[.,]?\d{1,2} ?s?|c?m/s(ec)?|khz)[-–—_\] ]*")


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def _lines(words: Sequence[Word]) -> list[str]:
    """Each word, with the number that follows it in its row: a table's names and values are found apart."""
    lines = []
    for word in words:
        box = word.box
        beside = [
            other
            for other in words
            if abs(other.box.centre[1] - box.centre[1]) < box.height * 0.4
            and box.centre[0] < other.box.x0 < box.x1 + box.height * 9
        ]
        following = min(beside, key=lambda other: other.box.x0).text if beside else ""
        lines.append(_plain(f"{word.text} {following}" if re.match(r"[-=: ]*\d", following) else word.text))
    return lines


def _results(lines: Sequence[str]) -> tuple[dict[Measure, float], list[str]]:
    """The values that are printed once, or always alike, and the lines that name any."""
    found, named = defaultdict[Measure, set[float]](set), []
    for line in lines:
        for measure, name in _NAMES.items():
            if not (match := re.search(rf"(?<![a-z/])(?:{name})(?![a-z/])[ :=]*(-?\d+([.,]\d+)?)? ?(c?m/?)?", line)):
                continue
            named.append(line)
            number, decimals, unit = match.groups()
            whole = unit if measure in _VELOCITIES else len(decimals or "") > 2 or measure is Measure.HEART_RATE
            if number and whole:  # not cut off by the picture's edge
                value = float(number.replace(",", ".")) * (100 if unit and unit[0] == "m" else 1)
                if abs(value) <= _PLAUSIBLE.get(measure, 700):
                    found[measure].add(value)
    results = {measure: values.pop() for measure, values in found.items() if len(values) == 1}
    if results.get(Measure.PSV, 0) < 0:  # an artery that flows away from the probe
        results |= {measure: -results[measure] for measure in _VELOCITIES if measure in results}
    if (sd := results.get(Measure.SD)) and abs(1 - 1 / sd - results.get(Measure.RI, 0)) > 0.03:  # one is misread
        results.pop(Measure.RI, None)
    return results, named


def _headings(words: Sequence[Word], lines: Sequence[str], named: Sequence[str]) -> list[str]:
    """The lines that stand just over a result. Many scanners name the vessel once, at the head of its table."""
    rows = [word.box for word, line in zip(words, lines, strict=True) if line in named and re.search(r"\d", line)]
    return [
        line
        for word, line in zip(words, lines, strict=True)
        if any(0 < row.y0 - word.box.y0 < 2 * row.height and abs(row.x0 - word.box.x0) < 4 * row.height for row in rows)
    ]


def _gestation_days(lines: Sequence[str]) -> int | None:
    ages = set()
    for line in lines:
        if match := re.search(r"\b(?:ga|eg|ag|ssw)\b\D{0,8}(\d\d ?(?:\+ ?\d|w ?\d ?d))", line):
            with suppress(InsonateError):
                ages.add(parse_gestation(match[1]))
    return ages.pop() if len(ages) == 1 else None


def understand(words: Sequence[Word]) -> ScreenText:
    lines = _lines(words)
    results, named = _results(lines)
    filters = [re.search(r"\b(?:wm?f|filt(?:er|re|ro))[ :=]*(\d+) ?hz", line) for line in lines]
    return ScreenText(
        # The name on the results outranks one elsewhere, which may be a menu's or left from the last vessel.
        vessels=vessels_in(named) or vessels_in(_headings(words, lines, named)) or vessels_in(lines),
        insertion=names_insertion(lines),
        results=results,
        wall_filter_hz=max((float(match[1]) for match in filters if match), default=None),
        gestation_days=_gestation_days(lines),
        axis_words=tuple(Word(_plain(w.text), w.box) for w in words if _AXIS_WORD.fullmatch(_plain(w.text))),
    )
