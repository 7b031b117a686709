"""One scan's row of an audit. It holds nothing that identifies the patient."""

from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.labels.model import Corrections
from insonate_core.reports.names import anonymous, without_names
from insonate_core.scans.scan import Details
from insonate_core.terms import Criterion, Measure

type Row = dict[str, str | float | None]

GROUPS = "month", "scanner", "operator"
COLUMNS = (
    *("id", "error", "findings", "end_diastolic_flow", "exam", "vessel", *GROUPS),
    *Criterion,
    *("has_gate", "insonation_deg", "waveforms", "height", *Measure, "gestation_days", "pi_centile"),
    *(f"{criterion}_reason" for criterion in Criterion),
    *(
        "brain",
        "brain_planes",
        "brain_reason",
        "overrides",
        "override_notes",
        "done",
        "labels_amiss",
        "frames",
        "model",
    ),
)


def row_of(assessment: Assessment, details: Details) -> Row:
    row: Row = {name: anonymous(getattr(details, name), details) for name in GROUPS}
    row |= {"frames": assessment.frames, "model": assessment.model, "done": _flag(assessment.labels.done)}
    row |= {"labels_amiss": _flag(bool(assessment.notices)), "gestation_days": assessment.labels.gestation_days}
    if frame := assessment.doppler:
        row |= _doppler(frame, assessment.labels.on(assessment.frame), details)
    if brain := assessment.brain:
        row |= {"exam": "brain", "brain": brain.verdict.outcome, "brain_reason": brain.verdict.reason}
        row |= {"brain_planes": "; ".join(brain.best), "overrides": "rating" * brain.verdict.overruled}
    return {name: round(value, 3) if isinstance(value, float) else value for name, value in row.items()}


def _flag(value: bool) -> str:
    return "yes" if value else "no"


def _doppler(frame: DopplerFrame, corrections: Corrections, details: Details) -> Row:
    frame = without_names(frame, details)
    overrules = [*corrections.verdicts.items(), ("flow", corrections.flow), ("vessel", corrections.vessel)]
    row: Row = {
        "exam": "doppler",
        "vessel": frame.vessel,
        "findings": "; ".join(finding.headline for finding in frame.findings),
        "has_gate": _flag(frame.gate is not None),
        "insonation_deg": frame.gate.insonation_deg if frame.gate else None,
        "pi_centile": frame.centile.value if frame.centile else None,
        "overrides": "; ".join(f"{name}: {one.value}" for name, one in overrules if one),
        "override_notes": anonymous("; ".join(one.note for _, one in overrules if one and one.note), details),
    }
    for criterion, verdict in frame.criteria.items():
        # What is said of a suggestion is not the operator's technique.
        row |= {criterion: None if verdict.of_suggestion else verdict.outcome, f"{criterion}_reason": verdict.reason}
    if spectrum := frame.spectrum:
        row |= {"end_diastolic_flow": spectrum.end_diastolic_flow, "waveforms": len(spectrum.waveforms)}
        row |= {"height": spectrum.height} | {str(measure): value for measure, value in spectrum.means.items()}
    return row
