"""From a strip on a frame to its waveforms."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from insonate_core import thresholds
from insonate_core.geometry import Array, Image, point_of
from insonate_core.screen.layout import Strip
from insonate_core.spectrum.beats import find_rhythm, pulsation
from insonate_core.spectrum.envelope import Traced, trace
from insonate_core.spectrum.findings import Spectrum, Waveform
from insonate_core.terms import Clarity, Flow, Side

_LEAST_SEPARATION = 3.2  # below it, noise crosses the envelope's threshold and would pass for diastolic flow


def _steady(traced: Traced) -> bool:
    """Whether the greater flow is unbroken and level, and ends within the strip."""
    half = max(traced.halves.values(), key=lambda half: float(half.envelope.mean()))
    low, high = np.percentile(half.envelope, [8, 92])
    return bool(max(0.7 * high, 0.1 * half.room, 4 * traced.blind) < low and high < 0.9 * half.room)


def _arterial_side(traced: Traced) -> Side:
    """The side that pulses more, or that holds more signal if peaks wrap round, since their tips pulse too."""
    halves = traced.halves
    at_both_edges = np.all([half.envelope > 0.9 * half.room for half in halves.values()], axis=0)
    if at_both_edges.mean() > 0.04:
        return max(Side, key=lambda side: float(np.maximum(halves[side].brightness - traced.background, 0).sum()))
    return max(Side, key=lambda side: pulsation(halves[side].envelope))


class Analysis:
    """One strip, traced once, so that a user's changes to its waveforms cost nothing."""

    def __init__(self, image: Image, strip: Strip, *, paper: bool = False) -> None:
        spacing_px = None
        if paper:
            from insonate_core.spectrum.paper import PEAK_SPACING_PX, paper_trace  # scikit-image is slow to import

            (strip, traced), spacing_px = paper_trace(image, strip), PEAK_SPACING_PX
        else:
            traced = trace(image, strip)
        self._traced, self._found = traced, Spectrum(strip, strip.side or Side.ABOVE)
        if traced is not None:
            self._find(traced, strip, spacing_px)

    def _find(self, traced: Traced, strip: Strip, spacing_px: int | None) -> None:
        side = strip.side or _arterial_side(traced)
        forward, opposite = traced.halves[side], traced.halves[Side.BELOW if side is Side.ABOVE else Side.ABOVE]
        self._found = Spectrum(strip, side, flooded=traced.background > thresholds.FLOODED_BACKGROUND)
        self._velocity: Array = forward.envelope
        self._fine: Array = forward.envelope
        readable = traced.separation >= _LEAST_SEPARATION
        if not (readable and (rhythm := find_rhythm(forward.envelope, opposite.envelope, traced.blind, spacing_px))):
            self._found = replace(self._found, steady=readable and not self._found.flooded and _steady(traced))
            return
        self._velocity, self._fine = rhythm.velocity, rhythm.fine
        waveforms = tuple(
            self._waveform(traced, start.foot, end.foot, end.velocity)
            for start, end in pairwise(rhythm.diastoles)
            if end.foot - start.foot > rhythm.period * 0.4
        )
        no_room = opposite.room < max(traced.blind + 2, thresholds.NO_FLOW_SHARE * rhythm.velocity.max())
        diastoles = [*rhythm.diastoles, *filter(None, [rhythm.unfinished])]
        hidden = bool(no_room) or any(diastole.hidden for diastole in diastoles)
        # A baseline put too low lifts absent flow off it, so a guessed or a distant one needs a wide margin.
        least = max(2 * forward.gap, 0 if strip.sure else thresholds.UNSURE_BASELINE_SHARE * rhythm.velocity.max())
        doubtful = any(0 < diastole.velocity < least for diastole in diastoles)
        doubtful |= len(diastoles) < 2  # flow can come and go, so one diastole cannot vouch for the rest
        flows = tuple(diastole.flow for diastole in diastoles if not (doubtful and diastole.flow is Flow.PRESENT))
        self._found = replace(self._found, waveforms=waveforms, diastoles=flows, reversal_hidden=hidden)

    def spectrum(
        self, added: Sequence[tuple[float, float]] = (), grades: Sequence[tuple[float, Clarity | None]] = ()
    ) -> Spectrum:
        """Removing a waveform leaves its diastole counted: only an overrule can set a finding aside."""
        waveforms = list(self._found.waveforms)
        for left, right in added if (traced := self._traced) else ():
            assert traced
            start, end = np.clip(
                traced.grid.to_cells(((left, 0), (right, 0)))[:, 0], 0, len(self._velocity) - 1
            ).astype(int)
            if end - start > 3:
                waveforms = [beat for beat in waveforms if not left <= beat.peak[0] <= right]
                waveforms.append(self._waveform(traced, start, end, float(self._velocity[end])))
        for x, clarity in grades:
            others = [beat for beat in waveforms if not beat.covers(x)]
            waveforms = others + [replace(beat, clarity=clarity) for beat in waveforms if beat.covers(x) and clarity]
        return replace(self._found, waveforms=tuple(sorted(waveforms, key=lambda beat: beat.peak)))

    def _waveform(self, traced: Traced, start: int, end: int, end_diastolic: float) -> Waveform:
        found, columns, row_px = self._found, np.arange(start, end + 1), float(traced.grid.steps[1])
        half, velocity = traced.halves[found.side], self._velocity[columns]
        x = traced.grid.to_frame(np.column_stack([columns, columns]))[:, 0]
        outline = np.column_stack([x, found.strip.baseline + found.side.sign * velocity * row_px])
        under = np.arange(len(half.brightness))[:, None] + traced.blind < velocity
        brightness = float(half.brightness[:, start : end + 1][under].mean()) if under.any() else 0
        if found.flooded or brightness < thresholds.POOR_BRIGHTNESS:
            clarity = Clarity.POOR
        else:
            clarity = Clarity.GOOD if brightness > thresholds.GOOD_BRIGHTNESS else Clarity.MODERATE
        peak = max(float(self._fine[columns].max()), 1)
        # The strip's edge is known only roughly, so a clipped peak is also known by its flat top near there.
        flat = np.mean(half.envelope[columns] >= peak - max(1, 0.012 * peak))
        return Waveform(
            outline=outline,
            peak=point_of(outline[velocity >= velocity.max() - 0.5].mean(axis=0)),
            systolic_px=peak * row_px,
            end_diastolic_px=end_diastolic * row_px,
            mean_px=float(velocity.mean()) * row_px,
            height=min(1, peak / max(half.room, 1)),
            clarity=clarity,
            clipped=bool(peak >= half.room - 1.5 or (peak > 0.93 * half.room and flat > 0.11)),
        )
