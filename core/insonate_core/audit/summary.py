"""An audit's rates and distributions."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from insonate_core.audit.rows import GROUPS, Row
from insonate_core.audit.store import open_store
from insonate_core.terms import Criterion, Outcome, Vessel

RATED = (*Criterion, "brain")
BINS = {"insonation_deg": (10.0, 9), "pi": (0.2, 12)}
"""The width and number of each histogram's bins. The last takes everything above it too."""

type Tag = tuple[str | int, ...]
"""Names a set of scans: one bar of a chart, or one part of it."""


def tags(row: Row) -> list[Tag]:
    """The criteria are the umbilical artery's, so a scan that is known to be of another vessel is counted apart."""
    if row.get("error"):
        return [("kind", "unreadable")]
    found: list[Tag] = [("finding", headline) for headline in str(row.get("findings") or "").split("; ") if headline]
    if row.get("vessel") not in (None, Vessel.UMBILICAL):
        return [("kind", "other vessel"), *found]
    if row.get("brain") == Outcome.UNKNOWN or not row.get("exam"):
        return [("kind", "unrecognised")]
    for name in filter(row.get, RATED):
        groups = [("all", ""), *((group, str(row.get(group) or "")) for group in GROUPS)]
        found += [(*group, name, str(row[name])) for group in groups]
    for name, (width, count) in BINS.items():
        if isinstance(value := row.get(name), int | float):
            found.append((name, min(max(0, int(value / width + 1e-9)), count - 1)))
    return [("kind", str(row["exam"])), *found]


@dataclass(frozen=True)
class Rate:
    passed: int
    failed: int
    unknown: int

    @property
    def share(self) -> float | None:
        """Of the scans that could be judged."""
        return self.passed / (self.passed + self.failed) if self.passed + self.failed else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, at 95%."""
        if (share := self.share) is None:
            return None
        pull = 1.96**2 / (self.passed + self.failed)
        middle, half = (share + pull / 2) / (1 + pull), math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return max(0, middle - half), min(1, middle + half)


@dataclass(frozen=True)
class Summary:
    counts: Counter[Tag] = field(default_factory=Counter)
    scans: int = 0
    skipped: int = 0
    models: tuple[str, ...] = ()

    def rate(self, name: str, group: str = "all", member: str = "") -> Rate:
        return Rate(*(self.counts[group, member, name, outcome] for outcome in Outcome))

    def members(self, group: str) -> list[str]:
        """The empty name, for scans whose files do not say, comes last."""
        return sorted({str(tag[1]) for tag in self.counts if tag[0] == group}, key=lambda name: (not name, name))

    @property
    def worst(self) -> str | None:
        shares = {name: share for name in Criterion if (share := self.rate(name).share) is not None and share < 1}
        return min(shares, key=lambda name: shares[name], default=None)


def summarise(rows: Iterable[Row], skipped: int) -> Summary:
    counts, models = Counter[Tag](), defaultdict[str, int](int)
    for row in rows:
        counts.update(tags(row))
        models[str(row.get("model") or "")] += 1
    return Summary(counts, sum(models.values()), skipped, tuple(sorted(filter(None, models))))


def scans_with(out: Path, tag: Tag) -> list[Path]:
    with open_store(out) as store:
        return [path for path, row in store.rows() if tag in tags(row)]
