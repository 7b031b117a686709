"""Saving every edit by itself, in order, off the window's thread."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, Signal

from insonate_app.window.entry import Entry
from insonate_core.errors import InsonateError
from insonate_core.labels.patients import patient_key


class Saver(QObject):
    saved = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)

    def save(self, entry: Entry) -> None:
        self._thread.submit(self._save, entry)

    def _save(self, entry: Entry) -> None:
        """Takes the latest labels, so the many edits of one drag need few writes."""
        if entry.file and (labels := entry.labels) is not entry.saved:
            try:
                entry.file.save(labels, patient_key(entry.details.patient_id))
                entry.saved = labels
            except InsonateError as error:
                entry.file.notices = [str(error)]
            self.saved.emit(entry)

    def wait(self) -> None:
        self._thread.submit(int).result()

    def close(self) -> None:
        self._thread.shutdown()
