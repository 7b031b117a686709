"""Assessing a whole scan: the one entry point."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike

import numpy as np

from insonate_core.assessment.doppler import Observation
from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.brain.agents import cached_network
from insonate_core.brain.clips import image_area
from insonate_core.brain.scoring import score_clip
from insonate_core.criteria.brain import judge_brain
from insonate_core.labels.model import Labels
from insonate_core.labels.store import LabelFile
from insonate_core.models import Models, Task
from insonate_core.scans import Scan, open_scan
from insonate_core.terms import Exam, Flow

type Progress = Callable[[int, float], None]
"""Called with each frame's number and quality. It may raise, to stop the work."""

_FEWEST_PROBES, _MOST_PROBES, _PROBE_EVERY_S = 5, 60, 2
_SPECTRUM_EVERY_S = 0.5


def assess(
    scan: Scan | str | PathLike[str],
    *,
    labels: Labels | None = None,
    models: Models | None = None,
    exam: Exam | None = None,
    progress: Progress | None = None,
) -> Assessment:
    """Assesses a still or a clip, as Doppler if it shows any and otherwise as a brain scan.

    `labels` are read from the file beside the scan unless given. Raises `UnreadableScan`, whose message names the
    cause, if the file or one of its frames cannot be read.
    """
    if not isinstance(scan, Scan):
        with open_scan(scan) as opened:
            return assess(opened, labels=labels, models=models, exam=exam, progress=progress)
    first, notices, models = Observation.of(scan, 0, models), (), models or Models()
    if labels is None:
        file = LabelFile(scan.path, first.size)
        labels, notices = file.labels, tuple(file.notices)  # type: ignore[assignment]

    probed = [first.layout]
    if (exam := exam or labels.exam) is None:
        count = np.clip(int(scan.times_s[-1] / _PROBE_EVERY_S), _FEWEST_PROBES, _MOST_PROBES)
        for index in np.unique(np.linspace(0, len(scan) - 1, count).astype(int))[1:]:
            if not probed[-1].is_doppler:
                probed.append(Observation.of(scan, int(index), models).layout)
        exam = Exam.DOPPLER if labels.frames or probed[-1].is_doppler else Exam.BRAIN
    if exam is Exam.DOPPLER:
        return replace(_doppler(scan, first, labels, models, progress), notices=notices)
    model = models[Task.BRAIN]
    brain = judge_brain(score_clip(scan, cached_network(model), image_area(first.image, probed), progress), labels)
    return Assessment(scan.path, len(scan), brain.best_frame, model.name, brain=brain, labels=labels, notices=notices)


def _doppler(scan: Scan, first: Observation, labels: Labels, models: Models, progress: Progress | None) -> Assessment:
    timeline: list[float] = []
    best: tuple[tuple[float, ...], int, DopplerFrame | None] = ((), 0, None)
    next_spectrum_s = best_quality = -1.0
    for index, time_s in enumerate(scan.times_s):
        observation = Observation.of(scan, index, models) if index else first
        timeline.append(quality := observation.quality)
        if progress:
            progress(index, quality)
        due = time_s >= next_spectrum_s or index == len(scan) - 1
        if quality > best_quality or index in labels.frames or (observation.layout.strip and due):
            next_spectrum_s = time_s + _SPECTRUM_EVERY_S
            if frame := observation.judge(labels.on(index)):
                best_quality, rank = max(best_quality, quality), _rank(frame, index in labels.frames, quality)
                best = (rank, index, frame) if rank > best[0] else best
    _, index, frame = best
    return Assessment(scan.path, len(scan), index, models[Task.GATES].name, frame, tuple(timeline), labels=labels)


def _rank(frame: DopplerFrame, corrected: bool, quality: float) -> tuple[float, ...]:
    """A finding must never hide behind a better picture, so the worst flow comes first. Then the user's choice."""
    spectrum = frame.spectrum
    alarm = list(Flow).index(spectrum.end_diastolic_flow or Flow.PRESENT) if spectrum else 0
    return alarm, corrected, len(spectrum.measured) if spectrum else 0, quality
