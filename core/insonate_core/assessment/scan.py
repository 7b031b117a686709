"""Assessing a whole scan: the one entry point."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike

import numpy as np

from insonate_core.assessment.doppler import Observation
from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.brain.agents import cached_network
from insonate_core.brain.clips import image_area
from insonate_core.brain.scoring import score_clip
from insonate_core.criteria.brain import BrainClip, judge_brain
from insonate_core.geometry import Box
from insonate_core.gestation import parse_gestation
from insonate_core.labels.model import Labels
from insonate_core.labels.store import LabelFile
from insonate_core.models import Models, Task
from insonate_core.scans import Scan, open_scan
from insonate_core.terms import Chart, Exam, Flow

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
    gestation: str | None = None,
    chart: Chart | None = None,
    early: Callable[[Assessment], None] | None = None,
) -> Assessment:
    """Assesses a still or a clip, as Doppler if it shows any and otherwise as a brain scan.

    `labels` are read from the file beside the scan unless given; `gestation` (such as "32+4") and `chart` replace
    those in them. `early` gets a Doppler assessment before the screen's text is read, with the site still pending.
    Raises `UnreadableScan`, whose message names the cause, if the file or one of its frames cannot be read.
    """
    with nullcontext(scan) if isinstance(scan, Scan) else open_scan(scan) as opened:
        first, notices = Observation.of(opened, 0, models), list[str]()
        if labels is None:
            file = LabelFile(opened.path, first.size)
            labels, notices = file.labels, file.notices
        days = labels.gestation_days if gestation is None else parse_gestation(gestation)
        labels = replace(labels, gestation_days=days, chart=Chart(chart or labels.chart))
        assessment = _assess(opened, first, labels, models or Models(), exam, progress, early)
    return replace(assessment, notices=tuple(notices))


def _assess(
    scan: Scan,
    first: Observation,
    labels: Labels,
    models: Models,
    exam: Exam | None,
    progress: Progress | None,
    early: Callable[[Assessment], None] | None,
) -> Assessment:
    probed = [first.layout]
    if (exam := exam or labels.exam) is None:
        count = np.clip(int(scan.times_s[-1] / _PROBE_EVERY_S), _FEWEST_PROBES, _MOST_PROBES)
        for index in np.unique(np.linspace(0, len(scan) - 1, count).astype(int))[1:]:
            if not probed[-1].is_doppler:
                probed.append(Observation.of(scan, int(index), models).layout)
        exam = Exam.DOPPLER if labels.frames or probed[-1].is_doppler else Exam.BRAIN
    if Exam(exam) is Exam.DOPPLER:
        assessment, best = _doppler(scan, first, labels, models, progress)
        if assessment.doppler is None:
            return assessment
        if early:
            early(assessment)
        frame, offered = best.judge(labels, assessment.frame, best.text), best.text.gestation_days
        return replace(assessment, doppler=frame, offered_gestation_days=offered or scan.gestation_days)
    brain = assess_brain(scan, image_area(first.image, probed), labels, models, progress)
    return Assessment(scan.path, len(scan), brain.best_frame, models[Task.BRAIN].name, brain=brain, labels=labels)


def assess_brain(
    scan: Scan, area: Box | None, labels: Labels, models: Models, progress: Progress | None = None
) -> BrainClip:
    return judge_brain(score_clip(scan, cached_network(models[Task.BRAIN]), area, progress), labels)


def _doppler(
    scan: Scan, first: Observation, labels: Labels, models: Models, progress: Progress | None
) -> tuple[Assessment, Observation]:
    timeline: list[float] = []
    best: tuple[tuple[float, ...], int, DopplerFrame | None, Observation] = ((), 0, None, first)
    next_spectrum_s = best_quality = -1.0
    for index, time_s in enumerate(scan.times_s):
        observation = Observation.of(scan, index, models) if index else first
        timeline.append(quality := observation.quality)
        if progress:
            progress(index, quality)
        due = time_s >= next_spectrum_s or index == len(scan) - 1
        if quality > best_quality or index in labels.frames or (observation.layout.strip and due):
            next_spectrum_s = time_s + _SPECTRUM_EVERY_S
            if frame := observation.judge(labels, index, None):
                best_quality, rank = max(best_quality, quality), frame_rank(frame, index in labels.frames, quality)
                best = (rank, index, frame, observation) if rank > best[0] else best
    _, index, frame, observation = best
    name = models[Task.GATES].name
    return Assessment(scan.path, len(scan), index, name, frame, tuple(timeline), labels=labels), observation


def frame_rank(frame: DopplerFrame, corrected: bool, quality: float) -> tuple[float, ...]:
    """A finding must never hide behind a better picture, so the worst flow comes first. Then the user's choice."""
    spectrum = frame.spectrum
    alarm = list(Flow).index(spectrum.end_diastolic_flow or Flow.PRESENT) if spectrum else 0
    return alarm, corrected, len(spectrum.measured) if spectrum else 0, quality
