"""Annotating: the drafts on offer, what is selected, and the edits that keys and clicks make."""

import math
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from insonate_app.window.session import Session
from insonate_core.gates.findings import Suggestion
from insonate_core.geometry import Box, Point, Segment, axis_deg
from insonate_core.labels.model import Origin, Site
from insonate_core.terms import Clarity, Plane, Quality


class Annotator(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.active = self.blind = False
        self.site: int | None = None
        """The selected site's place in the frame's corrections."""
        self.waveform_x: float | None = None
        self.span: tuple[int, int] | None = None
        """The frames selected on the timeline."""
        self._draft_at: Point | None = None
        session.selected.connect(self.clear)
        session.frame_shown.connect(self._forget_shapes)

    def set_mode(self, *, active: bool | None = None, blind: bool | None = None) -> None:
        self.active, self.blind = self.active if active is None else active, self.blind if blind is None else blind
        self.clear()

    def _forget_shapes(self) -> None:
        self.site = self.waveform_x = self._draft_at = None

    def clear(self) -> None:
        self._forget_shapes()
        self.select_span(None)

    def select_span(self, span: tuple[int, int] | None) -> None:
        self.span = span
        self.changed.emit()

    @property
    def sites(self) -> tuple[Site, ...]:
        return self._session.corrections.sites

    @property
    def drafts(self) -> list[Suggestion]:
        """Checked against the labels here too, since keys may come faster than the model answers."""
        session = self._session
        if self.blind or not session.doppler or session.judged_frame != session.frame:
            return []
        own = (s for s in session.doppler.suggestions if not s.labelled)
        return [draft for draft in own if not any(site.covers(draft.box.centre) for site in self.sites)]

    @property
    def draft(self) -> Suggestion | None:
        """The one that the keys act on."""
        return next(
            (draft for draft in self.drafts if draft.box.centre == self._draft_at), next(iter(self.drafts), None)
        )

    @property
    def selected(self) -> Site | None:
        return self.sites[self.site] if self.site is not None and self.site < len(self.sites) else None

    def pick(self, point: Point) -> None:
        self._forget_shapes()
        shapes: list[Site | Suggestion] = [*self.sites, *self.drafts]
        boxes = [(math.dist(point, s.box.centre), i, s) for i, s in enumerate(shapes) if s.box.contains(point)]
        spectrum = self._session.doppler and self._session.doppler.spectrum
        if boxes and self.active:
            _, index, shape = min(boxes, key=lambda row: row[:2])
            self.site, self._draft_at = (index, None) if isinstance(shape, Site) else (None, shape.box.centre)
        elif (
            spectrum
            and spectrum.strip.box.contains(point)
            and any(beat.covers(point[0]) for beat in spectrum.waveforms)
        ):
            self.waveform_x = point[0]
        self.changed.emit()

    def _add(self, text: str, *sites: Site) -> None:
        self._forget_shapes()
        self._session.correct(text, sites=self.sites + sites)

    def accept(self, *, every: bool = False) -> None:
        drafts = self.drafts if every else list(filter(None, [self.draft]))
        self._add("Accept", *(Site(draft.box, round(draft.vessel_deg, 2) % 180, Origin.ACCEPTED) for draft in drafts))

    def reject(self) -> None:
        if self.site is not None and (site := self.selected):
            self.change(self.site, "Reject", replace(site, origin=Origin.REJECTED, vessel_deg=None))
        elif draft := self.draft:
            self._add("Reject", Site(draft.box, None, Origin.REJECTED))

    def remove(self) -> None:
        """Whatever is selected, or else the draft."""
        if self._session.is_brain:
            self.mark(None)
        elif self.waveform_x is not None:
            self.grade(None)
        elif self.selected:
            index, self.site = self.site, None
            self._session.correct("Delete", sites=tuple(site for i, site in enumerate(self.sites) if i != index))
        elif self.active and (draft := self.draft):
            self._add("Dismiss", Site(draft.box, None, Origin.DISMISSED))

    def draw(self, box: Box) -> None:
        """The box appears at once, and its angle when the model has proposed one, in the same step of undo."""
        session, entry, frame, gesture = self._session, self._session.current, self._session.frame, object()

        def proposed(angle: float | None) -> None:
            if (session.current, session.frame) == (entry, frame) and self.sites[-1:] == (Site(box, None),):
                session.correct("Draw box", gesture, sites=(*self.sites[:-1], Site(box, angle)))

        self._forget_shapes()
        self.site = len(self.sites)
        session.correct("Draw box", gesture, sites=(*self.sites, Site(box, None)))
        session.propose_angle(box, proposed)

    def change(self, index: int, text: str, site: Site, gesture: object = None) -> None:
        if index < len(self.sites):
            origin = {Origin.ACCEPTED: Origin.ADJUSTED, Origin.SIMULATED: Origin.DRAWN}.get(site.origin, site.origin)
            self.site = index
            self._session.correct(
                text, gesture, sites=(*self.sites[:index], replace(site, origin=origin), *self.sites[index + 1 :])
            )

    def point_along(self, line: Segment) -> None:
        """Sets the direction of the site that the line crosses, or the selected one, or else the gate's vessel."""
        (x0, y0), (x1, y1) = line
        if self.active and any(site.box.contains(((x0 + x1) / 2, (y0 + y1) / 2)) for site in self.sites):
            self.pick(((x0 + x1) / 2, (y0 + y1) / 2))
        self._set_angle(axis_deg(x1 - x0, y1 - y0))

    def turn(self, by_deg: float) -> None:
        gate = self._session.doppler.gate if self._session.doppler else None
        at_gate = [self._session.corrections.vessel_deg, gate.vessel_deg if gate else None]
        known = [self.selected.vessel_deg] if self.selected else at_gate
        self._set_angle((next((angle for angle in known if angle is not None), 90) + by_deg) % 180)

    def _set_angle(self, angle: float) -> None:
        angle = round(angle, 2) % 180
        if self.site is not None and (site := self.selected):
            self.change(self.site, "Turn arrow", replace(site, vessel_deg=angle))
        elif self._session.doppler and self._session.doppler.gate:
            self._session.correct("Turn arrow", vessel_deg=angle)
        else:
            self._session.said.emit("Place the gate first, or select a box.")

    def nudge(self, dx: float, dy: float) -> None:
        gate = self._session.doppler and self._session.doppler.gate
        if self.site is not None and (site := self.selected):
            x0, y0, x1, y1 = site.box
            self.change(self.site, "Move box", replace(site, box=Box(x0 + dx, y0 + dy, x1 + dx, y1 + dy)))
        elif centre := self._session.corrections.gate or (gate and gate.centre):
            self._session.correct("Move gate", gate=(centre[0] + dx, centre[1] + dy))

    def add_waveform(self, left: float, right: float) -> None:
        old = self._session.corrections
        grades = tuple(grade for grade in old.grades if not left <= grade[0] <= right)
        self._session.correct("Add waveform", added_waveforms=(*old.added_waveforms, (left, right)), grades=grades)

    def grade(self, clarity: Clarity | None) -> None:
        if (x := self.waveform_x) is None:
            self._session.said.emit("Click a waveform first.")
            return
        self.waveform_x = x if clarity else None
        grades = (*self._session.corrections.grades, (x, clarity))
        self._session.correct("Grade waveform" if clarity else "Remove waveform", grades=grades)

    def toggle_averaged(self) -> None:
        spectrum = self._session.doppler.spectrum if self._session.doppler else None
        if spectrum is None or (x := self.waveform_x) is None:
            self._session.said.emit("Click a waveform first.")
        else:
            self._session.average(x, not any(beat.covers(x) for beat in spectrum.measured))

    def mark(self, quality: Quality | None, plane: Plane | None = None) -> None:
        """The selected frames, or the one on view."""
        if entry := self._session.current:
            first, last = self.span or (self._session.frame,) * 2
            self._session.edit(entry.labels.marked(first, last, quality, plane), "Mark frames")

    def rate(self, passes: bool | None) -> None:
        if entry := self._session.current:
            self._session.edit(replace(entry.labels, passes=passes), "Rate clip")
