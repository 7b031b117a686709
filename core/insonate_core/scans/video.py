"""MP4, MOV and AVI, with exact seeking by an index of timestamps."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np

from insonate_core.errors import UnreadableScan
from insonate_core.geometry import Image
from insonate_core.scans.scan import Scan, check_size

_MOST_REORDERED = 18


class Video(Scan):
    def __init__(self, path: Path, container_format: str) -> None:
        super().__init__(path)
        with ExitStack() as stack:
            # An open file and a named format keep FFmpeg from treating the name as a URL or the content as a playlist.
            self._container = stack.enter_context(av.open(stack.enter_context(path.open("rb")), "r", container_format))
            if not self._container.streams.video:
                raise UnreadableScan("The file holds no video.")
            self._stream = self._container.streams.video[0]
            if self._stream.codec_context is None:
                raise UnreadableScan("The video is compressed in a way that Insonate cannot decode.")
            self._index()
            self._open = stack.pop_all()
        self._frames: Iterator[tuple[int, av.VideoFrame]] = iter(())
        self._position: int | None = None

    def _index(self) -> None:
        stream, stamps, keys, packets = self._stream, list[int](), list[int](), 0
        # AVI stores the order of decoding only, so its frames are counted from a keyframe and not looked up.
        self._counted = self._container.format.name == "avi"
        for packet in self._container.demux(stream):
            if packet.size and (stamp := packet.dts if self._counted else packet.pts) is not None:
                check_size(stream.cctx.width, stream.cctx.height, packets := packets + 1)
                if packet.is_keyframe:
                    keys.append(stamp)
                if not packet.is_discard:
                    stamps.append(stamp)
        if not stamps or (not self._counted and packets < stream.frames and self._ends_early(stamps)):
            raise UnreadableScan("The video is cut off.")
        self._stamps, self._keys = sorted(stamps), sorted(keys) or [min(stamps)]
        self.times_s = (np.array(self._stamps) - self._stamps[0]) * float(stream.time_base or 0)

    def _ends_early(self, stamps: list[int]) -> bool:
        """A trimmed clip also has fewer packets than it declares, but it lasts as long as it says."""
        lasts = (max(stamps) - min(stamps)) * (len(stamps) + 1) / max(1, len(stamps) - 1)
        return lasts < (self._stream.duration or 0)

    def _from(self, key: int) -> Iterator[tuple[int, av.VideoFrame]]:
        self._container.seek(key, stream=self._stream)
        if not self._counted:
            for frame in self._container.decode(self._stream):
                yield self._number(frame.pts or 0), frame
            return
        frames, first = self._as_decoded(), self._number(key)
        # Frames that are stored after a keyframe but shown before it need an earlier one, so the decoder drops them.
        ahead = list(islice(frames, _MOST_REORDERED if self._stream.cctx.has_b_frames else 0))
        later = [number for frame in ahead if (number := self._number(frame.pts or 0)) > first]
        dropped = min(later, default=len(self)) - first - 1 if ahead else 0
        yield from enumerate(chain(ahead, frames), first + dropped)

    def _as_decoded(self) -> Iterator[av.VideoFrame]:
        """Each frame, stamped with its place in the order of decoding."""
        for packet in self._container.demux(self._stream):
            packet.pts = packet.dts
            yield from self._stream.decode(packet)

    def _number(self, stamp: int) -> int:
        return bisect_right(self._stamps, stamp) - 1

    def _decode(self, index: int) -> Image:
        key = max(0, bisect_right(self._keys, self._stamps[index]) - 1)
        position, self._position = self._position, None
        goes_on = position is not None and position < index and self._keys[key] <= self._stamps[position + 1]
        # Go on from the last frame if that is quicker. A seek can land late, so try earlier keyframes too.
        for start in [None] * goes_on + self._keys[max(0, key - 2) : key + 1][::-1]:
            if start is not None:
                self._frames = self._from(start)
            reached, frame = next((pair for pair in self._frames if pair[0] >= index), (-1, None))
            if frame and reached == index:
                self._position = index
                return np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
        raise LookupError(index)

    def _release(self) -> None:
        self._frames = iter(())
        self._open.close()
