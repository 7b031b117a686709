"""The Doppler paper's measures of a gate model."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from insonate_core.gates.findings import Suggestion
from insonate_core.geometry import Point, turn_deg

type Match = tuple[float, float | None]
"""The distance in pixels from a labelled site to the nearest suggestion, and their difference in degrees."""

MATCH_PX = 10


def nearest_match(site: Point, vessel_deg: float | None, suggestions: Sequence[Suggestion]) -> Match:
    if (nearest := min(suggestions, key=lambda s: math.dist(site, s.box.centre), default=None)) is None:
        return math.inf, None
    error_deg = None if vessel_deg is None else abs(turn_deg(vessel_deg, nearest.vessel_deg))
    return math.dist(site, nearest.box.centre), error_deg


def _at(matches: Sequence[Match], threshold_px: int) -> dict[str, float | None]:
    errors = [error for distance, error in matches if distance < threshold_px and error is not None]
    return {
        "sensitivity": fmean(distance < threshold_px for distance, _ in matches) if matches else None,
        "angle_error": fmean(errors) if errors else None,
    }


def summary(matches: Sequence[Match]) -> dict[str, Any]:
    curve = [{"threshold_px": px} | _at(matches, px) for px in range(2, 32, 2)]
    return _at(matches, MATCH_PX) | {"sites": len(matches), "curve": curve}
