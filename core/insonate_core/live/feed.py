"""The latest frame from a video grabber, or from a file that is played at its own pace."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from insonate_core.errors import InsonateError
from insonate_core.geometry import Image
from insonate_core.scans import open_scan
from insonate_core.scans.scan import UNTIMED_FRAME_S

_RETRY_S = 1.0


@dataclass(frozen=True, eq=False)
class Captured:
    image: Image
    time_s: float
    """By `time.monotonic`."""


type Source = Callable[[threading.Event], Iterator[Image]]
"""Yields frames as they come until the event is set. It raises `InsonateError` when they stop coming."""


def source_named(name: str) -> Source:
    """A grabber's number or /dev/video path, or else a file. Nothing is ever taken for a network address."""
    if match := re.fullmatch(r"(?:/dev/video)?([0-9]{1,2})", name):
        return lambda stop: _grabbed(int(match[1]), stop)
    open_scan(name).close()
    return lambda stop: _played(Path(name), stop)


def _grabbed(number: int, stop: threading.Event) -> Iterator[Image]:
    device = cv2.VideoCapture(number)
    try:
        if not device.isOpened():
            raise InsonateError(f"Video grabber {number} is not plugged in, or another program is using it.")
        for setting, value in (
            (cv2.CAP_PROP_FRAME_WIDTH, 1920),
            (cv2.CAP_PROP_FRAME_HEIGHT, 1080),
            (cv2.CAP_PROP_BUFFERSIZE, 1),
        ):
            device.set(setting, value)  # many grabbers start at 640 × 480, where the axis cannot be read
        while not stop.is_set():
            got, frame = device.read()
            if not got:
                raise InsonateError(f"Video grabber {number} sends no picture: it is unplugged, or in use.")
            yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
    finally:
        device.release()


def _played(path: Path, stop: threading.Event) -> Iterator[Image]:
    """Round and round. A frame whose time has passed is skipped."""
    with open_scan(path) as scan:
        start, shown = time.monotonic(), -1
        ends_s = np.append(scan.times_s[1:], scan.times_s[-1] + UNTIMED_FRAME_S)
        while not stop.is_set():
            if (index := int(np.searchsorted(ends_s, time.monotonic() - start))) == len(scan):
                start, shown, index = time.monotonic(), -1, 0
            if index != shown:
                yield scan.frame(shown := index)
            stop.wait(max(0.001, start + ends_s[index] - time.monotonic()))


class Feed:
    """Reads on its own thread. After a fault it says why, and keeps trying until the frames are back."""

    def __init__(self, source: Source, arrived: Callable[[Captured], None], failed: Callable[[str], None]) -> None:
        self._source, self._arrived, self._failed, self._stop = source, arrived, failed, threading.Event()
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    def _read(self) -> None:
        while not self._stop.is_set():
            try:
                for image in self._source(self._stop):
                    self._arrived(Captured(image, time.monotonic()))
            except InsonateError as error:
                self._failed(f"{error} Guidance will resume when it is back.")
            self._stop.wait(_RETRY_S)

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=3)  # a driver may hang in a read
