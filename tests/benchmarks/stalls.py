"""How long the window is held, and what 1,000 scans leave behind: xvfb-run python tests/benchmarks/stalls.py"""

import os
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import PIL.Image
from audit import resident_mb
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from window import wait

from insonate_app.window.main import MainWindow
from insonate_app.window.theme import apply_theme
from insonate_core.scans.writing import write_clip
from insonate_core.simulate.screens import Mode, simulate_clip, simulate_screen


def report(name, step, times, every_s):
    """The gaps between the ticks of a 1 ms timer, while `step` is called as a user's hand would."""
    ticks, clock = [time.perf_counter()], QTimer(interval=1)
    clock.timeout.connect(lambda: ticks.append(time.perf_counter()))
    clock.start()
    for number in range(times):
        step(number)
        wait(every_s)
    clock.stop()
    gaps = np.diff(ticks) * 1000
    print(f"{name}: held for {gaps.max():.0f} ms at most, and {(gaps >= 50).sum()} times for 50 ms", flush=True)


def copies(source, folder, count):
    folder.mkdir()
    return [shutil.copyfile(source, folder / f"{number}{source.suffix}") for number in range(count)]


def opened(paths):
    (window := MainWindow()).resize(1366, 768)
    window.show()
    window.session.open(paths)
    wait(until=lambda: window.session.current and not window.session.current.stale)
    return window, window.session


def main(folder):
    apply_theme(application := QApplication([]))
    application.setQuitOnLastWindowClosed(False)
    frames = (screen.image[:1080] for screen in simulate_clip(4, frames=30, width=1920))
    write_clip(clip := folder / "1080p.mp4", ((n / 15, image) for n, image in enumerate(frames)))
    PIL.Image.fromarray(simulate_screen(900_001, width=800).image).save(still := folder / "still.jpg")
    window, session = opened([clip, *copies(still, folder / "many", 10_000)])
    report("Scrubbing", lambda n: session.seek(n * 7 % 30), 150, 0.03)
    centre = np.array(session.doppler.colour_box.centre)
    report("Dragging", lambda n: session.correct("Drag", window, gate=tuple((centre + n % 40).tolist())), 300, 0.016)
    report("Next scan", lambda _: window.worklist.step(1), 40, 0.25)
    window.close()

    PIL.Image.fromarray(simulate_screen(900_002, mode=Mode.B_MODE).image).save(grey := folder / "grey.jpg")
    paths = copies(grey, folder / "turns", 1000)
    for path in paths[::10]:
        shutil.copyfile(still, path)
    window, session = opened(paths[:1])
    for number, path in enumerate(paths[1:], 2):
        session.open([path])
        wait(until=lambda p=path: session.current.path == p and session.shown and not session.current.stale)
        if number in (100, 500, 1000):
            threads = len(list(Path("/proc/self/task").iterdir()))
            print(f"After {number} scans: {resident_mb(os.getpid()):.0f} MB, {threads} threads", flush=True)
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
