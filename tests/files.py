"""Writing scans for tests."""

import os
import re
import signal
from fractions import Fraction
from itertools import count

import av
import numpy as np
import PIL.Image
import pydicom
from pydicom import uid


def write_picture(path, image, **options):
    PIL.Image.fromarray(image).save(path, **options)
    return path


def write_video(path, frames, *, codec="libx264", stamps_ms=None, rotation=0, options=None):
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate=25, options=options or {"g": "12", "crf": "16", "preset": "veryfast"})
        if rotation:
            stream.set_display_rotation(rotation)
        if stamps_ms is not None:
            stream.cctx.time_base = Fraction(1, 1000)
        for index, image in zip(count(), frames):
            if not index:
                stream.cctx.height, stream.cctx.width = (side // 2 * 2 for side in image.shape[:2])
                stream.cctx.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
            pixels = np.ascontiguousarray(image[: stream.cctx.height, : stream.cctx.width])
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24" if image.ndim == 3 else "gray")
            if stamps_ms is not None:
                frame.pts, frame.time_base = int(stamps_ms[index]), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_dicom(path, pixels, *, syntax=None, **tags):
    dataset = pydicom.Dataset()
    dataset.SOPClassUID, dataset.Modality = uid.UltrasoundImageStorage, "US"
    dataset.set_pixel_data(pixels, "RGB", 8)
    dataset.update(tags)
    if syntax:
        dataset.compress(syntax)
    dataset.save_as(path, enforce_file_format=True)
    return path


def numbered_frames(frames):
    """Each shows its number as bars, which survive any codec."""
    bits = (np.arange(frames)[:, None] >> np.arange(8)) & 1
    return (bits * 255).astype(np.uint8)[:, None, :, None].repeat(64, 1).repeat(16, 2).repeat(3, 3)


def number_on(image):
    return int((image[32, 8::16, 0] > 127) @ (1 << np.arange(8)))


def crash_or_hang(name, alive):
    """Stands in for a decoder, in an audit's worker process."""
    if name == "crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    if name == "hang":
        re.match(r"(a+)+$", "a" * 80 + "b")  # holds the interpreter's lock
    return {"exam": name}
