"""The parts of one frame's screen."""

from dataclasses import dataclass, field

from insonate_core.geometry import Array, Beam, Box, Point, Segment
from insonate_core.terms import Side


@dataclass(frozen=True)
class Strip:
    box: Box
    """The whole plot, swept or not. Its top and bottom are the ends of the velocity axis."""
    baseline: float
    side: Side | None = None
    """The artery's side, where a user has said which it is."""
    cut_off: frozenset[Side] = frozenset()
    """The sides on which the picture ends before the axis can be seen to."""
    sure: bool = True
    """False where the baseline is hidden or doubtful, and nothing else has yet borne out where it lies."""
    drawn: bool = True

    def axis_end(self, side: Side) -> float:
        return self.box.y0 if side is Side.ABOVE else self.box.y1


@dataclass(frozen=True)
class Colour:
    box: Box
    """Round the colour box or, where none is drawn, round the flow."""
    flow_share: float
    flow_points: Array = field(compare=False, repr=False)
    """A few points spread over the flow; none in an empty box."""


@dataclass(frozen=True)
class Layout:
    image: Box | None = None
    colour: Colour | None = None
    beam: Beam | None = None
    cursor: Segment | None = None
    gate: Point | None = None
    strip: Strip | None = None

    @property
    def is_doppler(self) -> bool:
        return bool(self.colour or self.strip)
