"""Live guidance: the picture, findings, one large hint, and the Doppler timer."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from insonate_app.drawing.evidence import Evidence
from insonate_app.drawing.pictures import as_qimage
from insonate_app.drawing.sketch import Sketch
from insonate_app.window import theme
from insonate_app.window.lane import Lane
from insonate_app.window.rows import Alarm
from insonate_app.window.viewer import Viewer
from insonate_core.folders import data_folder
from insonate_core.live.feed import Captured, Feed, Source
from insonate_core.live.results import Guidance
from insonate_core.models import Models

if TYPE_CHECKING:
    from insonate_core.live.guide import Guide

_STALE_S = 1  # an overlay older than this would point at where the cord was


class LivePage(QWidget):
    kept = Signal(object)
    stopped = Signal()
    _arrived = Signal()
    _broken = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._judging, self._keeping = Lane(self), Lane(self)
        self._feed: Feed | None = None
        self._guide: Guide | None = None
        self._latest: tuple[Captured, QImage] | None = None
        self._models, self._waiting = Models(), False
        self.guidance: Guidance | None = None
        self.viewer, self.alarm, self.hint = Viewer(15), Alarm(), theme.label(role="hint")
        self.status, self.timer = theme.label(role="muted"), theme.label(role="title", wrap=False)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setFixedHeight(84)
        self.viewer.draw = self._draw
        layout, foot = QVBoxLayout(self), QHBoxLayout()
        for widget in (self.viewer, self.alarm, self.hint):
            layout.addWidget(widget)
        layout.addLayout(foot)
        foot.addWidget(self.timer)
        foot.addWidget(self.status, 1)
        buttons = {
            "Keep the best frame (K)": partial(self.keep, False),
            "Keep the last seconds (Shift+K)": partial(self.keep, True),
        }
        for text, act in (buttons | {"Stop": self.stopped.emit}).items():
            foot.addWidget(button := QPushButton(text))
            button.clicked.connect(lambda _=False, act=act: act())
        self._arrived.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._broken.connect(self._fail, Qt.ConnectionType.QueuedConnection)

    def start(self, source: Source, models: Models) -> None:
        self.stop()
        self._models = models
        self._fail("Waiting for the picture…")
        self.alarm.set(())
        self._feed = Feed(source, self._receive, self._broken.emit)

    def stop(self) -> None:
        if self._feed:
            self._feed.close()
            self._judging.wait()
        if self._guide:
            self._guide.close()
        self._feed = self._guide = self._latest = None

    def _receive(self, captured: Captured) -> None:
        """On the feed's thread. Only the latest frame is ever kept, for the window and for the guide alike."""
        self._latest = captured, as_qimage(captured.image)
        self._judging.run(partial(self._step, captured), self._guided, self._fail)
        if not self._waiting:
            self._waiting = True
            self._arrived.emit()

    def _step(self, captured: Captured) -> Guidance:
        from insonate_core.live.guide import Guide

        self._guide = self._guide or Guide(self._models)
        return self._guide.step(captured)

    def _show(self) -> None:
        self._waiting = False
        if latest := self._latest:
            self.viewer.set(latest[1])

    def _fail(self, sentence: str) -> None:
        self.guidance = self._latest = None
        self.viewer.set(QImage())
        self.hint.setText(sentence)

    def _guided(self, guidance: Guidance) -> None:
        if self._latest is None:  # the picture has gone meanwhile
            return
        self.guidance = guidance
        self.alarm.set(guidance.findings)
        self.hint.setText(guidance.hint)
        self.timer.setText("Doppler {}:{:02}".format(*divmod(int(guidance.doppler_s), 60)))
        self.status.setText("    ".join(filter(None, [guidance.mode, "Frozen" * guidance.frozen, guidance.brain])))

    def _draw(self, sketch: Sketch) -> None:
        guidance, latest = self.guidance, self._latest
        if guidance and guidance.doppler and latest and latest[0].time_s - guidance.time_s < _STALE_S:
            evidence = Evidence(sketch, guidance.doppler, self.viewer.picture.height())
            evidence.gate()
            evidence.suggestions()
            evidence.spectrum(waveforms=guidance.frozen)

    def keep(self, clip: bool) -> None:
        if guide := self._guide:
            self._keeping.wait()
            self._keeping.run(partial(guide.keep, data_folder() / "captures", clip=clip), self._saved, self.kept.emit)

    def _saved(self, path: Path) -> None:
        self.kept.emit(path)
