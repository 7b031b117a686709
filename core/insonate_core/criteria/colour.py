"""Site and angle."""

from collections.abc import Sequence
from dataclasses import replace

from insonate_core.criteria.verdicts import Verdict
from insonate_core.gates.findings import Gate, Suggestion
from insonate_core.geometry import turn_deg
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Outcome
from insonate_core.thresholds import MOST_INSONATION_DEG, OTHER_FLOW_IN_CORD, PASSING_SITE, SURE_NOT_SITE, SURE_SITE

_NO_COLOUR = Verdict(Outcome.UNKNOWN, "There is no colour flow to judge by.", "no colour flow")
_NO_GATE = Verdict(Outcome.UNKNOWN, "No gate was found on the image.", "no gate", "Place the gate where it was.")
_NO_BEAM = Verdict(Outcome.UNKNOWN, "The beam's direction was not found.", "no beam", "Draw the beam on the image.")
_FIND_A_LOOP = "Look for a loop of cord floating in fluid, away from the fetus and the placenta."


def judge_site(
    has_flow: bool, gate: Gate | None, suggestions: Sequence[Suggestion], spectrum: Spectrum | None, named_cord: bool
) -> Verdict:
    """`named_cord` if the screen or a user calls the vessel umbilical, which rules out most of what else it may be."""
    if gate and any(site.labelled and site.box.contains(gate.centre) for site in suggestions):
        return Verdict(Outcome.PASS, "The gate is on a site that a user labelled as free-loop artery.", "free loop")
    if not has_flow:
        return _NO_COLOUR
    if gate and gate.rejected:
        reason = "A user labelled the gate's place as no free-loop artery."
        return Verdict(Outcome.FAIL, reason, "not a free loop", _FIND_A_LOOP)
    if gate is None or gate.reading is None:
        if spectrum:
            return _NO_GATE
        if suggestions:
            return Verdict(Outcome.PASS, "A suitable site is in view.", "in view", of_suggestion=True)
        reason = "No free loop of cord was recognised."
        return Verdict(Outcome.UNKNOWN, reason, "none seen", _FIND_A_LOOP, of_suggestion=True)

    reading = gate.reading.given_cord(OTHER_FLOW_IN_CORD) if named_cord else gate.reading
    advice = "Move to gate 1, on a free loop." if suggestions else _FIND_A_LOOP
    # Colour alone often cannot tell the cord's vessels apart, but a pulsing spectrum from this gate can.
    # Noise from too much gain can pass for a pulse.
    pulses = bool(spectrum and (spectrum.diastoles or spectrum.waveforms) and not (gate.moved or spectrum.flooded))
    on_artery = reading.free_artery + reading.free_vein * pulses
    if on_artery >= SURE_SITE and (named_cord or reading.free_artery + reading.free_vein >= PASSING_SITE):
        return Verdict(Outcome.PASS, "The gate is on an artery in a free loop of cord.", "free loop")
    if on_artery <= SURE_NOT_SITE:
        if reading.nothing >= SURE_SITE and not pulses:
            return Verdict(Outcome.FAIL, "There is no colour flow at the gate.", "off the vessel", advice)
        if reading.free_vein >= SURE_SITE:
            return Verdict(Outcome.FAIL, "The gate is on the umbilical vein.", "on the vein", advice)
        if reading.other_flow >= SURE_SITE:
            return Verdict(
                Outcome.FAIL, "The vessel at the gate is not in a free loop of cord.", "not a free loop", advice
            )
    reason = "It is not clear that the gate is on a free-loop artery."
    return Verdict(Outcome.UNKNOWN, reason, "unsure", "Check by eye that the cord floats free there.")


def judge_angle(
    has_flow: bool, gate: Gate | None, suggestions: Sequence[Suggestion], spectrum: Spectrum | None
) -> Verdict:
    if gate is None:
        if not has_flow or spectrum:
            return _NO_GATE if has_flow else _NO_COLOUR
        if not suggestions:
            return Verdict(Outcome.UNKNOWN, "There is no site to measure at.", "no site", of_suggestion=True)
        if (best := suggestions[0]).insonation_deg is None:
            return replace(_NO_BEAM, of_suggestion=True)
        verdict = _against_limit(best.insonation_deg, best.error_deg, "suggested gate 1", _tilt(None))
        return replace(verdict, of_suggestion=True)
    if gate.vessel_deg is None:
        if gate.reading is None:
            return _NO_COLOUR
        if gate.reading.nothing >= 0.5:
            return Verdict(Outcome.UNKNOWN, "No vessel shows at the gate.", "no vessel", "Draw the vessel's direction.")
        advice = "Turn the probe until the artery shows along its length."
        return Verdict(Outcome.UNKNOWN, "The vessel is cut across, so it has no direction here.", "cut across", advice)
    if gate.insonation_deg is None:
        return _NO_BEAM
    return _against_limit(gate.insonation_deg, gate.error_deg, "the gate", _better_gate(suggestions) or _tilt(gate))


def _against_limit(insonation_deg: float, error_deg: float, where: str, advice: str) -> Verdict:
    value = f"{insonation_deg:.0f}°"
    measured = f"The beam meets the vessel at {value} at {where}"
    if abs(insonation_deg - MOST_INSONATION_DEG) < error_deg:
        reason = f"{measured}, give or take {error_deg:.0f}°, and the limit is {MOST_INSONATION_DEG}°."
        return Verdict(Outcome.UNKNOWN, reason, value, "Borderline: confirm the arrow.")
    if insonation_deg < MOST_INSONATION_DEG:
        return Verdict(Outcome.PASS, f"{measured}.", value)
    return Verdict(Outcome.FAIL, f"{measured}; it should be under {MOST_INSONATION_DEG}°.", value, advice)


def _better_gate(suggestions: Sequence[Suggestion]) -> str | None:
    for number, suggestion in enumerate(suggestions, 1):
        if suggestion.is_aligned:
            return f"Move to gate {number} ({suggestion.insonation_deg:.0f}°)."
    return None


def _tilt(gate: Gate | None) -> str:
    if gate is None or gate.beam_deg is None or gate.vessel_deg is None:
        return "Slide and tilt the probe until the artery runs along the beam."
    # The probe must move to where the vessel's upper end points.
    way = "right" if turn_deg(gate.beam_deg, gate.vessel_deg) > 0 else "left"
    return f"Slide the probe towards the {way} of the image and tilt it back at the vessel."
