"""Which vessel it is, and what that means for the site."""

from dataclasses import replace

from insonate_core.criteria.verdicts import Verdict
from insonate_core.labels.model import Overrule
from insonate_core.screen.text.findings import ScreenText
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Outcome, Vessel

NAMES = {
    Vessel.UMBILICAL: "umbilical artery",
    Vessel.UTERINE: "uterine artery",
    Vessel.CEREBRAL: "middle cerebral artery",
    Vessel.DUCTUS: "ductus venosus",
    Vessel.OTHER: "other vessel",
}
PENDING = Verdict(Outcome.UNKNOWN, "The screen's text is being read.", "pending", pending=True)


def judge_vessel(
    site: Verdict, text: ScreenText | None, spectrum: Spectrum | None, user: Overrule[Vessel] | None
) -> tuple[Vessel | None, Verdict]:
    """The vessel, and the site's verdict in its light. A user outranks the screen's label, and that the gate model."""
    if user and user.value is Vessel.UMBILICAL:
        return user.value, site
    if user:
        reason = f"A user named the vessel: {NAMES[user.value]}. {user.note}".strip()
        return user.value, Verdict(Outcome.FAIL, reason, "not the cord", overruled=True)
    if text is None:
        return None, PENDING
    if text.vessel not in (None, Vessel.UMBILICAL):
        named = (
            "something other than the umbilical artery" if text.vessel is Vessel.OTHER else f"the {NAMES[text.vessel]}"
        )
        advice = "If the label is wrong, name the vessel under Edit."
        return text.vessel, Verdict(Outcome.FAIL, f"The screen's label names {named}.", "not the cord", advice)
    if spectrum and spectrum.steady:
        reason = "The trace is steady, as in a vein."
        return text.vessel or Vessel.OTHER, Verdict(Outcome.FAIL, reason, "venous", "Move the gate on to an artery.")
    if len(text.vessels) > 1:
        reason, advice = "The screen names more than one vessel.", "Name the vessel under Edit."
        unsure = replace(site, outcome=Outcome.UNKNOWN, reason=reason, value="which vessel?", advice=advice)
        return None, unsure if site.outcome is Outcome.PASS else site
    if text.insertion and site.outcome is Outcome.PASS:
        reason, advice = (
            "The screen's label names a cord insertion.",
            "If this is a free loop, name the vessel under Edit.",
        )
        site = replace(site, outcome=Outcome.UNKNOWN, reason=reason, value="insertion?", advice=advice)
    on_cord = site.outcome is Outcome.PASS and not site.of_suggestion
    return text.vessel or (Vessel.UMBILICAL if on_cord else None), site
