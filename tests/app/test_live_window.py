import threading
import time

import cv2
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from insonate_core.live.feed import source_named
from insonate_core.teaching.controls import Controls
from insonate_core.teaching.scanner import Scanner


def test_an_unplugged_grabber_is_told_of_and_guidance_resumes(launch, qtbot, monkeypatch):
    plugged, scanner = threading.Event(), Scanner(Controls(sweep_s=6.5))

    class Grabber:
        def __init__(self, number):
            self.isOpened, self.set, self.release = plugged.is_set, max, int

        def read(self):
            time.sleep(0.05)
            return plugged.is_set(), scanner.frame(time.monotonic())[..., ::-1].copy()

    monkeypatch.setattr(cv2, "VideoCapture", Grabber)
    user = launch()
    user.window.modes.go_live(source_named("0"))
    live = user.window.modes.live
    for action, words in (
        (int, "not plugged in"),
        (plugged.set, "faster sweep"),
        (plugged.clear, "will resume"),
        (plugged.set, "faster sweep"),
    ):
        action()
        qtbot.waitUntil(lambda words=words: words in live.hint.text(), timeout=60_000)
        assert live.viewer.picture.isNull() != plugged.is_set()
    with qtbot.waitSignal(live.kept):
        QTest.keyClick(user.window, Qt.Key.Key_K)
    QTest.keyClick(user.window, Qt.Key.Key_F2)
    user.settle()
    assert user.session.current.path.name.startswith("live-")
    assert len(user.session.doppler.spectrum.waveforms) > 10
