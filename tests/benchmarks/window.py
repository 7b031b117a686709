"""Frame rates and lags in the window: xvfb-run python tests/benchmarks/window.py"""

import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from insonate_app.window.main import MainWindow
from insonate_app.window.theme import apply_theme
from insonate_core.clinic.simulated import write_screens
from insonate_core.live.feed import source_named
from insonate_core.scans.writing import write_clip
from insonate_core.teaching.controls import Controls
from insonate_core.teaching.scanner import Scanner

SECONDS = 8


def wait(seconds=0.0, until=lambda: True):
    """In the event loop, which lets other threads run."""
    end = time.monotonic() + seconds
    while time.monotonic() < end or not until():
        QTimer.singleShot(5, (loop := QEventLoop()).quit)
        loop.exec()


class Watch(QObject):
    """Counts the different pictures that a viewer paints, and how old the overlay on each is."""

    def __init__(self, viewer, overlay_time):
        super().__init__()
        self.viewer, self.overlay_time, self.ages, self.judged = viewer, overlay_time, {}, set()
        viewer.installEventFilter(self)

    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint:
            self.ages.setdefault(self.viewer.picture.cacheKey(), time.monotonic() - self.overlay_time())
            self.judged.add(self.overlay_time())
        return False

    def report(self, name):
        wait(SECONDS)
        self.viewer.removeEventFilter(self)
        median, worst = np.percentile(list(self.ages.values()), [50, 95]) * 1000
        rates = f"{len(self.ages) / SECONDS:.1f} frames a second, {len(self.judged) / SECONDS:.1f} judged"
        print(f"{name}: {rates}; overlays {median:.0f} ms behind, and {worst:.0f} ms at the 95th centile")


def main(folder):
    apply_theme(application := QApplication([]))
    (window := MainWindow()).resize(1366, 768)
    window.show()
    window.modes.show_teach()
    bench, drawn = window.modes.teach.bench, []
    bench.judged.connect(drawn.append)
    wait(until=lambda: len(drawn) > 5)
    Watch(bench.viewer, lambda: drawn[-1]).report("Virtual scanner")

    scanner, wide = Scanner(Controls()), ((0, 0), (160, 160), (0, 0))
    write_clip(folder / "720p.mp4", ((n / 30, np.pad(scanner.frame(n / 30), wide)) for n in range(300)))
    window.modes.go_live(source_named(str(folder / "720p.mp4")))
    live = window.modes.live
    wait(until=lambda: live.guidance and live.guidance.doppler and live.guidance.doppler.text)
    Watch(live.viewer, lambda: live.guidance.time_s).report("Live, 720p at 30 frames a second")

    session, delays = window.session, []
    session.open(list(write_screens(folder, 9, seed=77)))
    wait(until=lambda: session.entries and not any(entry.stale for entry in session.entries))
    for entry in session.entries[1:]:
        start = time.monotonic()
        session.select(entry)
        wait(until=lambda: session.shown)
        delays.append(time.monotonic() - start)
        wait(0.3)
    print(f"The next scan is on screen, with its overlays, in {np.median(delays) * 1000:.0f} ms")
    window.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
