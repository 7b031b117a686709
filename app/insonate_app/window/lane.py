"""A thread that does one job at a time, and only the latest that it was given."""

import os
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from insonate_app.faults import logged
from insonate_core.errors import InsonateError


class Stopped(Exception):
    """Raised inside a job to abandon it."""


class Lane(QObject):
    """Answers arrive on the window's thread. A job that has not started is dropped when the next is given."""

    _answered = Signal(object)

    def __init__(self, parent: QObject, *, yielding: bool = False) -> None:
        """A `yielding` lane lets the window's thread come first when the cores are busy."""
        super().__init__(parent)
        self._changed = threading.Condition()
        self._next: tuple[Callable[[], Any], Callable[[Any], None], Callable[[str], None]] | None = None
        self._running = self.closing = False
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._work, args=(yielding,), daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._running or self._next is not None

    def run[T](self, job: Callable[[], T], done: Callable[[T], None], failed: Callable[[str], None]) -> None:
        with self._changed:
            self._next = job, done, failed
            self._changed.notify_all()

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.closing or not self.busy)

    def post(self, call: Callable[[], None]) -> None:
        """From a job: has the window's thread make the call."""
        self._answered.emit(call)

    def close(self) -> None:
        with self._changed:
            self.closing = True
            self._changed.notify_all()
        self._thread.join()

    def _deliver(self, call: Callable[[], None]) -> None:
        if not self.closing:
            call()

    def _work(self, yielding: bool) -> None:
        if yielding and sys.platform == "linux":  # where this lowers one thread, and not the whole process
            os.nice(10)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._next or self.closing)
                if self.closing or not self._next:
                    return
                (job, done, failed), self._running, self._next = self._next, True, None
            try:
                self.post(partial(done, job()))
            except Stopped:
                pass
            except InsonateError as error:
                self.post(partial(failed, str(error)))
            except Exception as error:
                self.post(partial(failed, logged(error)))
            with self._changed:
                self._running = False
                self._changed.notify_all()
