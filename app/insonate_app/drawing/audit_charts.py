"""An audit's charts. The PDF and the dashboard draw the same ones."""

from PySide6.QtCore import QRectF

from insonate_app.drawing.page import CENTRE, RIGHT, Page
from insonate_core.audit.rows import GROUPS
from insonate_core.audit.summary import BINS, RATED, Rate, Summary, Tag
from insonate_core.terms import Outcome
from insonate_core.thresholds import MOST_INSONATION_DEG

_KINDS = {
    "doppler": "Doppler",
    "brain": "brain",
    "other vessel": "of other vessels",
    "unrecognised": "with no Doppler or fetal head",
    "unreadable": "unreadable",
}
_NAMES_PX = 150


def _percent(rate: Rate) -> str:
    if rate.share is None or rate.interval is None:
        return "–"
    return f"{rate.share:.0%} ({rate.interval[0] * 100:.0f}–{rate.interval[1] * 100:.0f})"


class AuditCharts:
    """Draws on creation. `bars` then holds where each part of each bar is, and which scans it stands for."""

    def __init__(self, page: Page, summary: Summary) -> None:
        self._page, self._summary, self.bars = page, summary, list[tuple[QRectF, Tag]]()
        self._rated = [name for name in RATED if name != "brain" or summary.counts["kind", "brain"]]
        kinds = ", ".join(f"{n:,} {words}" for kind, words in _KINDS.items() if (n := summary.counts["kind", kind]))
        page.write(
            f"{summary.scans:,} scans: {kinds or 'none'}. Other files skipped: {summary.skipped:,}.",
            12,
            page.inks.muted,
        )
        self._findings()
        self._overall()
        for group in GROUPS:
            if any(summary.members(group)):
                self._by(group)
        page.heading("Angles and pulsatility", 200)
        self._histogram("insonation_deg", "Insonation at the gate, degrees", 0, "{:.0f}")
        self._histogram("pi", "Pulsatility index", page.width * 0.52, "{:.1f}")
        page.y += 150

    def _findings(self) -> None:
        page = self._page
        page.heading("Findings")
        for headline in self._summary.members("finding"):
            count, area = self._summary.counts["finding", headline], QRectF(0, page.y, page.width, 19)
            page.put(
                f"! {headline}: {count:,} scan{'s' * (count > 1)}",
                area,
                12,
                page.inks.outcomes[Outcome.FAIL],
                bold=True,
            )
            self.bars.append((area, ("finding", headline)))
            page.y += 19
        if not self._summary.members("finding"):
            page.write("None was found.")

    def _bar(self, area: QRectF, rate: Rate, tag: Tag) -> None:
        """Passes and fails share the bar, with the interval under it. Unknowns have a block of their own."""
        page, block = self._page, min(14, area.width() / 9)
        width, left = area.width() - block - 4, area.x()
        page.fill(QRectF(left, area.y(), width, area.height()), page.inks.faint)
        share = rate.share or 0
        parts = (left, width * share), (left + width * share, width * (1 - share)), (area.right() - block, block)
        for outcome, (x, wide), count in zip(Outcome, parts, vars(rate).values(), strict=True):
            if count:
                page.fill(part := QRectF(x, area.y(), wide, area.height()), page.inks.outcomes[outcome])
                self.bars.append((part, (*tag, outcome)))
        if rate.interval:
            (low, high), y = (left + width * bound for bound in rate.interval), area.bottom() + 3
            page.line([(low, y - 2), (low, y), (high, y), (high, y - 2)], page.inks.text)

    def _overall(self) -> None:
        page, summary = self._page, self._summary
        page.heading("Technique")
        if (worst := summary.worst) and (rate := summary.rate(worst)):
            judged = f"the {rate.passed + rate.failed:,} scans on which it could be judged"
            page.write(f"{worst.capitalize()} fails most often: in {rate.failed:,} of {judged}.")
        page.write(
            "Pass rates with 95% intervals. Unknown verdicts (grey) are counted apart from fails.", 11, page.inks.muted
        )
        for name in self._rated:
            rate, y = summary.rate(name), page.y + 4
            page.put(name.capitalize(), QRectF(0, y, 80, 16), bold=True)
            self._bar(QRectF(80, y, page.width - 430, 16), rate, ("all", "", name))
            page.put(_percent(rate), QRectF(page.width - 340, y, 120, 16), bold=True)
            counts = f"{rate.passed:,} pass, {rate.failed:,} fail, {rate.unknown:,} unknown"
            page.put(counts, QRectF(page.width - 225, y, 225, 16), 11, page.inks.muted, RIGHT)
            page.y += 27

    def _by(self, group: str) -> None:
        page, width = self._page, (self._page.width - _NAMES_PX) / len(self._rated)
        page.heading(f"By {group}", 120)
        columns = [(name, _NAMES_PX + index * width) for index, name in enumerate(self._rated)]
        for number, member in enumerate(self._summary.members(group)):
            before = page.y
            page.make_room(40)
            if not number or page.y < before:
                for name, x in columns:
                    page.put(name.capitalize(), QRectF(x, page.y, width, 16), 11, page.inks.muted, bold=True)
                page.y += 18
            page.put(member or "Not recorded", QRectF(0, page.y, _NAMES_PX - 6, 26), 11)
            for name, x in columns:
                rate = self._summary.rate(name, group, member)
                page.put(_percent(rate), QRectF(x, page.y, width - 6, 12), 10)
                self._bar(QRectF(x, page.y + 13, width - 10, 6), rate, (group, member, name))
                counts = f"of {rate.passed + rate.failed:,}" + f", {rate.unknown:,} unkn." * bool(rate.unknown)
                page.put(counts, QRectF(x, page.y + 24, width - 6, 10), 8, page.inks.muted)
            page.y += 39

    def _histogram(self, name: str, title: str, left: float, form: str) -> None:
        page, (step, bins) = self._page, BINS[name]
        counts, width, floor = (
            [self._summary.counts[name, n] for n in range(bins)],
            page.width * 0.46 / bins,
            page.y + 110,
        )
        for index, count in enumerate(counts):
            x, height = left + index * width, 90 * count / max(1, *counts)
            steep = name == "insonation_deg" and index * step >= MOST_INSONATION_DEG
            page.fill(
                QRectF(x + 1, floor - height, width - 2, height),
                page.inks.outcomes[Outcome.FAIL] if steep else page.inks.accent,
            )
            edge = form.format(index * step) + "+" * (name == "pi" and index == bins - 1)
            page.put(edge, QRectF(x - 15 * bool(index), floor + 2, 30, 12), 9, page.inks.muted, *[CENTRE] * bool(index))
            if count:
                page.put(f"{count}", QRectF(x - 4, floor - height - 13, width + 8, 12), 9, align=CENTRE)
                self.bars.append((QRectF(x, floor - height - 13, width, height + 13), (name, index)))
        page.line([(left, floor), (left + width * bins, floor)], page.inks.muted)
        page.put(title, QRectF(left, floor + 17, width * bins, 16), 11, align=CENTRE)
