"""The part of a frame that the gate network sees."""

from insonate_core.geometry import Box

MARGIN = 1.25
"""The surroundings tell a free loop from an insertion."""


def crop_round(colour: Box, margin: float = MARGIN) -> Box:
    """A square, since stretching the picture would bend its angles."""
    side = round(max(colour.width, colour.height, 16) * margin)
    x0, y0, _, _ = Box.around(colour.centre, side).rounded()
    return Box(x0, y0, x0 + side, y0 + side)
