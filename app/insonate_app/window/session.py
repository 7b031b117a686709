"""What is open, what is on view, and every change to it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from insonate_app.window import workers
from insonate_app.window.assessor import Assessor
from insonate_app.window.entry import Entry
from insonate_app.window.lane import Lane
from insonate_app.window.saver import Saver
from insonate_core.assessment.results import DopplerFrame
from insonate_core.geometry import Box
from insonate_core.labels.model import Corrections, Labels
from insonate_core.models import Models
from insonate_core.scans import scan_files
from insonate_core.screen.text.findings import ScreenText


class _Edit(QUndoCommand):
    """Labels are immutable, so an edit is the labels before and after. The moves of one drag merge."""

    def __init__(self, session: Session, entry: Entry, after: Labels, text: str, gesture: object) -> None:
        super().__init__(text)
        self._apply, self._gesture = partial(session.apply, entry, frame=session.frame), gesture
        self._before, self._after = entry.labels, after

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._gesture is not self._gesture:
            return False
        self._after = other._after
        return True

    def redo(self) -> None:
        self._apply(self._after)

    def undo(self) -> None:
        self._apply(self._before)


def _age(labels: Labels) -> tuple[object, ...]:
    return labels.gestation_days, labels.chart


class Session(QObject):
    listed = Signal()
    """The set of entries has changed."""
    entry_changed = Signal(object)
    selected = Signal()
    frame_shown = Signal()
    changed = Signal()
    """Something about the scan on view has changed."""
    said = Signal(str)
    held = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self.current: Entry | None = None
        self.up_next: Entry | None = None
        self.frame = 0
        self.shown: workers.Decoded | None = None
        self.doppler: DopplerFrame | None = None
        self.judged_frame: int | None = None
        self.history, self.saver, self.assessor = QUndoGroup(self), Saver(self), Assessor(self, self._waiting)
        self._follows_best, self._to_open, self._ages = True, list[Path](), dict[str, Labels]()
        self._decoder, self._judge = workers.Decoder(), workers.Judge()
        self._listing, self._decoding, self._judging, self._asking, self._reading = (
            Lane(self, yielding=True) for _ in range(5)
        )
        self._text: tuple[int, ScreenText] | None = None
        """What was last read on the scan on view, and on which frame."""
        self.assessor.opened.connect(self._opened)
        self.assessor.finished.connect(self._assessed)
        self.assessor.progressed.connect(self._touched)
        self.saver.saved.connect(self._touched)

    @property
    def models(self) -> Models:
        return self.assessor.models

    @property
    def corrections(self) -> Corrections:
        return self.current.labels.on(self.frame) if self.current else Corrections()

    @property
    def is_doppler(self) -> bool:
        return bool(self.current and self.current.assessment and not self.current.assessment.brain)

    @property
    def is_brain(self) -> bool:
        return bool(self.current and self.current.assessment and self.current.assessment.brain)

    def open(self, paths: Iterable[Path]) -> None:
        self._to_open += [path.absolute() for path in paths]
        if asked := list(self._to_open):

            def listed() -> list[Path]:
                return list(takewhile(lambda _: not self._listing.closing, scan_files(asked)))

            self._listing.run(listed, partial(self._add, asked), self.said.emit)

    def _add(self, asked: list[Path], paths: list[Path]) -> None:
        self._to_open = [path for path in self._to_open if path not in asked]
        if not paths:
            self.said.emit("There are no scans in that folder.")
            return
        known = {entry.path: entry for entry in self.entries}
        for path in paths:
            if (entry := known.get(path) or known.setdefault(path, Entry(path))).error:
                entry.stale, entry.error = True, None  # it may have been mended since
        self.entries = list(known.values())
        self.listed.emit()
        self.select(known[paths[0]])
        self.assessor.advance()

    def _waiting(self) -> Iterator[Entry]:
        yield from filter(None, (self.current, self.up_next))
        yield from self.entries

    def select(self, entry: Entry) -> None:
        if entry is self.current and self.shown:
            return
        self._leave()
        assessment = entry.assessment
        self.current, self.shown, self._follows_best, self._text = entry, None, True, None
        self.frame = assessment.frame if assessment else 0
        self.doppler, self.judged_frame = (assessment.doppler, self.frame) if assessment else (None, None)
        if entry.history is None:
            entry.history = QUndoStack(self.history)
        self.history.setActiveStack(entry.history)
        self.selected.emit()
        self._decode()
        self.assessor.advance(entry)
        self.changed.emit()

    def seek(self, frame: int) -> None:
        if self.current and (frame := min(max(frame, 0), self.current.frames - 1)) != self.frame:
            self.frame, self._follows_best = frame, False
            self._decode()
            self.changed.emit()

    def hold(self) -> None:
        """Stays on this frame, since the user is about to say something of it."""
        self._follows_best = False
        self.held.emit()

    def _decode(self) -> None:
        if entry := self.current:
            job = partial(self._decoder.decode, entry.path, self.frame, first_time=entry.file is None)
            self._decoding.run(job, partial(self._decoded, entry), partial(self._failed, entry))

    def _decoded(self, entry: Entry, decoded: workers.Decoded) -> None:
        if decoded.opened:
            self._opened(entry, decoded.opened)
        if entry is self.current:
            self.shown = decoded
            self.frame_shown.emit()
            self._rejudge()
            self.changed.emit()

    def _opened(self, entry: Entry, opened: workers.Opened) -> None:
        if entry.file is None:
            entry.file, entry.times_s, entry.details = opened.file, opened.times_s, opened.details
            entry.labels = entry.saved = opened.file.labels
            entry.thumbnail = opened.thumbnail
            if (dated := self._ages.get(entry.details.study_uid)) and entry.labels.gestation_days is None:
                self._share_age(entry, dated)
            self._touched(entry)

    def _failed(self, entry: Entry, sentence: str) -> None:
        entry.error = sentence
        self._touched(entry)

    def _assessed(self, entry: Entry) -> None:
        if (assessment := entry.assessment) and entry is self.current:
            self.doppler, self.judged_frame = assessment.doppler, assessment.frame
            if self._follows_best and self.frame != assessment.frame:
                self.frame = assessment.frame
                self._decode()
            self._rejudge()
        if assessment and assessment.labels != entry.labels:  # it was edited meanwhile
            self._refresh(entry)
        self._touched(entry)

    def _touched(self, entry: Entry) -> None:
        self.entry_changed.emit(entry)
        if entry is self.current:
            self.changed.emit()

    def _text_of(self, entry: Entry, number: int) -> ScreenText | None:
        assessment = entry.assessment
        if assessment and assessment.frame == number and assessment.doppler and assessment.doppler.text:
            return assessment.doppler.text
        return self._text[1] if self._text and self._text[0] == number else None

    def _rejudge(self) -> None:
        if (entry := self.current) and (shown := self.shown) and self.is_doppler:
            job = partial(self._judge.judge, shown, entry.labels, self._text_of(entry, shown.number), self.models)
            self._judging.run(job, partial(self._judged, entry, shown), self.said.emit)

    def _judged(self, entry: Entry, shown: workers.Decoded, doppler: DopplerFrame | None) -> None:
        if not (assessment := entry.assessment) or assessment.brain:
            return
        best, unread = shown.number == assessment.frame, doppler is not None and doppler.text is None
        if unread and best and assessment.doppler and assessment.doppler.text:
            return  # the text came meanwhile, and a judgement with it is on its way
        if best:
            entry.assessment = replace(assessment, doppler=doppler)
        if entry is self.current:
            self.doppler, self.judged_frame = doppler, shown.number
            if doppler and unread and shown.number == self.frame and not (best and entry.stale):
                job = partial(workers.read_text, shown, doppler)
                self._reading.run(job, partial(self._was_read, entry, shown.number), self.said.emit)
        self._touched(entry)

    def _was_read(self, entry: Entry, number: int, text: ScreenText) -> None:
        if entry is self.current and number == self.frame:
            self._text = number, text
            self._rejudge()

    def propose_angle(self, box: Box, done: Callable[[float | None], None]) -> None:
        if self.shown:
            self._asking.run(partial(workers.propose_angle, self.shown, box, self.models), done, self.said.emit)

    def edit(self, labels: Labels, text: str, gesture: object = None) -> None:
        """`gesture` is any object that is the same throughout one drag."""
        if (entry := self.current) and entry.file and entry.history is not None and labels != entry.labels:
            self.hold()
            entry.history.push(_Edit(self, entry, labels, text, gesture))

    def correct(self, text: str, gesture: object = None, **changes: Any) -> None:
        if self.current:
            self.edit(self.current.labels.corrected(self.frame, **changes), text, gesture)

    def average(self, x: float, counts: bool) -> None:
        """Puts the waveform at `x` into the averages, or takes it out."""
        others = (pair for pair in self.corrections.averaged if pair[0] != x)
        self.correct("Choose beats", averaged=(*others, (x, counts)))

    def apply(self, entry: Entry, labels: Labels, frame: int) -> None:
        """Only for `_Edit`. It goes to the frame that changed, so that no undo happens out of sight."""
        moves = entry.labels.frames != labels.frames
        before, entry.labels = _age(entry.labels), labels
        self.saver.save(entry)
        if (study := entry.details.study_uid) and before != _age(labels):
            self._ages[study] = labels
            for other in self.entries:
                if other.details.study_uid == study and _age(other.labels) == before:
                    self._share_age(other, labels)
        if moves:
            self.seek(frame)
        self._refresh(entry)
        self._touched(entry)

    def _share_age(self, entry: Entry, dated: Labels) -> None:
        """An age is typed once for an examination. A scan that was given another keeps its own."""
        if _age(entry.labels) != _age(dated):
            entry.labels = replace(entry.labels, gestation_days=dated.gestation_days, chart=dated.chart)
            self.saver.save(entry)
            self._refresh(entry)

    def _refresh(self, entry: Entry) -> None:
        """Brings an entry's assessment into line with its labels, as cheaply as will do."""
        if not (assessment := entry.assessment):
            return
        before, labels = assessment.labels, entry.labels
        entry.assessment = assessment = replace(assessment, labels=labels)
        if assessment.brain and before.exam == labels.exam:
            from insonate_core.criteria.brain import judge_brain  # loaded already, with the model

            entry.assessment = replace(assessment, brain=judge_brain(assessment.brain.scored, labels))
        elif before.exam != labels.exam or entry is not self.current:
            entry.stale = True
            self.assessor.advance(entry)
        else:
            self._rejudge()

    def _leave(self) -> None:
        """A correction may have changed which of a clip's frames is best, or a quick user outrun the judging."""
        entry = self.current
        if entry and self.is_doppler and entry.history is not None and not entry.history.isClean():
            entry.history.setClean()
            entry.stale = True

    def use(self, models: Models) -> None:
        self.assessor.models = models
        for entry in self.entries:
            entry.stale = True
        self.assessor.restart()

    def settle(self, *, keep_mine: bool) -> None:
        if (entry := self.current) and entry.file:
            self.saver.wait()
            entry.file.settle(keep_mine=keep_mine)
            if not keep_mine and entry.history is not None:
                entry.history.clear()
                entry.labels = entry.saved = entry.file.labels
                self._refresh(entry)
            self._touched(entry)

    def unsaved(self) -> list[Entry]:
        """Tries once more to save everything, and returns what still is not."""
        for entry in self.entries:
            if entry.labels is not entry.saved:
                self.saver.save(entry)
        self.saver.wait()
        return [entry for entry in self.entries if entry.labels != entry.saved]

    def close(self) -> None:
        """Once its lanes have been closed."""
        self._decoder.close()
