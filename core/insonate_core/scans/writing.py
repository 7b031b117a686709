"""Writing new clips."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av

from insonate_core.folders import replacing
from insonate_core.geometry import Image

_MILLISECOND = Fraction(1, 1000)


def write_clip(path: Path, frames: Iterable[tuple[float, Image]]) -> None:
    """An MP4 of frames that each come with their time in seconds."""
    with replacing(path) as file, av.open(file, "w", "mp4") as container:
        stream, last = container.add_stream("libx264", options={"crf": "18", "preset": "veryfast"}), -1
        for time_s, image in frames:
            height, width = (side // 2 * 2 for side in image.shape[:2])
            if last < 0:
                stream.cctx.height, stream.cctx.width, stream.cctx.time_base = height, width, _MILLISECOND
            frame = av.VideoFrame.from_ndarray(image[:height, :width].copy(), "rgb24")
            frame.pts = last = max(last + 1, round(time_s * 1000))
            frame.time_base = _MILLISECOND
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
