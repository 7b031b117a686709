"""From frames to guidance. Every verdict comes from the assessment that Review uses."""

from collections import deque
from datetime import datetime
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from insonate_core.assessment.doppler import Observation
from insonate_core.assessment.results import DopplerFrame
from insonate_core.assessment.scan import assess_brain, frame_rank
from insonate_core.brain.clips import image_area
from insonate_core.criteria.verdicts import Finding
from insonate_core.errors import InsonateError
from insonate_core.folders import replacing
from insonate_core.geometry import Array
from insonate_core.labels.model import Labels
from insonate_core.live.feed import Captured
from insonate_core.live.hints import Steady, brain_hint, doppler_hint
from insonate_core.live.pulsation import Pulsation
from insonate_core.live.reading import Reader
from insonate_core.live.results import Guidance, Mode
from insonate_core.live.tracking import Tracker
from insonate_core.models import Models
from insonate_core.scans import Still
from insonate_core.scans.writing import write_clip

RECENT_S, _MOST_RECENT_BYTES = 5, 400_000_000
_LAYOUT_EVERY_S = 0.4
_HOLDS_S = _LAYOUT_EVERY_S  # so a new mode, hint or finding shows only once two layouts agree on it
_FINDING_STAYS_S = 8
_LONGEST_STEP_S = 1  # a longer gap is a break in the picture, and no Doppler time


class Guide:
    """Give it frames in order, from one thread. It may be given as few of them as it has time for."""

    def __init__(self, models: Models | None = None) -> None:
        self._models, self.reader, self._tracker, self._pulsation = models or Models(), Reader(), Tracker(), Pulsation()
        self._mode, self._hint = Steady[Mode | None](None, _HOLDS_S), Steady("Hold still.", _HOLDS_S)
        self._alarm = Steady[tuple[str, ...]]((), _HOLDS_S)
        self._findings: dict[str, tuple[float, Finding]] = {}
        self._recent: deque[tuple[Captured, tuple[float, ...]]] = deque()
        self._moved: tuple[float, Array] | None = None
        self._observation: Observation | None = None
        self._last_s: float | None = None
        self._was_frozen, self.doppler_s, self._layout_due_s = False, 0.0, 0.0

    def step(self, captured: Captured) -> Guidance:
        image, now = captured.image, captured.time_s
        elapsed_s, self._last_s = min(now - (now if self._last_s is None else self._last_s), _LONGEST_STEP_S), now
        frozen = self._is_frozen(captured)
        observation = self._observation = self._observe(captured, frozen)
        layout = observation.layout
        seen = Mode.SPECTRUM if layout.strip else Mode.COLOUR if layout.colour else Mode.B_MODE
        before, mode = self._mode.value, self._mode.update(seen, now) or seen
        if mode is not before:
            self._tracker, self._pulsation = Tracker(), Pulsation()
        self.doppler_s += elapsed_s * (mode is not Mode.B_MODE and not frozen)

        frame, plane = None, ""
        # A label typed over the image is not seen to change, so the text is read once more on freezing.
        text = self.reader.text(image, layout, again=frozen and not self._was_frozen) if layout.is_doppler else None
        if layout.is_doppler and (frame := observation.judge(Labels(), 0, text)):
            self._pulsation.add(image, frame.colour_box, now)
            tracked = self._tracker.update(frame.suggestions, elapsed_s, frame.beam, self._pulsation.arterial)
            frame = observation.judge(Labels(), 0, text, tracked) or frame
            hint, rank = doppler_hint(frame), (1, *frame_rank(frame, False, observation.quality))
        else:
            brain = assess_brain(Still(image), image_area(image, [layout]), Labels(), self._models)
            hint, rank = brain_hint(brain.verdict), (0, float(brain.scores[0]))
            plane = f"Quality {brain.scores[0]:.2f}: {brain.plane(0) or 'not a standard plane'}"
        if not (frozen and self._was_frozen):
            self._remember(captured, rank)
        self._was_frozen, findings = frozen, self._lasting_findings(frame, now)
        return Guidance(now, mode, frozen, self._hint.update(hint, now), findings, self.doppler_s, frame, plane)

    def _observe(self, captured: Captured, frozen: bool) -> Observation:
        """The cord moves from frame to frame, but the screen's layout seldom does, so it is found less often."""
        last, image = self._observation, captured.image
        if last and frozen and self._was_frozen:
            return last
        if last and not frozen and image.shape == last.image.shape and captured.time_s < self._layout_due_s:
            return last.followed_by(image)
        self._layout_due_s = captured.time_s + _LAYOUT_EVERY_S
        return Observation(image, self._models)

    def _is_frozen(self, captured: Captured) -> bool:
        """Against the last frame that differed, so that slow movement adds up. A clock or a pointer may still move."""
        small = cv2.resize(captured.image[::2, ::2], (160, 90), interpolation=cv2.INTER_AREA)
        if self._moved is None or np.count_nonzero(cv2.absdiff(small, self._moved[1]) > 6) > small.size / 1000:
            self._moved = captured.time_s, small
        return captured.time_s - self._moved[0] > 0.7

    def _lasting_findings(self, frame: DopplerFrame | None, now: float) -> tuple[Finding, ...]:
        """The seam of a sweeping strip can fake one for a moment. A real one stays up after its beat has gone."""
        found = frame.findings if frame else ()
        held = self._alarm.update(tuple(finding.headline for finding in found), now)
        self._findings |= {finding.headline: (now, finding) for finding in found if finding.headline in held}
        return tuple(finding for at, finding in self._findings.values() if now - at < _FINDING_STAYS_S)

    def _remember(self, captured: Captured, rank: tuple[float, ...]) -> None:
        recent = self._recent
        if recent and recent[-1][0].image.shape != captured.image.shape:
            recent.clear()
        recent.append((captured, rank))
        while (
            recent[0][0].time_s < captured.time_s - RECENT_S or len(recent) * captured.image.nbytes > _MOST_RECENT_BYTES
        ):
            recent.popleft()

    def keep(self, folder: Path, *, clip: bool) -> Path:
        """Saves the best recent frame, or the last seconds, as a new scan."""
        if not (recent := list(self._recent)):
            raise InsonateError("There is no picture to keep yet.")
        path = folder / f"live-{datetime.now():%Y%m%d-%H%M%S-%f}.{'mp4' if clip else 'png'}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if clip:
                write_clip(path, ((captured.time_s - recent[0][0].time_s, captured.image) for captured, _ in recent))
            else:
                with replacing(path) as file:
                    PIL.Image.fromarray(max(reversed(recent), key=lambda pair: pair[1])[0].image).save(file, "PNG")
        except OSError as error:
            raise InsonateError(f"The picture cannot be saved ({error.strerror}).") from error
        return path

    def close(self) -> None:
        self.reader.close()
