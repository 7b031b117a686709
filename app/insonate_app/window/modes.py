"""Which page the window shows. Teach and Live are built when first wanted, so that launching is quick."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from insonate_app.window import dialogs
from insonate_app.window.session import Session
from insonate_core.errors import InsonateError
from insonate_core.live.feed import Source, source_named

if TYPE_CHECKING:
    from insonate_app.window.live import LivePage
    from insonate_app.window.teach.page import TeachPage


class Modes(QStackedWidget):
    left_live = Signal()

    def __init__(self, session: Session, welcome: QWidget, scans: QWidget) -> None:
        super().__init__()
        self._session, self._welcome, self.scans, self._kept = session, welcome, scans, list[Path]()
        self.addWidget(welcome)
        self.addWidget(scans)

    @cached_property
    def teach(self) -> TeachPage:
        from insonate_app.window.teach.page import TeachPage

        self.addWidget(page := TeachPage(self._session))
        return page

    @cached_property
    def live(self) -> LivePage:
        from insonate_app.window.live import LivePage

        self.addWidget(page := LivePage())
        page.kept.connect(self._was_kept)
        page.stopped.connect(self.left_live)
        return page

    @property
    def is_live(self) -> bool:
        return self.currentWidget() is vars(self).get("live")

    @property
    def is_teaching(self) -> bool:
        return self.currentWidget() is vars(self).get("teach")

    def show_scans(self) -> None:
        self._show(self.scans if self._session.current else self._welcome)
        kept, self._kept = self._kept, []
        self._session.open(kept)

    def show_teach(self) -> None:
        self._show(self.teach)

    def _show(self, page: QWidget) -> None:
        self.stop_live()
        self._session.held.emit()
        self.setCurrentWidget(page)

    def stop_live(self) -> None:
        if self.is_live:
            self.live.stop()

    def go_live(self, source: Source) -> None:
        self._show(self.live)
        self.live.start(source, self._session.models)

    def choose_grabber(self) -> None:
        question = "Which video grabber? The first is 0; a laptop's own camera often has that number."
        dialogs.ask_whole_number(self, question, lambda number: self.go_live(source_named(str(number))))

    def choose_recording(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Play a recording as if live")[0]:
            try:
                self.go_live(source_named(name))
            except InsonateError as error:
                dialogs.tell(self, str(error))

    def _was_kept(self, result: Path | str) -> None:
        if isinstance(result, str):
            dialogs.tell(self, result)
        elif self.is_live:
            self._kept.append(result)
            self._session.said.emit(f"Kept for review, as {result}.")
        else:
            self._session.open([result])

    def present(self) -> None:
        from insonate_app.window.teach.presentation import Presentation, masked

        shown, frame = self._session.shown, self._session.doppler
        if self.is_teaching and self.teach.bench.frame and (image := self.teach.bench.image) is not None:
            Presentation(self, image.copy, self.teach.bench.frame).showFullScreen()
        elif self.currentWidget() is self.scans and shown and frame and frame.text:
            Presentation(self, partial(masked, shown.image), frame).showFullScreen()
        else:
            self._session.said.emit("Open a Doppler scan, or the virtual scanner, to present it.")
