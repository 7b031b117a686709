"""The words that findings and simulated truth share."""

from enum import IntEnum, StrEnum, auto


class Under(IntEnum):
    """What lies under a point of the colour image. The first four are the gate model's classes."""

    NOTHING = 0
    FREE_ARTERY = 1
    FREE_VEIN = 2
    OTHER_FLOW = 3
    UNLABELLED = 4


class Side(StrEnum):
    ABOVE = auto()
    BELOW = auto()

    @property
    def sign(self) -> int:
        """The way that y runs from the baseline towards the peaks."""
        return -1 if self is Side.ABOVE else 1


class Flow(StrEnum):
    """End-diastolic flow, from the least to the most alarming."""

    PRESENT = auto()
    ABSENT = auto()
    REVERSED = auto()


class Clarity(StrEnum):
    GOOD = auto()
    MODERATE = auto()
    POOR = auto()
