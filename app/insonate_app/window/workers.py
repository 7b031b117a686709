"""The slow work, as jobs for lanes. Each class is used by one thread, which is also where its imports happen."""

import gc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from insonate_app.drawing.pictures import as_qimage
from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.geometry import Array, Box, Image
from insonate_core.labels.model import Labels
from insonate_core.labels.store import LabelFile
from insonate_core.models import Models
from insonate_core.scans import Scan, open_scan
from insonate_core.scans.scan import Details
from insonate_core.screen.text.findings import ScreenText
from insonate_core.terms import Plane

if TYPE_CHECKING:
    from insonate_core.assessment.doppler import Observation

_THUMBNAIL_PX = 96
_PLANE_THUMBNAIL_PX = 200


@dataclass(frozen=True)
class Opened:
    file: LabelFile
    times_s: Array
    details: Details
    thumbnail: QImage

    @classmethod
    def of(cls, scan: Scan, image: Image) -> Opened:
        file = LabelFile(scan.path, (image.shape[1], image.shape[0]))
        return cls(file, scan.times_s, scan.details, as_qimage(image, _THUMBNAIL_PX))


@dataclass(frozen=True)
class Decoded:
    scan: Scan
    number: int
    image: Image
    picture: QImage
    opened: Opened | None


class Decoder:
    """Keeps the scan on view open."""

    def __init__(self) -> None:
        self._scan: Scan | None = None

    def decode(self, path: Path, number: int, *, first_time: bool) -> Decoded:
        if self._scan is None or self._scan.path != path:
            self.close()
            self._scan = open_scan(path)
        image = self._scan.frame(number := min(number, len(self._scan) - 1))
        return Decoded(
            self._scan, number, image, as_qimage(image), Opened.of(self._scan, image) if first_time else None
        )

    def close(self) -> None:
        if self._scan is not None:
            self._scan.close()
        self._scan = None


class Judge:
    """Keeps what the networks saw in the frame on view, so that dragging is quick."""

    def __init__(self) -> None:
        self._seen: tuple[Decoded, Models, Observation] | None = None

    def observe(self, frame: Decoded, models: Models) -> Observation:
        from insonate_core.assessment.doppler import Observation

        if not (self._seen and self._seen[0] is frame and self._seen[1] == models):
            observation = Observation(frame.image, models, frame.scan.strip_region, m_mode=frame.scan.m_mode)
            self._seen = frame, models, observation
        return self._seen[2]

    def judge(self, frame: Decoded, labels: Labels, text: ScreenText | None, models: Models) -> DopplerFrame | None:
        return self.observe(frame, models).judge(labels, frame.number, text)


def read_text(frame: Decoded, doppler: DopplerFrame) -> ScreenText:
    from insonate_core.screen.text.ocr import read_text

    return read_text(frame.image, doppler.spectrum.strip if doppler.spectrum else None)


def assess_file(
    path: Path,
    labels: Labels | None,
    models: Models,
    opened: Callable[[Opened], None],
    progress: Callable[[int, float], None],
    early: Callable[[Assessment], None],
) -> tuple[Assessment, QImage]:
    from insonate_core import assess

    with open_scan(path) as scan:
        first = None
        if labels is None:
            opened(first := Opened.of(scan, scan.frame(0)))
            labels = first.file.labels
        assessment = assess(scan, labels=labels, models=models, progress=progress, early=early)
        if first and not assessment.frame:
            return assessment, first.thumbnail
        return assessment, as_qimage(scan.frame(assessment.frame), _THUMBNAIL_PX)


def propose_angle(frame: Decoded, box: Box, models: Models) -> float | None:
    from insonate_core.assessment.doppler import Observation

    return Observation(frame.image, models).vessel_deg_in(box)


def plane_pictures(path: Path, frames: Iterable[tuple[Plane, int]]) -> dict[Plane, QImage]:
    with open_scan(path) as scan:
        return {plane: as_qimage(scan.frame(number), _PLANE_THUMBNAIL_PX) for plane, number in frames}


def load() -> str:
    """Imports the assessment, and names the device that it runs on."""
    from insonate_core import assess  # noqa: F401
    from insonate_core.learning.weights import device_name

    gc.freeze()  # or each full collection would hold the window while it looked through torch's objects
    return device_name()
