"""What a screen's text says. Names and other free text are not kept."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from insonate_core.geometry import Box
from insonate_core.terms import Measure, Vessel


@dataclass(frozen=True)
class Word:
    text: str
    box: Box


@dataclass(frozen=True)
class ScreenText:
    vessels: frozenset[Vessel] = frozenset()
    """Those that the screen names as measured. With more than one, it does not say which this trace is."""
    insertion: bool = False
    """The screen is labelled as one of the cord's ends."""
    results: Mapping[Measure, float] = field(default_factory=dict)
    wall_filter_hz: float | None = None
    gestation_days: int | None = None
    axis_words: tuple[Word, ...] = field(default=(), repr=False)
    """Short numbers and units, wherever they stand."""

    @property
    def vessel(self) -> Vessel | None:
        return next(iter(self.vessels)) if len(self.vessels) == 1 else None
