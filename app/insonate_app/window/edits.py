"""Commands on the scan as a whole, and those that ask the user something."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QBuffer
from PySide6.QtWidgets import QWidget

from insonate_app.window.canvas import Tool
from insonate_app.window.dialogs import OverruleDialog, ask_number, save_file, tell
from insonate_app.window.session import Session
from insonate_app.window.worklist import Worklist
from insonate_core.errors import InsonateError
from insonate_core.folders import write_atomically
from insonate_core.labels.model import Corrections, Overrule
from insonate_core.terms import Criterion, Exam, Flow, Outcome, Vessel


class Edits:
    def __init__(self, window: QWidget, session: Session, worklist: Worklist) -> None:
        self._window, self._session, self._worklist = window, session, worklist

    def _change(self, text: str, **changes: bool | Exam) -> None:
        if entry := self._session.current:
            self._session.edit(replace(entry.labels, **changes), text)  # type: ignore[arg-type]

    def finish(self) -> None:
        self._change("Mark done", done=True)
        self._worklist.go_to_next(lambda entry: not (entry.labels.done or entry.error), "Every scan is done.")

    def reopen(self) -> None:
        self._change("Mark not done", done=False)

    def assess_as(self, exam: Exam) -> None:
        self._change("Switch model", exam=exam)

    def next_to_look_at(self) -> None:
        self._worklist.go_to_next(lambda entry: entry.needs_a_look, "No other scan needs a look.")

    def clear(self) -> None:
        """Sites are annotation, not correction, so they stay."""
        self._session.correct("Clear corrections", **vars(Corrections(sites=self._session.corrections.sites)))

    def overrule(self, criterion: Criterion) -> None:
        def done(overrule: Overrule[Outcome] | None) -> None:
            verdicts = {**self._session.corrections.verdicts, criterion: overrule}
            self._session.correct("Overrule", verdicts={name: value for name, value in verdicts.items() if value})

        now = self._session.corrections.verdicts.get(criterion)
        self._session.hold()
        OverruleDialog(self._window, criterion.capitalize(), Outcome, now, done).open()

    def overrule_flow(self) -> None:
        session, what = self._session, "End-diastolic flow"
        session.hold()
        OverruleDialog(
            self._window, what, Flow, session.corrections.flow, lambda to: session.correct(what, flow=to)
        ).open()

    def name_vessel(self) -> None:
        session, what = self._session, "Vessel"
        session.hold()
        OverruleDialog(
            self._window, what, Vessel, session.corrections.vessel, lambda to: session.correct(what, vessel=to)
        ).open()

    def set_scale(self, tool: Tool, pixels: float) -> None:
        if pixels < 5:
            self._session.said.emit("Those two points are too close together.")
            return
        name, unit, usual = ("cm_s_per_px", "cm/s", 20) if tool is Tool.VELOCITY else ("s_per_px", "seconds", 1)
        self._session.hold()
        ask_number(
            self._window,
            f"How far apart are those two marks, in {unit}?",
            usual,
            lambda value: self._session.correct("Set scale", None, **{name: value / pixels}),
        )

    def settle(self, keep_mine: bool) -> None:
        try:
            self._session.settle(keep_mine=keep_mine)
        except InsonateError as error:
            tell(self._window, str(error))

    def save(self) -> None:
        unsaved = self._session.unsaved()
        self._session.said.emit(
            f"{len(unsaved)} scans have edits that cannot be saved." if unsaved else "All edits are saved."
        )

    def save_frame(self) -> None:
        if shown := self._session.shown:
            shown.picture.save(content := QBuffer(), "PNG")  # type: ignore[call-overload]
            write = partial(write_atomically, content=bytes(content.data().data()))
            save_file(self._window, "Save this frame", f"frame-{shown.number + 1}.png", write)
