"""What the spectrum says of the fetus. No fault of technique cancels a finding."""

from insonate_core import thresholds as limit
from insonate_core.criteria.verdicts import Finding
from insonate_core.gates.findings import Gate
from insonate_core.gestation import gestation_words
from insonate_core.labels.model import Overrule
from insonate_core.spectrum.centiles import TITLES, Centile, pi_at
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Flow, Measure, Vessel


def find(
    spectrum: Spectrum | None,
    gate: Gate | None = None,
    vessel: Vessel | None = None,
    overrule: Overrule[Flow] | None = None,
    wall_filter_hz: float | None = None,
    centile: Centile | None = None,
) -> tuple[Finding, ...]:
    flow = _end_diastolic(spectrum, gate, wall_filter_hz) if spectrum else None
    if overrule and overrule.value is not Flow.PRESENT:
        flow = Finding(f"{overrule.value.capitalize()} end-diastolic flow", f"Set by a user. {overrule.note}".strip())
    may_be_cord = vessel in (None, Vessel.UMBILICAL)
    rate = _heart_rate(spectrum) if spectrum and may_be_cord else None
    return tuple(filter(None, [flow, _high_pi(centile) if centile else None, rate]))


def _high_pi(centile: Centile) -> Finding | None:
    if centile.value is None or centile.value <= limit.HIGH_CENTILE:
        return None
    when = f"{gestation_words(centile.gestation_days)} weeks"
    bound = pi_at(centile.chart, centile.gestation_days, limit.HIGH_CENTILE)
    detail = f"PI is {centile.pi:.2f}, against {bound:.2f} at {when} on the {TITLES[centile.chart]} chart."
    return Finding(f"PI above the {limit.HIGH_CENTILE}th centile", detail)


def _end_diastolic(spectrum: Spectrum, gate: Gate | None, wall_filter_hz: float | None) -> Finding | None:
    if (flow := spectrum.end_diastolic_flow) is None or flow is Flow.PRESENT:
        return None
    notes = [f"{flow.capitalize()} in {spectrum.diastoles.count(flow)} of {len(spectrum.diastoles)} beats."]
    if flow is Flow.ABSENT:
        if spectrum.reversal_hidden:
            notes.append("Reversed flow cannot be excluded: the other side of the baseline is not clear to see.")
        if gate and gate.insonation_deg is not None and gate.insonation_deg >= limit.MOST_INSONATION_DEG:
            notes.append(f"The steep angle ({gate.insonation_deg:.0f}°) can mimic this.")
        if wall_filter_hz is None:
            notes.append(f"A wall filter above {limit.HIGHEST_WALL_FILTER_HZ} Hz can mimic this.")
        elif wall_filter_hz > limit.HIGHEST_WALL_FILTER_HZ:
            notes.append(f"The screen shows a wall filter of {wall_filter_hz:.0f} Hz, which can mimic this.")
    return Finding(f"{flow.capitalize()} end-diastolic flow", " ".join(notes))


def _heart_rate(spectrum: Spectrum) -> Finding | None:
    if (rate := spectrum.means.get(Measure.HEART_RATE)) is None or limit.SLOWEST_BPM <= round(
        rate
    ) <= limit.FASTEST_BPM:
        return None
    bound = f"under {limit.SLOWEST_BPM}" if rate < limit.SLOWEST_BPM else f"over {limit.FASTEST_BPM}"
    return Finding(f"Heart rate {bound}", f"Measured at {rate:.0f} bpm.")
