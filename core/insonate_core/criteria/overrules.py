"""A user's word in place of a verdict."""

from collections.abc import Mapping

from insonate_core.criteria.verdicts import Verdict
from insonate_core.labels.model import Corrections
from insonate_core.terms import Criterion


def overruled(criteria: Mapping[Criterion, Verdict], corrections: Corrections) -> dict[Criterion, Verdict]:
    result = dict(criteria)
    for criterion, overrule in corrections.verdicts.items():
        found = result[criterion]
        reason = f"Overruled by a user, from {found.outcome}. {overrule.note}".strip()
        result[criterion] = Verdict(overrule.value, reason, found.value, overruled=True)
    return result
