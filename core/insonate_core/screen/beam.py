"""The beam, from the colour box's sides and the cursor, all of which lie along it."""

import math
from itertools import combinations

import numpy as np

from insonate_core.geometry import Array, Beam, FanBeam, ParallelBeam, point_of, turn_deg, unit
from insonate_core.screen.lines import Line

_PARALLEL_DEG = 1.2
_AGREEMENT_DEG = 1.5
_MOST_DOUBT_DEG = 7


def find_beam(sides: list[Line], cursor: Line | None, inside: Array, cell_px: float) -> Beam | None:
    """`inside` holds points that cover the colour box. Two lines always meet, so a third thing must bear them out."""
    drawn = [side for side in sides if side.drawn]
    if cursor and len(inside) and np.abs((inside - cursor.middle) @ unit(cursor.angle_deg + 90)).min() > 2 * cell_px:
        cursor = None  # a line that misses the box is more often a gain curve or a ruler
    if (
        cursor
        and len(sides) == 2
        and len(drawn) + cursor.drawn >= 2
        and _fits(beam := through([*sides, cursor]), [*sides, cursor])
    ):
        return beam
    cursors = [cursor] if cursor and cursor.drawn else []
    pairs = sorted(combinations(drawn + cursors, 2), key=lambda pair: sum(map(_doubt, pair)))
    if len(drawn) == 2 and isinstance(through(drawn), ParallelBeam):  # a linear probe may steer its cursor apart
        pairs = [(drawn[0], drawn[1])]
    for first, second in pairs:
        if abs(np.subtract(first.middle, second.middle) @ unit(first.angle_deg + 90)) < 4 * cell_px:
            continue
        if max(_doubt(first), _doubt(second)) > _MOST_DOUBT_DEG:
            continue
        beam = through([first, second])
        if len(drawn) == 2 if isinstance(beam, ParallelBeam) else _has_arc(beam, inside, cell_px):
            return beam
    return None


def _doubt(line: Line) -> float:
    """A faint line may be a streak of speckle, however long it is."""
    return line.error_deg + 30 / line.contrast


def through(lines: list[Line]) -> Beam:
    """The point where the lines meet or, if they do not, the way that they run."""
    angles, errors = np.array([line.angle_deg for line in lines]), np.array([line.error_deg for line in lines])
    if all(abs(turn_deg(a, b)) < _PARALLEL_DEG for a, b in combinations(angles, 2)):
        return ParallelBeam(point_of(unit(float(np.average(angles, weights=errors**-2)))))
    normals, middles = np.array([unit(angle + 90) for angle in angles]), np.array([line.middle for line in lines])
    weights = 1 / (errors + 0.3)
    for _ in range(2):  # a line's error at the origin grows with its distance from there
        origin = np.linalg.lstsq(normals * weights[:, None], (normals * middles).sum(axis=1) * weights)[0]
        weights = 1 / ((errors + 0.3) * (np.linalg.norm(middles - origin, axis=1) + 1))
    return FanBeam(point_of(origin))


def _fits(beam: Beam, lines: list[Line]) -> bool:
    return all(
        abs(turn_deg(beam.angle_at(line.middle), line.angle_deg)) < max(_AGREEMENT_DEG, line.error_deg)
        for line in lines
    )


def _has_arc(beam: FanBeam, inside: Array, cell_px: float) -> bool:
    """Whether the box's near or far edge keeps its distance from the origin. The image's edge may cut off the other."""
    if len(inside) < 20:
        return False
    offsets = inside - beam.origin
    across, down = offsets[:, 0], np.abs(offsets[:, 1])
    depth, bearing = np.hypot(across, down), np.arctan2(across, down)
    wedges = np.array_split(depth[bearing.argsort()], 7)[1:-1]
    allowed = 1.5 * cell_px + 0.02 * math.sqrt(len(inside)) * cell_px
    return any(np.std([edge(wedge) for wedge in wedges]) < allowed for edge in (np.min, np.max))
