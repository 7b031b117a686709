"""Assessing the whole worklist in the background, the scan on view first."""

import time
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from insonate_app.window import workers
from insonate_app.window.entry import Entry
from insonate_app.window.lane import Lane, Stopped
from insonate_core.assessment.results import Assessment
from insonate_core.models import Models

_REDRAW_S = 0.2


class Assessor(QObject):
    opened = Signal(object, object)
    progressed = Signal(object)
    finished = Signal(object)

    def __init__(self, parent: QObject, waiting: Callable[[], Iterable[Entry]]) -> None:
        super().__init__(parent)
        self.lane, self._waiting, self.models = Lane(self, yielding=True), waiting, Models()
        self.working_on: Entry | None = None
        self._ticket = 0

    def advance(self, urgent: Entry | None = None) -> None:
        """Starts on the next scan if idle. An `urgent` one that is stale makes any other give way."""
        if self.working_on and not (urgent and urgent.stale and urgent is not self.working_on):
            return
        self._ticket += 1
        self.working_on = entry = next((entry for entry in self._waiting() if entry.stale), None)
        if entry:
            ticket, labels = self._ticket, entry.labels if entry.file else None
            opened = partial(self.opened.emit, entry)
            progress = self._reporter(entry, ticket)

            def early(assessment: Assessment) -> None:
                self.lane.post(partial(self._early, entry, ticket, assessment))

            job = partial(workers.assess_file, entry.path, labels, self.models, opened, progress, early)
            self.lane.run(job, partial(self._done, entry, ticket), partial(self._done, entry, ticket))

    def restart(self) -> None:
        self.working_on = None
        self.advance()

    def _reporter(self, entry: Entry, ticket: int) -> Callable[[int, float], None]:
        pending: dict[int, float] = {}
        told_at = time.monotonic()

        def progress(number: int, quality: float) -> None:
            nonlocal pending, told_at
            if ticket != self._ticket or self.lane.closing:
                raise Stopped
            pending[number] = quality
            if time.monotonic() - told_at > _REDRAW_S:
                self.lane.post(partial(self._progressed, entry, pending))
                pending, told_at = {}, time.monotonic()

        return progress

    def _progressed(self, entry: Entry, qualities: dict[int, float]) -> None:
        if entry is self.working_on and max(qualities) < entry.frames:
            if entry.timeline is None:
                entry.timeline = np.full(entry.frames, np.nan)
            entry.timeline[list(qualities)] = list(qualities.values())
            self.progressed.emit(entry)

    def _early(self, entry: Entry, ticket: int, assessment: Assessment) -> None:
        """The overlays show while the text is read, unless an earlier whole answer is there to show instead."""
        if ticket == self._ticket and not (entry.assessment and entry.assessment.doppler):
            entry.assessment, entry.error = assessment, None
            self.finished.emit(entry)

    def _done(self, entry: Entry, ticket: int, answer: tuple[Assessment, QImage] | str) -> None:
        if ticket != self._ticket:
            return
        entry.stale, entry.timeline, self.working_on = False, None, None
        if isinstance(answer, str):
            entry.error, entry.assessment = answer, None
        else:
            entry.error, (entry.assessment, entry.thumbnail) = None, answer
        self.finished.emit(entry)
        self.advance()
