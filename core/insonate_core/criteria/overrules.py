"""A user's word in place of a verdict."""

from collections.abc import Mapping

from insonate_core.criteria.verdicts import Verdict
from insonate_core.labels.model import Corrections
from insonate_core.terms import Criterion, Outcome, Vessel


def overruled(criteria: Mapping[Criterion, Verdict], corrections: Corrections) -> dict[Criterion, Verdict]:
    result = dict(criteria)
    if (vessel := corrections.vessel) and vessel.value is not Vessel.UMBILICAL:
        reason = f"A user named the vessel as {vessel.value}. {vessel.note}".strip()
        result[Criterion.SITE] = Verdict(Outcome.FAIL, reason, "not the cord", overruled=True)
    for criterion, overrule in corrections.verdicts.items():
        found = result[criterion]
        reason = f"Overruled by a user, from {found.outcome}. {overrule.note}".strip()
        result[criterion] = Verdict(overrule.value, reason, found.value, overruled=True)
    return result
