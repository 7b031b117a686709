"""What the spectrum says of the fetus. No fault of technique cancels a finding."""

from insonate_core import thresholds as limit
from insonate_core.criteria.verdicts import Finding
from insonate_core.gates.findings import Gate
from insonate_core.labels.model import Overrule
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Flow, Vessel


def find(
    spectrum: Spectrum | None, gate: Gate | None, vessel: Vessel | None, overrule: Overrule[Flow] | None
) -> tuple[Finding, ...]:
    flow = _end_diastolic(spectrum, gate) if spectrum else None
    if overrule and overrule.value is not Flow.PRESENT:
        flow = Finding(f"{overrule.value.capitalize()} end-diastolic flow", f"Set by a user. {overrule.note}".strip())
    may_be_cord = vessel in (None, Vessel.UMBILICAL)
    return tuple(filter(None, [flow, _heart_rate(spectrum) if spectrum and may_be_cord else None]))


def _end_diastolic(spectrum: Spectrum, gate: Gate | None) -> Finding | None:
    if (flow := spectrum.end_diastolic_flow) is None or flow is Flow.PRESENT:
        return None
    notes = [f"{flow.capitalize()} in {spectrum.diastoles.count(flow)} of {len(spectrum.diastoles)} beats."]
    if flow is Flow.ABSENT:
        if spectrum.reversal_hidden:
            notes.append("Reversed flow cannot be excluded: the other side of the baseline is not clear to see.")
        if gate and gate.insonation_deg is not None and gate.insonation_deg >= limit.MOST_INSONATION_DEG:
            notes.append(f"The steep angle ({gate.insonation_deg:.0f}°) can mimic this.")
        notes.append("A wall filter above 60 Hz can mimic this.")
    return Finding(f"{flow.capitalize()} end-diastolic flow", " ".join(notes))


def _heart_rate(spectrum: Spectrum) -> Finding | None:
    if (rate := spectrum.heart_rate) is None or limit.SLOWEST_BPM <= round(rate) <= limit.FASTEST_BPM:
        return None
    bound = f"under {limit.SLOWEST_BPM}" if rate < limit.SLOWEST_BPM else f"over {limit.FASTEST_BPM}"
    return Finding(f"Heart rate {bound}", f"Measured at {rate:.0f} bpm.")
