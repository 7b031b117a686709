"""The File menu's ways of getting results out."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from insonate_app.window import dialogs
from insonate_app.window.lane import Lane, Stopped
from insonate_app.window.session import Session
from insonate_app.window.worklist import Worklist
from insonate_core.labels.model import Labels
from insonate_core.models import Models
from insonate_core.scans import open_scan


def _export(path: Path, labels: Labels, models: Models, out: Path, identity: bool, lane: Lane) -> Path:
    """Assessed afresh, so that the latest edit is in it."""
    from insonate_app.exports.saving import export
    from insonate_core import assess

    def going(*_: object) -> None:
        if lane.closing and len(scan) > 1:  # a still is as good as saved
            raise Stopped

    with open_scan(path) as scan:
        export(
            out,
            scan,
            assess(scan, labels=labels, models=models, progress=going),
            models,
            identity=identity,
            going=going,
        )
    return out


class Exports:
    def __init__(self, window: QWidget, session: Session, worklist: Worklist) -> None:
        self._window, self._session, self._worklist = window, session, worklist

    def save(self, suffix: str) -> None:
        if suffix != ".pdf":
            self._choose(suffix, identity=False)
            return
        box = dialogs.message_box(self._window, "Should the report carry the patient's name and ID, for filing?")
        box.setDefaultButton(box.addButton("Leave them out", QMessageBox.ButtonRole.NoRole))
        include = box.addButton("Include them", QMessageBox.ButtonRole.YesRole)
        cancel = box.addButton(QMessageBox.StandardButton.Cancel)

        def answered(pressed: object) -> None:
            if pressed is not cancel:
                self._choose(suffix, identity=pressed is include)

        box.buttonClicked.connect(answered)
        box.finished.connect(box.deleteLater)
        box.open()

    def _choose(self, suffix: str, *, identity: bool) -> None:
        if not (entry := self._session.current):
            return

        def start(out: Path) -> None:
            lane = Lane(self._window)  # its own, since a lane drops a job that is still waiting

            def end(sentence: str | None) -> None:
                lane.close()
                lane.deleteLater()
                if sentence:
                    dialogs.tell(self._window, sentence)
                else:
                    self._session.said.emit(f"Saved {out.name}.")

            self._session.said.emit(f"Saving {out.name}…")
            job = partial(_export, entry.path, entry.labels, self._session.models, out, identity, lane)
            lane.run(job, lambda _: end(None), end)

        dialogs.save_file(self._window, "Save", f"insonate{suffix}", start)

    def audit(self) -> None:
        from insonate_app.window.dashboard import AuditDialog

        self._session.saver.wait()
        dialog = AuditDialog(self._window, self._session.models)
        dialog.picked.connect(self._worklist.show_only)
        dialog.show()
