"""Writes the bundled samples, which are wholly simulated: python packaging/samples.py"""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
import PIL.Image

from insonate_core.geometry import Image
from insonate_core.simulate import sweeps
from insonate_core.simulate.anatomy import Subject
from insonate_core.simulate.heads import Pose, phantom
from insonate_core.simulate.pulses import Pulse
from insonate_core.simulate.screens import simulate_clip, simulate_screen
from insonate_core.simulate.spectra import SpectrumSettings
from insonate_resources import SAMPLES

_STILLS = {
    "1-good": (271, Subject.FREE_LOOP, Pulse(), SpectrumSettings(vein_cm_s=9)),
    "2-steep-angle": (59, Subject.FREE_LOOP, Pulse(peak_cm_s=28), SpectrumSettings(seconds=4)),
    "3-absent-flow": (96, Subject.FREE_LOOP, Pulse(diastole=0), SpectrumSettings()),
    "4-reversed-flow": (243, Subject.FREE_LOOP, Pulse(diastole=-0.25), SpectrumSettings()),
    "5-uterine-artery": (
        15,
        Subject.UTERINE,
        Pulse(peak_cm_s=80, diastole=0.45, heart_rate=78, upstroke=0.14, decay=3),
        SpectrumSettings(seconds=4.5, scale_cm_s=95),
    ),
}


def _write_clip(path: Path, frames: Iterable[Image]) -> None:
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate=15, options={"crf": "26"})
        for image in frames:
            if not stream.cctx.is_open:
                stream.cctx.height, stream.cctx.width = (side // 2 * 2 for side in image.shape[:2])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24" if image.ndim == 3 else "gray")))
        container.mux(stream.encode())


def main() -> None:
    SAMPLES.mkdir(exist_ok=True)
    for name, (seed, subject, pulse, spectrum) in _STILLS.items():
        screen = simulate_screen(seed, subject=subject, pulse=pulse, spectrum=spectrum)
        PIL.Image.fromarray(screen.image).save(SAMPLES / f"{name}.webp", quality=92)
    _write_clip(SAMPLES / "6-cord-clip.mp4", (screen.image for screen in simulate_clip(4)))
    head, slices = phantom(7), np.interp(np.arange(72), [0, 26, 44, 71], [-42, -3, 3, 42])
    cuts = [sweeps.cut(head, Pose(below)) for below in slices]
    frames = sweeps.filmed(np.random.default_rng(0), cuts, (640, 480), sweeps.Look(speckle=0.03))
    _write_clip(SAMPLES / "7-brain-sweep.mp4", (frame.pixels for frame in frames))


if __name__ == "__main__":
    main()
