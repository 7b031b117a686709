"""One frame's spectrum, from what was found, printed, declared and set by a user."""

from dataclasses import replace
from functools import lru_cache, partial

from insonate_core.geometry import Box, Image
from insonate_core.labels.model import Corrections
from insonate_core.scans import StripRegion
from insonate_core.screen.layout import Strip
from insonate_core.screen.text.axes import read_axis
from insonate_core.screen.text.clock import time_scale
from insonate_core.screen.text.findings import ScreenText, Word
from insonate_core.spectrum.analysis import Analysis
from insonate_core.spectrum.findings import Scale, Spectrum
from insonate_core.terms import Side

_USER = "two points set by a user"


class StripReader:
    """It keeps its last trace and scales, so that most corrections cost nothing."""

    def __init__(self, image: Image, found: Strip | None, declared: StripRegion | None, *, paper: bool) -> None:
        self._image, self._found, self._declared = image, found, declared
        self._analysis = lru_cache(1)(partial(Analysis, image, paper=paper))
        self._axis = lru_cache(3)(partial(read_axis, image))
        self._clock = lru_cache(2)(partial(time_scale, image))

    def spectrum(self, corrections: Corrections, text: ScreenText | None) -> Spectrum | None:
        found, words = self._found, text.axis_words if text else None
        if found and not found.sure and words and (axis := self._axis(found, words)):
            drawn_there = found.drawn and abs(axis.zero - found.baseline) < 1.5
            found = replace(found, baseline=found.baseline if drawn_there else axis.zero, sure=True)
        if (strip := _corrected(found, corrections, Box.of(self._image))) is None:
            return None
        spectrum = self._analysis(strip).spectrum(corrections.added_waveforms, corrections.grades)
        cm_s, seconds = self._scales(corrections, [self._found or strip, strip], words, spectrum.beat_px)
        flow = corrections.flow.value if corrections.flow else None
        return replace(spectrum, cm_s=cm_s, seconds=seconds, averaged=corrections.averaged, flow_overruled=flow)

    def _scales(
        self, corrections: Corrections, strips: list[Strip], words: tuple[Word, ...] | None, beat_px: float | None
    ) -> tuple[Scale | None, Scale | None]:
        """Velocity and time: the user's, else DICOM's, else the screen's own."""
        cm_s, seconds = _scale(corrections.cm_s_per_px, _USER), _scale(corrections.s_per_px, _USER)
        if declared := self._declared:
            cm_s, seconds = cm_s or _scale(declared.cm_s_per_px, "DICOM"), seconds or _scale(declared.s_per_px, "DICOM")
        for strip in () if words is None else strips:
            if not cm_s and (axis := self._axis(strip, words)):
                cm_s = _scale(axis.cm_s_per_px, "the axis numbers")
            seconds = seconds or _scale(self._clock(strip.box, words, beat_px), "the time marks")
        return cm_s, seconds


def _scale(per_px: float | None, source: str) -> Scale | None:
    return Scale(per_px, source) if per_px else None


def _corrected(strip: Strip | None, corrections: Corrections, frame: Box) -> Strip | None:
    baseline, end = (y if y is None else min(max(y, 0), frame.y1) for y in (corrections.baseline, corrections.axis_end))
    if strip is None:
        if baseline is None or end is None:
            return None
        across = abs(baseline - end) / 2
        strip = Strip(frame._replace(y0=baseline - across, y1=baseline + across), baseline)
    if baseline is not None:
        strip = replace(strip, baseline=baseline, sure=True)
    if end is not None:
        side = Side.ABOVE if end < strip.baseline else Side.BELOW
        box = strip.box._replace(y0=end) if side is Side.ABOVE else strip.box._replace(y1=end)
        strip = replace(strip, box=box, side=side, cut_off=strip.cut_off - {side})
    box = strip.box._replace(y0=min(strip.box.y0, strip.baseline), y1=max(strip.box.y1, strip.baseline))
    return replace(strip, box=box.within(frame))
