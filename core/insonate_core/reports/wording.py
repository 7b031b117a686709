"""Phrases that the window and the terminal share."""

from insonate_core.assessment.results import DopplerFrame
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Criterion

NO_DOPPLER = "No colour Doppler or spectrum was found."


def technique(frame: DopplerFrame) -> str:
    return f"{frame.met} of {len(Criterion)} met"


def measurements(spectrum: Spectrum) -> list[tuple[str, str]]:
    """The name and value of each index that could be measured."""
    values = (
        ("PI", spectrum.pi, "{:.2f}"),
        ("RI", spectrum.ri, "{:.2f}"),
        ("S/D", spectrum.sd, "{:.2f}"),
        ("PSV", spectrum.psv_cm_s, "{:.0f} cm/s"),
        ("Rate", spectrum.heart_rate, "{:.0f} bpm"),
    )
    return [(name, form.format(value)) for name, value, form in values if value is not None]


def flow_note(spectrum: Spectrum | None) -> str:
    """What to say where there is no finding. It is never "normal"."""
    if spectrum is None:
        return "There is no spectrum, so end-diastolic flow was not judged."
    if spectrum.flow_overruled:
        return f"A user set end-diastolic flow as {spectrum.flow_overruled}."
    if not spectrum.diastoles:
        return "End-diastolic flow could not be judged."
    return "End-diastolic flow is present in every readable beat."


def measurements_note(spectrum: Spectrum | None) -> str:
    if spectrum is None or not (count := len(spectrum.measured)):
        return "There are no clear, unclipped waveforms to measure."
    return f"From {count} beat{'s' * (count > 1)}. PI not interpreted."
