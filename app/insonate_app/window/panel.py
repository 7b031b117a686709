"""The results beside the scan: findings first, then technique, then numbers."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from insonate_app.window import theme, workers
from insonate_app.window.annotator import Annotator
from insonate_app.window.centiles import Centiles
from insonate_app.window.entry import Entry
from insonate_app.window.lane import Lane
from insonate_app.window.measurements import Measurements
from insonate_app.window.rows import Alarm, PlaneRow, VerdictRow, show_text
from insonate_app.window.session import Session
from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.reports import wording
from insonate_core.terms import Criterion, Plane

_DOPPLER_KEYS = "Enter accepts the marked draft, and Shift+Enter all. Delete dismisses it, X rejects it, R draws a box."
_BRAIN_KEYS = (
    "Drag over the timeline, then Q qualified, U unqualified, S unsure, or 1, 2, 3 for a plane. P and F rate the clip."
)


def _column(*widgets: QWidget) -> QWidget:
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(3)
    for widget in widgets:
        layout.addWidget(widget)
    return column


class Panel(QScrollArea):
    pointed = Signal(object)
    overrule_wanted = Signal(object)

    def __init__(self, session: Session, annotator: Annotator) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session, self._annotator, self.lane = session, annotator, Lane(self)
        self._pictured: tuple[Entry, dict[Plane, int]] | None = None
        self.message, self.alarm, self._flow = theme.label(), Alarm(), theme.label(role="muted")
        self._technique, self._keys = theme.label(role="heading"), theme.label(role="advice")
        self.measurements, self.centiles = Measurements(session), Centiles(session)
        self.rows = {criterion: VerdictRow(criterion.capitalize()) for criterion in Criterion}
        for criterion, row in self.rows.items():
            row.setToolTip("Click to overrule")
            row.pointed.connect(lambda on, criterion=criterion: self.pointed.emit(criterion if on else None))
            row.activated.connect(partial(self.overrule_wanted.emit, criterion))
        self.brain_row, self.planes = VerdictRow("Brain"), {plane: PlaneRow(plane.capitalize()) for plane in Plane}
        for plane, plane_row in self.planes.items():
            plane_row.activated.connect(partial(self.go_to, plane))
        self._this_frame = theme.label(role="muted")

        def heading(text: str) -> QWidget:
            return theme.label(text, "heading")

        top = heading("FINDINGS"), self.alarm, self._flow, self._technique
        self._doppler = _column(*top, *self.rows.values(), self.measurements, self.centiles)
        caution = theme.label("This judges the picture only, and says nothing of the anatomy.", "muted")
        planes = heading("STANDARD PLANES"), *self.planes.values(), heading("THIS FRAME"), self._this_frame
        self._brain = _column(heading("VERDICT"), self.brain_row, *planes, caution)
        self.setWidget(page := QWidget())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = QVBoxLayout(page)
        for widget in (self._keys, self.message, self._doppler, self._brain):
            layout.addWidget(widget)
        layout.addStretch()
        session.changed.connect(self.refresh)
        annotator.changed.connect(self.refresh)

    def go_to(self, plane: Plane) -> None:
        if self._pictured and self._session.is_brain and plane in self._pictured[1]:
            self._session.seek(self._pictured[1][plane])

    def refresh(self) -> None:
        if not (entry := self._session.current):
            return
        assessment, frame, blind = entry.assessment, self._session.doppler, self._annotator.blind
        doppler, brain = self._session.is_doppler and not blind, self._session.is_brain and not blind
        message = entry.error or (
            "Assessing…" if not assessment else "The model's answers are hidden." if blind else ""
        )
        show_text(self.message, message or (wording.NO_DOPPLER if doppler and not frame else ""))
        keys = _BRAIN_KEYS if self._session.is_brain else _DOPPLER_KEYS
        show_text(self._keys, f"{keys} Ctrl+Enter finishes the scan." if self._annotator.active and assessment else "")
        self._doppler.setVisible(bool(doppler and frame))
        self._brain.setVisible(brain)
        if assessment and doppler and frame:
            self._show_doppler(assessment, frame)
        elif assessment and brain:
            self._show_brain(entry, assessment)

    def _show_doppler(self, assessment: Assessment, frame: DopplerFrame) -> None:
        if assessment.findings and assessment.frame != self._session.judged_frame:  # it stays up on every frame
            self.alarm.set(assessment.findings, f"At frame {assessment.frame + 1}.")
        else:
            self.alarm.set(frame.findings)
        show_text(self._flow, "" if frame.findings or assessment.findings else wording.flow_note(frame))
        self._technique.setText(f"TECHNIQUE: {wording.technique(frame).upper()}")
        for criterion, row in self.rows.items():
            row.set(frame.criteria[criterion])
        self.measurements.set(frame)
        self.centiles.set(assessment, frame)

    def _show_brain(self, entry: Entry, assessment: Assessment) -> None:
        assert assessment.brain
        brain, number = assessment.brain, self._session.frame
        self.brain_row.set(brain.verdict)
        self._this_frame.setText(f"Quality {brain.scores[number]:.2f}: {brain.plane(number) or 'not a standard plane'}")
        if (wanted := (entry, dict(brain.best))) != self._pictured:
            self._pictured = wanted
            self._show_planes(wanted, {})
            job = partial(workers.plane_pictures, entry.path, list(brain.best.items()))
            self.lane.run(job, partial(self._show_planes, wanted), self._session.said.emit)

    def _show_planes(self, wanted: tuple[Entry, dict[Plane, int]], pictures: dict[Plane, QImage]) -> None:
        if wanted == self._pictured:
            for plane, row in self.planes.items():
                row.set(wanted[1].get(plane), pictures.get(plane))
