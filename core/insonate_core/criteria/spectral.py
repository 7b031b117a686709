"""Clarity, sweep and range."""

from collections.abc import Sequence

from insonate_core import thresholds as limit
from insonate_core.criteria.verdicts import Verdict
from insonate_core.spectrum.findings import Spectrum, Waveform
from insonate_core.terms import Outcome

_NO_SPECTRUM = Verdict(Outcome.UNKNOWN, "There is no spectrum.", "no spectrum")
_NO_WAVEFORMS = Verdict(Outcome.UNKNOWN, "There are no waveforms to measure.", "no waveforms")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _steady(beats: Sequence[Waveform]) -> bool:
    sizes = [beat.systolic_px for beat in beats], [beat.length_px for beat in beats]
    return all(min(values) >= (1 - limit.STEADY_SPREAD) * max(values) for values in sizes)


def judge_clarity(spectrum: Spectrum | None) -> Verdict:
    if spectrum is None:
        return _NO_SPECTRUM
    if spectrum.flooded:
        return Verdict(Outcome.FAIL, "Noise floods the background.", "flooded", "Lower the receiver gain.")
    if not (spectrum.diastoles or spectrum.waveforms):
        advice = "Put the gate on the artery, and adjust the receiver gain."
        return Verdict(Outcome.FAIL, "No arterial pulse stands out on the spectrum.", "no pulse", advice)
    need, longest = limit.FEWEST_CLEAR_BEATS, max(map(len, spectrum.clear_runs), default=0)
    value = _counted(longest, "clear beat")
    if any(_steady(run[at : at + need]) for run in spectrum.clear_runs for at in range(len(run) - need + 1)):
        return Verdict(Outcome.PASS, f"{longest} waveforms in a row are clear.", value)
    if longest >= need:
        reason = "The beats are uneven, as with fetal breathing or movement."
        return Verdict(Outcome.FAIL, reason, "uneven beats", "Wait until the fetus is still.")
    if longest == len(spectrum.waveforms):
        return Verdict(Outcome.FAIL, f"Fewer than {need} complete waveforms show.", value, "Record more beats.")
    advice = "Raise the receiver gain, not the output power, or centre the gate on the artery."
    return Verdict(Outcome.FAIL, f"The trace is faint: {need} clear waveforms in a row are needed.", value, advice)


def judge_sweep(spectrum: Spectrum | None) -> Verdict:
    if spectrum is None:
        return _NO_SPECTRUM
    if not (spectrum.diastoles or spectrum.waveforms):
        return _NO_WAVEFORMS
    count = len(spectrum.waveforms)
    value, shown = _counted(count, "waveform"), f"The strip holds {_counted(count, 'complete waveform')}"
    if limit.FEWEST_WAVEFORMS <= count <= limit.MOST_WAVEFORMS:
        return Verdict(Outcome.PASS, f"{shown}.", value)
    advice = "Use a faster sweep." if count > limit.MOST_WAVEFORMS else "Use a slower sweep, and let the strip fill."
    return Verdict(
        Outcome.FAIL, f"{shown}; it should hold {limit.FEWEST_WAVEFORMS} to {limit.MOST_WAVEFORMS}.", value, advice
    )


def judge_range(spectrum: Spectrum | None) -> Verdict:
    if spectrum is None:
        return _NO_SPECTRUM
    if (height := spectrum.height) is None:
        return _NO_WAVEFORMS
    if spectrum.side in spectrum.strip.cut_off:
        reason = "The picture ends at the strip's edge, so the axis may go further."
        return Verdict(Outcome.UNKNOWN, reason, "edge not seen", "Drag the axis end to confirm it.")
    if any(waveform.clipped for waveform in spectrum.waveforms):
        return Verdict(Outcome.FAIL, "Peaks run off the strip.", "clipped", "Raise the scale, or shift the baseline.")
    value = f"{height:.0%}"
    if height > limit.LEAST_HEIGHT:
        return Verdict(Outcome.PASS, f"The waveforms fill {value} of the axis.", value)
    reason = f"The waveforms fill {value} of the axis; they should fill over {limit.LEAST_HEIGHT:.0%}."
    return Verdict(Outcome.FAIL, reason, value, "Lower the scale.")
