"""Following suggestions from frame to frame, so that they do not flicker."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from insonate_core.gates.findings import Suggestion
from insonate_core.geometry import Beam, Box, Point, insonation_deg, turn_deg
from insonate_core.thresholds import MOST_SUGGESTIONS

_SMOOTHING_S, _MEMORY_S = 0.3, 0.35
_APPEARS, _VANISHES = 0.55, 0.15
_TAKES_OVER = 1.6
"""How much better another suggestion must be to become the best."""


@dataclass(eq=False)
class _Track:
    smoothed: Suggestion
    presence: float = 0.0
    shown: bool = False


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._best: _Track | None = None

    def update(
        self, found: Sequence[Suggestion], elapsed_s: float, beam: Beam | None, arterial: Callable[[Point], float]
    ) -> tuple[Suggestion, ...]:
        """The suggestions to show, the best first. `arterial` is from 0, for a steady vein, to 1."""
        pull, fade = (min(0.5, 1 - math.exp(-elapsed_s / span)) for span in (_SMOOTHING_S, _MEMORY_S))
        unmatched = list(found)
        for track in sorted(self._tracks, key=lambda track: -track.presence):
            old = track.smoothed
            near = [new for new in unmatched if math.dist(new.box.centre, old.box.centre) < old.box.width * 0.8]
            if new := min(near, key=lambda new: math.dist(new.box.centre, old.box.centre), default=None):
                unmatched.remove(new)
                box = Box(*map(float, old.box + np.subtract(new.box, old.box) * pull))
                angle = (old.vessel_deg + turn_deg(old.vessel_deg, new.vessel_deg) * pull) % 180
                track.smoothed = replace(
                    new, box=box, vessel_deg=angle, score=old.score + (new.score - old.score) * pull
                )
            track.presence += ((new is not None) - track.presence) * fade
            track.shown = track.presence > (_VANISHES if track.shown else _APPEARS)
            place = track.smoothed.box.centre
            track.smoothed = replace(
                track.smoothed, insonation_deg=insonation_deg(beam, place, track.smoothed.vessel_deg)
            )
        self._tracks = [track for track in self._tracks if track.shown or track.presence > fade / 4]
        self._tracks += [_Track(new, fade) for new in unmatched]

        def merit(track: _Track) -> float:
            beats = arterial(track.smoothed.box.centre)
            # The best keeps its place unless its flow is plainly steady: arteries do not all beat alike in colour.
            return track.smoothed.merit * (_TAKES_OVER * (beats > 0) if track is self._best else track.presence * beats)

        ranked = sorted((track for track in self._tracks if track.shown and merit(track) > 0), key=merit, reverse=True)
        self._best = ranked[0] if ranked else None
        return tuple(track.smoothed for track in ranked[:MOST_SUGGESTIONS])
