"""What the brain model says of a clip."""

from dataclasses import dataclass

from insonate_core.geometry import Array


@dataclass(frozen=True, eq=False)
class Scored:
    """A row for each frame, with values from 0 to 1."""

    scores: Array
    heads: Array
    planes: Array
    """A column for each `Plane`."""
    ratings: Array
    """The video agent's, for the window of frames that this one was judged in."""
