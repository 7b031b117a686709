"""One scan in the worklist."""

from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtGui import QImage, QUndoStack

from insonate_core.assessment.results import Assessment
from insonate_core.geometry import Array
from insonate_core.labels.model import Labels
from insonate_core.labels.store import LabelFile
from insonate_core.scans.scan import Details


@dataclass(eq=False)
class Entry:
    path: Path
    file: LabelFile | None = None
    """None until the scan has been opened."""
    labels: Labels = field(default_factory=Labels)
    saved: Labels = field(default_factory=Labels)
    details: Details = field(default_factory=Details)
    times_s: Array | None = None
    timeline: Array | None = None
    """Quality so far, while a clip is being assessed; NaN for frames still to come."""
    assessment: Assessment | None = None
    stale: bool = True
    """Whether it is waiting to be assessed, or assessed again."""
    error: str | None = None
    thumbnail: QImage | None = None
    history: QUndoStack | None = None

    @property
    def frames(self) -> int:
        return 1 if self.times_s is None else len(self.times_s)

    @property
    def has_findings(self) -> bool:
        return bool(self.assessment and self.assessment.findings)

    @property
    def needs_a_look(self) -> bool:
        return not self.labels.done and bool(self.error or (self.assessment and self.assessment.needs_a_look))

    @property
    def progress(self) -> str:
        return "done" if self.labels.done else "untouched" if self.labels == Labels() else "in progress"
