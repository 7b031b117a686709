"""A scan with its evidence drawn on, as a picture or a clip."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from insonate_app.drawing import colours
from insonate_app.drawing.evidence import draw_evidence
from insonate_app.drawing.page import Inks, Page
from insonate_app.drawing.pictures import as_array, as_qimage
from insonate_app.drawing.sketch import Sketch
from insonate_core.assessment.doppler import Observation
from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.errors import InsonateError
from insonate_core.geometry import Box, Image
from insonate_core.models import Models
from insonate_core.reports import wording
from insonate_core.scans import Scan
from insonate_core.scans.writing import write_clip
from insonate_core.screen.privacy import Mask
from insonate_core.terms import Outcome

_WIDTH, _TIMELINE_PX = 1280, 70
_INKS = Inks(
    colours.TEXT,
    colours.MUTED,
    "#2e353e",
    colours.ACCENT,
    dict(zip(Outcome, (colours.GREEN, colours.RED, colours.AMBER), strict=True)),
)


def mask_of(scan: Scan, *frames: int) -> Mask:
    if not (mask := Mask.of(*map(scan.frame, dict.fromkeys(frames)))).kept:
        raise InsonateError("No ultrasound image was found on the scan, so it cannot be shown without its names.")
    return mask


def annotated(image: Image, mask: Mask, frame: DopplerFrame | None, foot_px: int = 0) -> QImage:
    """Cropped to the mask, with room at the sides for the labels."""
    kept = mask.bounds or Box.of(image)
    box = Box.around(kept.centre, max(kept.width, kept.height * 1.35), kept.height).grown(kept.height * 0.03)
    scale = _WIDTH / box.width
    picture = QImage(_WIDTH, round(box.height * scale) + foot_px, QImage.Format.Format_RGB32)
    picture.fill(0)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(scale, scale)
        painter.translate(-box.x0, -box.y0)
        painter.drawImage(QPointF(-0.5, -0.5), as_qimage(mask.apply(image)))
        draw_evidence(Sketch(painter, 19), frame, len(image))
    return picture


def _captioned(
    picture: QImage, foot_px: int, assessment: Assessment, frame: DopplerFrame | None, number: int
) -> QImage:
    with QPainter(picture) as painter:
        page, top = Page(painter, _WIDTH, _INKS), picture.height() - foot_px
        if assessment.findings:
            page.fill(alarm := QRectF(0, top, _WIDTH, 34), "#b3202a")
            page.put(
                "   ".join(f"! {f.headline}" for f in assessment.findings), alarm.adjusted(14, 0, 0, 0), 21, bold=True
            )
        for index, (criterion, verdict) in enumerate(frame.criteria.items() if frame else ()):
            area, colour = QRectF(14 + index * 252, top + 40, 250, 30), _INKS.outcomes[verdict.outcome]
            page.put(f"{wording.MARKS[verdict.outcome]} {criterion.capitalize()}: {verdict.value}", area, 18, colour)
        if brain := assessment.brain:
            words = f"Brain: {brain.verdict.value}. This frame: {brain.plane(number) or 'not a standard plane'}."
            page.put(words, QRectF(14, top + 40, _WIDTH, 30), 20, _INKS.outcomes[brain.verdict.outcome])
    return picture


def slide(scan: Scan, assessment: Assessment) -> bytes:
    number, frame = assessment.frame, assessment.doppler
    picture = _captioned(annotated(scan.frame(number), mask_of(scan, number), frame, 80), 80, assessment, frame, number)
    picture.save(content := QBuffer(), "PNG")  # type: ignore[call-overload]
    return bytes(content.data().data())


def draw_timeline(page: Page, area: QRectF, assessment: Assessment, number: int) -> None:
    scores = assessment.brain.scores if assessment.brain else np.array(assessment.timeline or [0])
    step = area.width() / len(scores)
    page.fill(area, page.inks.faint)
    for first, last in assessment.brain.runs if assessment.brain else ():
        page.fill(
            QRectF(area.x() + first * step, area.bottom() - 5, (last - first + 1) * step, 5),
            page.inks.outcomes[Outcome.PASS],
        )
    shown = range(0, len(scores), len(scores) // 1000 + 1)
    page.line(
        [(area.x() + (n + 0.5) * step, area.bottom() - 3 - scores[n] * (area.height() - 6)) for n in shown],
        page.inks.accent,
        2,
    )
    page.line([(area.x() + (number + 0.5) * step, y) for y in (area.top(), area.bottom())], page.inks.text, 2)


def save_clip(path: Path, scan: Scan, assessment: Assessment, models: Models, going: Callable[[], None]) -> None:
    """The text is read on the best frame only. It names the vessel throughout, and gives no numbers here."""
    mask = mask_of(scan, assessment.frame, *map(int, np.linspace(0, len(scan) - 1, 5)))
    text, foot_px = assessment.doppler.text if assessment.doppler else None, 80 + _TIMELINE_PX

    def frames() -> Iterator[tuple[float, Image]]:
        for number, time_s in enumerate(scan.times_s):
            going()
            observation = Observation.of(scan, number, models) if assessment.doppler else None
            frame = observation.judge(assessment.labels, number, text) if observation else None
            picture = annotated(observation.image if observation else scan.frame(number), mask, frame, foot_px)
            with QPainter(_captioned(picture, foot_px, assessment, frame, number)) as painter:
                area = QRectF(14, picture.height() - _TIMELINE_PX, _WIDTH - 28, _TIMELINE_PX - 12)
                draw_timeline(Page(painter, _WIDTH, _INKS), area, assessment, number)
            yield float(time_s), as_array(picture)

    write_clip(path, frames())
