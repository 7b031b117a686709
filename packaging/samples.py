"""Writes the bundled samples, which are wholly simulated: python packaging/samples.py"""

import numpy as np
import PIL.Image

from insonate_core.scans.writing import write_clip
from insonate_core.simulate import sweeps
from insonate_core.simulate.anatomy import Subject
from insonate_core.simulate.heads import Pose, phantom
from insonate_core.simulate.pulses import Pulse
from insonate_core.simulate.screens import simulate_clip, simulate_screen
from insonate_core.simulate.spectra import SpectrumSettings
from insonate_resources import SAMPLES

_STILLS = {
    "1-good": (129, Subject.FREE_LOOP, Pulse(), SpectrumSettings(vein_cm_s=9)),
    "2-steep-angle": (104, Subject.FREE_LOOP, Pulse(peak_cm_s=28), SpectrumSettings(seconds=4)),
    "3-absent-flow": (489, Subject.FREE_LOOP, Pulse(diastole=0), SpectrumSettings()),
    "4-reversed-flow": (59, Subject.FREE_LOOP, Pulse(diastole=-0.25), SpectrumSettings()),
    "5-uterine-artery": (
        17,
        Subject.UTERINE,
        Pulse(peak_cm_s=80, diastole=0.45, heart_rate=78, upstroke=0.14, decay=3),
        SpectrumSettings(seconds=4.5, scale_cm_s=95),
    ),
}


def main() -> None:
    SAMPLES.mkdir(exist_ok=True)
    for name, (seed, subject, pulse, spectrum) in _STILLS.items():
        screen = simulate_screen(seed, subject=subject, pulse=pulse, spectrum=spectrum)
        PIL.Image.fromarray(screen.image).save(SAMPLES / f"{name}.webp", quality=92)
    write_clip(SAMPLES / "6-cord-clip.mp4", ((n / 15, screen.image) for n, screen in enumerate(simulate_clip(4))))
    head, slices = phantom(7), np.interp(np.arange(72), [0, 26, 44, 71], [-42, -3, 3, 42])
    cuts = [sweeps.cut(head, Pose(below)) for below in slices]
    frames = sweeps.filmed(np.random.default_rng(0), cuts, (448, 336), sweeps.Look())
    write_clip(SAMPLES / "7-brain-sweep.mp4", ((n / 15, np.dstack([f.pixels] * 3)) for n, f in enumerate(frames)))


if __name__ == "__main__":
    main()
