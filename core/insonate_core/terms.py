"""The words that findings, labels and simulated truth share."""

from enum import IntEnum, StrEnum, auto


class Under(IntEnum):
    """What lies under a point of the colour image. The first four are the gate model's classes."""

    NOTHING = 0
    FREE_ARTERY = 1
    FREE_VEIN = 2
    OTHER_FLOW = 3
    UNLABELLED = 4
    NOT_ARTERY = 5
    """Rejected by a user: any class but `FREE_ARTERY`."""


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


class Plane(StrEnum):
    TRANSTHALAMIC = auto()
    TRANSVENTRICULAR = auto()
    TRANSCEREBELLAR = auto()


class Quality(IntEnum):
    """A brain frame's label."""

    UNSURE = -1
    UNQUALIFIED = 0
    QUALIFIED = 1


class Exam(StrEnum):
    DOPPLER = auto()
    BRAIN = auto()


class Vessel(StrEnum):
    UMBILICAL = auto()
    UTERINE = auto()
    CEREBRAL = auto()
    DUCTUS = auto()
    OTHER = auto()


class Measure(StrEnum):
    PI = auto()
    RI = auto()
    SD = auto()
    PSV = auto()
    EDV = auto()
    TAMAX = auto()
    HEART_RATE = auto()


class Chart(StrEnum):
    INTERGROWTH = auto()
    FMF = auto()


class Criterion(StrEnum):
    SITE = auto()
    ANGLE = auto()
    CLARITY = auto()
    SWEEP = auto()
    RANGE = auto()


class Outcome(StrEnum):
    PASS = auto()
    FAIL = auto()
    UNKNOWN = auto()
