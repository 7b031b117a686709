"""Phrases that the window and the terminal share."""

from insonate_core.assessment.results import DopplerFrame
from insonate_core.criteria.vessel import NAMES
from insonate_core.gestation import gestation_words
from insonate_core.spectrum.centiles import DAYS, TITLES
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Criterion, Measure, Outcome, Vessel

NO_DOPPLER = "No colour Doppler or spectrum was found."
CAUTION = "Insonate is not a certified medical device, and has had no clinical validation. Check what it says by eye."
MARKS = {Outcome.PASS: "✓", Outcome.FAIL: "✗", Outcome.UNKNOWN: "?"}
MEASURES = {
    Measure.PI: ("PI", "", 2),
    Measure.RI: ("RI", "", 2),
    Measure.SD: ("S/D", "", 2),
    Measure.PSV: ("PSV", "cm/s", 1),
    Measure.EDV: ("EDV", "cm/s", 1),
    Measure.TAMAX: ("TAmax", "cm/s", 1),
    Measure.HEART_RATE: ("Rate", "bpm", 0),
}
"""The name, unit and decimal places of each."""


def technique(frame: DopplerFrame) -> str:
    return f"{frame.met} of {len(Criterion)} met"


def number(measure: Measure, value: float | None) -> str:
    return "–" if value is None else f"{value:.{MEASURES[measure][2]}f}"


def measurements(frame: DopplerFrame) -> list[tuple[str, str, str]]:
    """The name, our value and the scanner's of each measure that either has. ≠ marks a disagreement."""
    ours, rows = frame.spectrum.means if frame.spectrum else {}, []
    for measure, (name, unit, _) in MEASURES.items():
        if measure in ours or measure in frame.printed:
            theirs = "≠ " * (measure in frame.disagreements) + number(measure, frame.printed.get(measure))
            rows.append((f"{name}, {unit}" if unit else name, number(measure, ours.get(measure)), theirs))
    return rows


def disagreement(frame: DopplerFrame) -> str:
    names = " and ".join(MEASURES[measure][0] for measure in frame.disagreements)
    return f"Our {names} and the scanner's disagree: check both traces." if names else ""


def vessel(frame: DopplerFrame) -> str:
    return NAMES[frame.vessel].capitalize() if frame.vessel else "Vessel not named"


def centile_note(frame: DopplerFrame) -> str:
    if (centile := frame.centile) is None:
        if not (frame.spectrum and Measure.PI in frame.spectrum.means):
            return ""
        lacks = "no gestational age" if frame.vessel is Vessel.UMBILICAL else "not known to be the umbilical artery"
        return f"PI not interpreted: {lacks}."
    title, days = TITLES[centile.chart], DAYS[centile.chart]
    if centile.value is None:
        covers = f"{gestation_words(days[0])} to {gestation_words(days[-1])}"
        return f"PI not interpreted: the {title} chart covers {covers} weeks."
    place = "under centile 1" if centile.value < 1 else "over centile 99" if centile.value > 99 else ""
    return f"PI is {place or f'on centile {centile.value:.0f}'} at {gestation_words(centile.gestation_days)} ({title})."


def flow_note(frame: DopplerFrame) -> str:
    """What to say where there is no finding. It is never "normal"."""
    if (spectrum := frame.spectrum) is None:
        return "There is no spectrum, so end-diastolic flow was not judged."
    if frame.text is None and not spectrum.strip.sure:
        return "The axis is being read, to place the baseline."
    if spectrum.flow_overruled:
        return f"A user set end-diastolic flow as {spectrum.flow_overruled}."
    if not spectrum.diastoles:
        return "End-diastolic flow could not be judged." + " Check the baseline." * bool(spectrum.waveforms)
    return "End-diastolic flow is present in every readable beat."


def measurements_note(spectrum: Spectrum | None) -> str:
    if spectrum is None or not (count := len(spectrum.measured)):
        return "There are no clear, unclipped waveforms to measure."
    if not (spectrum.strip.sure or spectrum.strip.drawn):
        return "No baseline is drawn. Drag it into place, or nudge it to confirm it, to get the indices."
    scales = {"Velocity": spectrum.cm_s, "Time": spectrum.seconds}
    notes = [f"{name} from {scale.source}." if scale else f"No {name.lower()} scale." for name, scale in scales.items()]
    return " ".join([f"Mean of {count} beat{'s' * (count > 1)}.", *notes])
