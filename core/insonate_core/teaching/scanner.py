"""The virtual scanner's screen, which follows its controls as physics says, and the truth behind it."""

import math
from dataclasses import replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from insonate_core import thresholds as limit
from insonate_core.geometry import Array, Box, Image, Point, insonation_deg
from insonate_core.scans import StripRegion
from insonate_core.screen.text.findings import ScreenText
from insonate_core.simulate import palettes as ink
from insonate_core.simulate import sweeps
from insonate_core.simulate.heads import Pose, phantom
from insonate_core.simulate.pen import Font, Pen, fill
from insonate_core.simulate.pulses import Pulse
from insonate_core.simulate.spectra import SpectrumSettings, spectrogram
from insonate_core.simulate.strip import draw_axes, draw_time_marks
from insonate_core.simulate.view import draw_cursor
from insonate_core.teaching import scene
from insonate_core.teaching.controls import Controls, Fetus
from insonate_core.terms import Criterion, Exam, Outcome, Under

STRIP = Box(70, 432, 890, 700)
_CM_S_PER_HZ = 154_000 / (2 * 3.5e6)  # the Doppler equation, for a 3.5 MHz probe
_PULSES = {
    Fetus.NORMAL: Pulse(45, 0.36),
    Fetus.RAISED_RESISTANCE: Pulse(45, 0.19),
    Fetus.ABSENT_FLOW: Pulse(45, 0),
    Fetus.REVERSED_FLOW: Pulse(45, -0.25),
}
_BEAT_S = 60 / Pulse().heart_rate
_FONT = Font(ink.WHITE, 15, 500)
_CURSOR_SEED, _AXES_SEED = 9, 1
_head = lru_cache(phantom)


