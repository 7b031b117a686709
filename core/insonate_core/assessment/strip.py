"""The strip and its scales, from what was found, declared and set by a user."""

from collections.abc import Iterable
from dataclasses import replace

from insonate_core.geometry import Box, Image
from insonate_core.labels.model import Corrections
from insonate_core.scans import StripRegion
from insonate_core.screen.layout import Strip
from insonate_core.screen.text.axes import velocity_scale
from insonate_core.screen.text.clock import time_scale
from insonate_core.screen.text.findings import ScreenText
from insonate_core.spectrum.findings import Scale
from insonate_core.terms import Side


def corrected_strip(strip: Strip | None, corrections: Corrections, frame: Box) -> Strip | None:
    baseline, end = (y if y is None else min(max(y, 0), frame.y1) for y in (corrections.baseline, corrections.axis_end))
    if strip is None:
        if baseline is None or end is None:
            return None
        across = abs(baseline - end) / 2
        strip = Strip(frame._replace(y0=baseline - across, y1=baseline + across), baseline)
    if baseline is not None:
        strip = replace(strip, baseline=baseline)
    if end is not None:
        side = Side.ABOVE if end < strip.baseline else Side.BELOW
        box = strip.box._replace(y0=end) if side is Side.ABOVE else strip.box._replace(y1=end)
        strip = replace(strip, box=box, side=side, cut_off=strip.cut_off - {side})
    box = strip.box._replace(y0=min(strip.box.y0, strip.baseline), y1=max(strip.box.y1, strip.baseline))
    return replace(strip, box=box.within(frame))


def scales(
    image: Image,
    strips: Iterable[Strip | None],
    corrections: Corrections,
    declared: StripRegion | None,
    text: ScreenText | None,
) -> tuple[Scale | None, Scale | None]:
    """Velocity and time: the user's, else DICOM's, else the screen's own, read by the first of `strips` that serves."""

    def scale(per_px: float | None, source: str) -> Scale | None:
        return Scale(per_px, source) if per_px else None

    cm_s, seconds = (
        scale(value, "two points set by a user") for value in (corrections.cm_s_per_px, corrections.s_per_px)
    )
    if declared:
        cm_s, seconds = cm_s or scale(declared.cm_s_per_px, "DICOM"), seconds or scale(declared.s_per_px, "DICOM")
    if text:
        for strip in dict.fromkeys(filter(None, strips)):
            cm_s = cm_s or scale(velocity_scale(image, strip, text.axis_words), "the axis numbers")
            seconds = seconds or scale(time_scale(image, strip.box, text.axis_words), "the time marks")
    return cm_s, seconds
