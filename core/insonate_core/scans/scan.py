"""A still or a clip, whose frames are decoded when asked for."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from insonate_core.errors import UnreadableScan
from insonate_core.geometry import Array, Box, Image, Point

MOST_PIXELS = 50_000_000
MOST_FRAMES = 1_000_000
UNTIMED_FRAME_S = 1 / 15
"""How fast a clip plays when its file gives no timing."""


@dataclass(frozen=True)
class StripRegion:
    """What a DICOM file declares about its spectrum."""

    box: Box
    baseline: float | None
    cm_s_per_px: float | None
    s_per_px: float | None
    gate: Point | None = None


@dataclass(frozen=True)
class Details:
    """What a DICOM file says of its examination. Those that identify the patient stay out of `repr`, and so of logs."""

    patient_name: str = field(default="", repr=False)
    patient_id: str = field(default="", repr=False)
    birth_date: str = field(default="", repr=False)
    study_uid: str = field(default="", repr=False)
    month: str = ""
    scanner: str = ""
    operator: str = ""


class Scan(ABC):
    """Safe to share between threads. Close it, or use it in a `with` block."""

    times_s: Array
    """When each frame is shown, from the first."""
    strip_region: StripRegion | None = None
    m_mode: bool = False
    details = Details()
    gestation_days: int | None = None
    """From the last menstrual period, for a user to confirm."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._closed = False

    def __len__(self) -> int:
        return len(self.times_s)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def frame(self, index: int) -> Image:
        if not 0 <= index < len(self):
            raise IndexError(f"There is no frame {index} in a scan of {len(self)}.")
        with self._lock, blamed(f"Frame {index + 1} is damaged or cut off." if len(self) > 1 else DAMAGED):
            if self._closed:
                raise UnreadableScan("The scan has been closed.")
            return np.ascontiguousarray(self._decode(int(index)))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._release()

    @abstractmethod
    def _decode(self, index: int) -> Image: ...

    @abstractmethod
    def _release(self) -> None: ...


class Still(Scan):
    """A frame that is already in memory."""

    def __init__(self, image: Image) -> None:
        super().__init__(Path())
        self._image, self.times_s = image, np.zeros(1)

    def _decode(self, index: int) -> Image:
        return self._image

    def _release(self) -> None:
        """It holds no file."""


DAMAGED = "The image is damaged or cut off."


@contextmanager
def blamed(sentence: str) -> Iterator[None]:
    """Turns whatever a decoder raises into one sentence; they raise nearly every kind of exception."""
    try:
        yield
    except UnreadableScan:
        raise
    except FileNotFoundError as error:
        raise UnreadableScan("The file does not exist.") from error
    except PermissionError as error:
        raise UnreadableScan("You do not have permission to read the file.") from error
    except Exception as error:
        raise UnreadableScan(sentence) from error


def check_size(width: int, height: int, frames: int = 1) -> None:
    if width * height > MOST_PIXELS:
        raise UnreadableScan(
            f"The image is {width} × {height} pixels, over the limit of {MOST_PIXELS // 10**6} million."
        )
    if frames > MOST_FRAMES:
        raise UnreadableScan(f"The clip has more frames than the limit of {MOST_FRAMES:,}.")


def as_bytes(values: Array, bits: int) -> Array:
    """Samples of any depth scaled to 0 to 255."""
    return np.asarray(np.rint(np.clip(values * (255 / (2**bits - 1)), 0, 255)), np.uint8)