class Scanner:
    """For one setting of the controls. Its parts are drawn when first needed, so most frames cost only a copy."""

    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self._stills: dict[int, Image] = {}

    @cached_property
    def gate(self) -> Point:
        return scene.to_frame(self.controls.gate, self.controls.tilt_deg)

    def at(self, point: Point) -> tuple[Under, float | None, float]:
        """What lies there, its angle of insonation, and the share of its speed that the beam sees."""
        view = scene.picture(self.controls.tilt_deg, 0)[1]
        assert view.flow
        angle = insonation_deg(view.sector.beam, point, view.flow.vessel_deg(point))
        seen = math.cos(math.radians(angle or 0))
        return view.flow.under_point(point), angle, seen

    @cached_property
    def pulse(self) -> Pulse | None:
        under, _, seen = self.at(self.gate)
        others = {Under.FREE_VEIN: Pulse(18, 0.97), Under.OTHER_FLOW: Pulse(36, 0.55)}
        pulse = _PULSES[self.controls.fetus] if under is Under.FREE_ARTERY else others.get(under)
        return pulse and replace(pulse, peak_cm_s=max(1, pulse.peak_cm_s * seen))

    @cached_property
    def _settings(self) -> SpectrumSettings:
        c = self.controls
        return SpectrumSettings(
            seconds=c.sweep_s,
            scale_cm_s=c.scale_cm_s,
            room=c.baseline,
            brightness=min(0.95, 0.72 * c.gain * math.sqrt(c.power / 0.4)),
            background=min(0.5, max(0, c.gain - 1.25) * 0.7),
            wall_filter_cm_s=c.wall_filter_hz * _CM_S_PER_HZ,
            signal=self.pulse is not None,
        )

    @property
    def region(self) -> StripRegion:
        """The calibration, as a scanner's DICOM would give it."""
        c, above = self.controls, STRIP.height * self.controls.baseline
        return StripRegion(STRIP, STRIP.y0 - 0.5 + above, c.scale_cm_s / above, c.sweep_s / STRIP.width, self.gate)

    @property
    def text(self) -> ScreenText:
        return ScreenText(wall_filter_hz=self.controls.wall_filter_hz)

    @cached_property
    def _loop(self) -> Array:
        """A whole number of beats, so that it scrolls round without a seam."""
        settings = replace(self._settings, seconds=max(self.controls.sweep_s, 4 * _BEAT_S))
        size = round(STRIP.width * settings.seconds / self.controls.sweep_s), round(STRIP.height)
        level, _, beats = spectrogram(np.random.default_rng(4), self.pulse or Pulse(), settings, *size)
        level = level[:, beats[0].start : beats[-1].end] if beats else level
        return cv2.cvtColor(cv2.convertScaleAbs(level, alpha=255), cv2.COLOR_GRAY2RGB)

    def _still(self, phase: int) -> Image:
        c, region = self.controls, self.region
        image, view = scene.picture(c.tilt_deg, phase)
        fill(image := image.copy(), Box(0, 0, scene.SIZE[0], 32), (38, 42, 50))
        _FONT.write(image, "VIRTUAL SCANNER", (14, 16))
        _FONT.write(image, f"TIb {c.thermal_index}", (scene.SIZE[0] - 14, 16), align=1)
        _FONT.write(image, f"WF {c.wall_filter_hz:.0f} Hz", (14, 60))
        draw_cursor(np.random.default_rng(_CURSOR_SEED), image, view, 1, at=self.gate)
        assert region.baseline
        assert region.cm_s_per_px
        draw_axes(np.random.default_rng(_AXES_SEED), image, STRIP, region.baseline, 1 / region.cm_s_per_px, _FONT)
        ruler = STRIP._replace(y0=STRIP.y1 + 8, y1=STRIP.y1 + 8)
        draw_time_marks(np.random.default_rng(_AXES_SEED), image, ruler, STRIP.width / c.sweep_s, _FONT)
        return image

    def scrolled_px(self, time_s: float) -> int:
        return round(time_s * STRIP.width / self.controls.sweep_s)

    def frame(self, time_s: float = 0) -> Image:
        if self.controls.exam is Exam.BRAIN:
            return self._brain
        phase = int(time_s / _BEAT_S * scene.PHASES) % scene.PHASES
        image = (
            self._stills[phase] if phase in self._stills else self._stills.setdefault(phase, self._still(phase))
        ).copy()
        columns = np.arange(STRIP.width, dtype=int) + self.scrolled_px(time_s)
        image[STRIP.slices] = np.take(self._loop, columns, axis=1, mode="wrap")
        assert self.region.baseline
        Pen(ink.GREY).path(image, ((STRIP.x0, self.region.baseline), (STRIP.x1 - 1, self.region.baseline)))
        return image

    @cached_property
    def _brain(self) -> Image:
        cut = sweeps.cut(_head(7), Pose(self.controls.slide_mm * 2, roll_deg=self.controls.tilt_deg))
        return cv2.cvtColor(
            sweeps.displayed(np.random.default_rng(0), cut, sweeps.Look(), scene.SIZE).pixels, cv2.COLOR_GRAY2RGB
        )

    @cached_property
    def truth(self) -> dict[Criterion, Outcome]:
        """The right verdicts, leaving out any whose setting is too near its threshold to call."""
        (under, angle, _), settings, pulse = self.at(self.gate), self._settings, self.pulse

        def call(passes: bool, fails: bool) -> Outcome | None:
            return Outcome.PASS if passes else Outcome.FAIL if fails else None

        beats, pulsing = settings.seconds / _BEAT_S, under in (Under.FREE_ARTERY, Under.OTHER_FLOW)
        height, clean = pulse.peak_cm_s / settings.scale_cm_s if pulse else 0, settings.background < 0.12
        readable = pulsing and clean and settings.brightness > 0.45 and 0.25 < height < 1.25
        spoilt = not pulsing or settings.brightness < 0.3 or settings.background > 0.33
        verdicts = {
            Criterion.SITE: call(under is Under.FREE_ARTERY, under is not Under.FREE_ARTERY),
            Criterion.CLARITY: call(readable and beats > limit.FEWEST_WAVEFORMS + 1.5, spoilt),
        }
        if angle is not None:
            verdicts[Criterion.ANGLE] = call(
                angle < limit.MOST_INSONATION_DEG - 15, angle > limit.MOST_INSONATION_DEG + 20
            )
        if readable:
            verdicts[Criterion.SWEEP] = call(4.5 < beats < 10.5, not 2.8 < beats < 12.5)
            verdicts[Criterion.RANGE] = call(0.8 < height < 0.93, not 0.69 < height < 1.08) if beats > 2.4 else None
        return {criterion: outcome for criterion in Criterion if (outcome := verdicts.get(criterion))}


def random_controls(rng: np.random.Generator) -> Controls:
    """Each knob is set well or clearly badly."""

    def either(good: tuple[float, float], *bad: tuple[float, float]) -> float:
        return float(rng.uniform(*(good if rng.random() < 0.6 else bad[rng.integers(len(bad))])))

    tilt = float(rng.integers(-8, 9) * 5)
    view = scene.picture(tilt, 0)[1]
    kinds = [Under.FREE_ARTERY] * 6 + [Under.FREE_VEIN, Under.OTHER_FLOW]
    points = scene.well_inside(view, kinds[rng.integers(len(kinds))]) or scene.well_inside(view, Under.FREE_ARTERY)
    gate = scene.to_scene(points[rng.integers(len(points))], tilt)
    controls = Controls(gate=gate, tilt_deg=tilt, fetus=list(Fetus)[rng.choice(4, p=[0.55, 0.15, 0.15, 0.15])])
    peak = (Scanner(controls).pulse or Pulse()).peak_cm_s
    return replace(
        controls,
        scale_cm_s=max(8, peak / either((0.82, 0.9), (0.35, 0.66), (1.1, 1.22))),
        sweep_s=either((2.1, 4.4), (1.05, 1.18), (5.5, 7)),
        gain=either((0.8, 1.2), (0.25, 0.38), (1.8, 2)),
    )
