"""An assessment as plain data, which is what `insonate assess --json` prints."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.criteria.brain import BrainClip
from insonate_core.geometry import Beam, FanBeam
from insonate_core.spectrum.centiles import Centile
from insonate_core.spectrum.findings import Scale, Spectrum
from insonate_core.terms import Measure

type Record = dict[str, Any]

_RATIOS = Measure.PI, Measure.RI, Measure.SD
_FIELDS = (
    "frames",
    "frame",
    "beam",
    "gate",
    "suggestions",
    "vessel",
    "spectrum",
    "printed",
    "disagreements",
    "centile",
    "offered_gestation_days",
    "criteria",
    "findings",
    "timeline",
    "brain",
    "model",
    "notices",
)


def error_record(path: Path | str, sentence: str | None) -> Record:
    return {"path": str(path), "error": sentence} | dict.fromkeys(_FIELDS)


def as_record(assessment: Assessment) -> Record:
    record = error_record(assessment.path, None)
    record |= {"frames": assessment.frames, "frame": assessment.frame, "suggestions": [], "findings": []}
    if assessment.doppler:
        record |= _doppler(assessment.doppler) | {"timeline": _numbers(assessment.timeline or (), 3)}
        record["offered_gestation_days"] = assessment.offered_gestation_days
    if assessment.brain:
        record["brain"] = _brain(assessment.brain)
    return record | {"model": assessment.model, "notices": list(assessment.notices)}


def _number(value: float | None, digits: int = 1) -> float | None:
    return None if value is None else round(float(value), digits)


def _numbers(values: Iterable[float], digits: int = 1) -> list[float | None]:
    return [_number(value, digits) for value in values]


def _beam(beam: Beam) -> Record:
    return (
        {"origin": _numbers(beam.origin)} if isinstance(beam, FanBeam) else {"direction": _numbers(beam.direction, 4)}
    )


def _doppler(frame: DopplerFrame) -> Record:
    gate = frame.gate
    return {
        "beam": frame.beam and _beam(frame.beam),
        "gate": gate
        and {
            "centre": _numbers(gate.centre),
            "insonation": _number(gate.insonation_deg),
            "vessel_angle": gate.vessel_deg and round(gate.vessel_deg, 1) % 180,
        },
        "suggestions": [
            {
                "box": _numbers(suggestion.box),
                "vessel_angle": round(suggestion.vessel_deg, 1) % 180,
                "insonation": _number(suggestion.insonation_deg),
                "score": _number(suggestion.score, 3),
                "labelled": suggestion.labelled,
            }
            for suggestion in frame.suggestions
        ],
        "vessel": frame.vessel and frame.vessel.value,
        "spectrum": frame.spectrum and _spectrum(frame.spectrum),
        "printed": {measure.value: value for measure, value in frame.printed.items()},
        "disagreements": [measure.value for measure in frame.disagreements],
        "centile": _centile(frame.centile),
        "criteria": {
            criterion.value: {
                "verdict": verdict.outcome.value,
                "reason": verdict.reason,
                "value": verdict.value,
                "advice": verdict.advice or None,
                "of_suggestion": verdict.of_suggestion,
                "overruled": verdict.overruled,
            }
            for criterion, verdict in frame.criteria.items()
        },
        "findings": [{"headline": finding.headline, "detail": finding.detail} for finding in frame.findings],
    }


def _brain(clip: BrainClip) -> Record:
    return {
        "scores": [math.floor(score * 1000) / 1000 for score in clip.scores.tolist()],  # never up, across 0.5
        "planes": [(plane := clip.plane(frame)) and plane.value for frame in range(len(clip.scores))],
        "verdict": clip.verdict.outcome.value,
        "reason": clip.verdict.reason,
        "advice": clip.verdict.advice or None,
        "runs": [list(run) for run in clip.runs],
        "best": {plane.value: frame for plane, frame in clip.best.items()},
        "missing": [plane.value for plane in clip.missing],
    }


def _measures(values: Mapping[Measure, float]) -> Record:
    return {measure.value: _number(values.get(measure), 3 if measure in _RATIOS else 1) for measure in Measure}


def _scale(scale: Scale | None) -> Record | None:
    return {"per_pixel": _number(scale.per_px, 7), "source": scale.source} if scale else None


def _centile(centile: Centile | None) -> Record | None:
    if centile is None:
        return None
    return {"chart": centile.chart.value, "gestation_days": centile.gestation_days, "value": _number(centile.value)}


def _spectrum(spectrum: Spectrum) -> Record:
    measured = spectrum.measured
    return {
        "baseline": _number(spectrum.strip.baseline),
        "axis_end": _number(spectrum.axis_end),
        "side": spectrum.side.value,
        "waveforms": [
            {
                "peak": _numbers(beat.peak),
                "height": _number(beat.height, 3),
                "clarity": beat.clarity.value,
                "clipped": beat.clipped,
                "averaged": beat in measured,
                **_measures(spectrum.of_beat(beat)),
            }
            for beat in spectrum.waveforms
        ],
        **_measures(spectrum.means),
        "velocity_scale": _scale(spectrum.cm_s),
        "time_scale": _scale(spectrum.seconds),
        "end_diastolic_flow": spectrum.end_diastolic_flow and spectrum.end_diastolic_flow.value,
    }
