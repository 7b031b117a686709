"""The video paper's measures, with confidence intervals and DeLong's test."""

import math

import numpy as np
from scipy import stats

from insonate_core.geometry import Array
from insonate_core.thresholds import QUALIFIED_SCORE

MEASURES = "accuracy", "sensitivity", "specificity", "precision", "f1", "auc"
_RESAMPLES = 500


def _placements(truth: Array, scores: Array) -> tuple[Array, Array]:
    """For each positive the share of negatives below it, and for each negative the share of positives above it."""
    ranks = stats.rankdata(scores)
    below = (ranks[truth] - stats.rankdata(scores[truth])) / (~truth).sum()
    return below, 1 - (ranks[~truth] - stats.rankdata(scores[~truth])) / truth.sum()


def rates(truth: Array, scores: Array) -> dict[str, float]:
    """A measure that the cases cannot give, such as specificity with no negatives, is NaN."""

    def share(part: int, whole: int) -> float:
        return part / whole if whole else math.nan

    said = scores >= QUALIFIED_SCORE
    hits, positives, claimed = int((truth & said).sum()), int(truth.sum()), int(said.sum())
    negatives, refusals = len(truth) - positives, int((~truth & ~said).sum())
    auc = float(_placements(truth, scores)[0].mean()) if positives and negatives else math.nan
    values = (
        share(hits + refusals, len(truth)),
        share(hits, positives),
        share(refusals, negatives),
        share(hits, claimed),
    )
    return dict(zip(MEASURES, (*values, share(2 * hits, positives + claimed), auc), strict=True))


def intervals(truth: Array, scores: Array, patients: Array) -> dict[str, tuple[float, float]]:
    """95% intervals by resampling patients, since frames of one fetus are not independent. NaN for one patient."""
    groups, rng = [np.flatnonzero(patients == patient) for patient in np.unique(patients)], np.random.default_rng(0)
    draws = []
    for _ in range(_RESAMPLES if len(groups) > 1 else 0):
        cases = np.concatenate([groups[index] for index in rng.integers(len(groups), size=len(groups))])
        draws.append(rates(truth[cases], scores[cases]))
    known = {name: [draw[name] for draw in draws if not math.isnan(draw[name])] or [math.nan] for name in MEASURES}
    return {name: (float(np.percentile(v, 2.5)), float(np.percentile(v, 97.5))) for name, v in known.items()}


def delong(truth: Array, first: Array, second: Array) -> float:
    """The two-sided p-value for a difference in AUC between two models' scores of the same cases."""
    if min(truth.sum(), (~truth).sum()) < 2:
        return math.nan
    positive, negative = (a - b for a, b in zip(_placements(truth, first), _placements(truth, second), strict=True))
    variance = positive.var(ddof=1) / len(positive) + negative.var(ddof=1) / len(negative)
    if variance == 0:
        return 1.0 if positive.mean() == 0 else math.nan
    return float(2 * stats.norm.sf(abs(positive.mean()) / math.sqrt(variance)))
