"""Pass or scan again, from a brain clip's scores and whatever a user has marked."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from insonate_core.brain.findings import Scored
from insonate_core.criteria.verdicts import Verdict
from insonate_core.geometry import Array
from insonate_core.labels.model import Labels
from insonate_core.regions import runs
from insonate_core.terms import Outcome, Plane, Quality
from insonate_core.thresholds import FEWEST_QUALIFIED_FRAMES, QUALIFIED_SCORE, SURE_PLANE

_PLANES = list(Plane)
_ADVICE = "Scan again: find the axial view with the midline level, and hold still there."


@dataclass(frozen=True, eq=False)
class BrainClip:
    scored: Scored
    """The model's own answer, before the user's marks."""
    scores: Array
    plane_numbers: Array
    """For each frame, a place in `Plane`, or -1 if it is not qualified."""
    runs: tuple[tuple[int, int], ...]
    """The first and last frame of each run of qualified frames."""
    best: Mapping[Plane, int]
    """The best frame of each plane that was seen."""
    verdict: Verdict

    def plane(self, frame: int) -> Plane | None:
        return _PLANES[number] if (number := self.plane_numbers[frame]) >= 0 else None

    @property
    def missing(self) -> list[Plane]:
        return [plane for plane in Plane if plane not in self.best]

    @property
    def best_frame(self) -> int:
        return max(self.best.values(), key=lambda frame: self.scores[frame], default=int(self.scores.argmax()))


def judge_brain(scored: Scored, labels: Labels) -> BrainClip:
    scores, marked = scored.scores.copy(), np.zeros(len(scored.scores), bool)
    weights = ndimage.uniform_filter1d(scored.planes * scores[:, None], 5, axis=0, mode="nearest")
    planes = weights / (weights.sum(axis=1, keepdims=True) + 1e-9)
    for run in labels.runs:
        frames = slice(run.first, run.last + 1)
        if run.quality is not Quality.UNSURE:
            scores[frames], marked[frames] = run.quality, run.quality is Quality.QUALIFIED
        if run.plane:
            planes[frames] = [plane is run.plane for plane in Plane]
    qualified, fewest = scores >= QUALIFIED_SCORE, min(FEWEST_QUALIFIED_FRAMES, len(scores))
    numbers = np.where(qualified, planes.argmax(axis=1), -1)

    held = marked.copy()  # frames that both agents, or the user, stand by
    for frames in runs(qualified):
        held[frames] |= frames.stop - frames.start >= fewest and scored.ratings[frames].max() >= 0.5
    best = {}
    for number, plane in enumerate(Plane):
        own = held & (numbers == number)
        clear = np.count_nonzero(own & (scores * planes[:, number] >= SURE_PLANE)) >= fewest
        if (own & marked).any() or clear or (own.any() and number == np.bincount(numbers[held]).argmax()):
            best[plane] = int((own * (scores + scored.scores / 100) * planes[:, number]).argmax())
    head = max((run.stop - run.start for run in runs(scored.heads >= 0.5)), default=0) >= fewest
    spans = tuple((run.start, run.stop - 1) for run in runs(qualified))
    return BrainClip(scored, scores, numbers, spans, best, _verdict(list(best), bool(qualified.any()), head, labels))


def _verdict(seen: list[Plane], glimpsed: bool, head: bool, labels: Labels) -> Verdict:
    if labels.passes is not None:
        outcome, value = (Outcome.PASS, "pass") if labels.passes else (Outcome.FAIL, "scan again")
        return Verdict(outcome, "Rated by a user.", value, overruled=True)
    if seen:
        reason = f"Fit to measure on: the {' and '.join(seen)} plane{'s' * (len(seen) > 1)}."
        missing = [plane for plane in Plane if plane not in seen]
        advice = (
            f"Not a complete examination: the {' and '.join(missing)} {'is' if len(missing) == 1 else 'are'} missing."
        )
        return Verdict(Outcome.PASS, reason, "pass", advice if missing else "")
    if glimpsed:
        return Verdict(
            Outcome.FAIL, "A standard plane was only glimpsed, too briefly to rely on.", "scan again", _ADVICE
        )
    if head:
        return Verdict(Outcome.FAIL, "The head is in view, but no frame shows a standard plane.", "scan again", _ADVICE)
    return Verdict(Outcome.UNKNOWN, "No fetal head was recognised.", "no head in view")
