import shutil
import threading

import pytest

from driver import Driver
from insonate_app.window.main import MainWindow
from insonate_app.window.theme import apply_theme
from insonate_resources import SAMPLES


@pytest.fixture
def sample(tmp_path):
    """Copies the sample whose name holds a word into the test's folder."""

    def copy(word, name=None):
        (source,) = SAMPLES.glob(f"*{word}*")
        return shutil.copyfile(source, tmp_path / (name or source.name))

    return copy


@pytest.fixture
def launch(qtbot, qapp):
    """Opens windows, and fails the test if one leaves a thread behind."""
    apply_theme(qapp)
    before, windows = set(threading.enumerate()), []

    def open_window(*paths, wait=True):
        windows.append(window := MainWindow())
        window.resize(1366, 768)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.session.open(paths)
        driver = Driver(window, qtbot)
        if paths and wait:
            driver.settle()
        return driver

    yield open_window
    for window in windows:
        window.close()
        window.deleteLater()
    assert not [thread for thread in set(threading.enumerate()) - before if "tqdm" not in type(thread).__module__]
