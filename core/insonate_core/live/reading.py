"""Reading the screen's text in the background, and only when it has changed."""

from concurrent.futures import Future, ThreadPoolExecutor

import cv2
import numpy as np

from insonate_core.geometry import Array, Image
from insonate_core.screen.layout import Layout
from insonate_core.screen.text.findings import ScreenText
from insonate_core.screen.text.ocr import read_text

_CHANGED_LEVEL = 70
_CHANGED_SHARE = 3e-4  # of the screen: more than a clock's seconds, and less than a word
_CHANGED_IN_WORD = 0.03


class Reader:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._last: tuple[Array, Future[ScreenText]] | None = None
        self.reads = 0

    def text(self, image: Image, layout: Layout, *, again: bool = False) -> ScreenText | None:
        """None until what is on the screen now has been read."""
        grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        if self._last:
            before, reading = self._last
            if not reading.done():
                return None
            if not again and not _changed(before, grey, layout, text := reading.result()):
                return text
        self._last, self.reads = (grey, self._thread.submit(read_text, image, layout.strip)), self.reads + 1
        return None

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def _changed(before: Array, now: Array, layout: Layout, text: ScreenText) -> bool:
    if before.shape != now.shape:
        return True
    differs = cv2.absdiff(before, now) > _CHANGED_LEVEL
    for moving in filter(None, [layout.image, layout.strip.box if layout.strip else None]):
        differs[moving.grown(4).slices] = False
    numbers = (
        differs[word.box.slices] for word in text.axis_words if layout.strip and word.box.y1 > layout.strip.box.y0
    )
    return bool(np.count_nonzero(differs) > _CHANGED_SHARE * differs.size) or any(
        part.size and part.mean() > _CHANGED_IN_WORD for part in numbers
    )
