"""One scan on one page."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt

from insonate_app.drawing.page import CENTRE, PAPER, RIGHT
from insonate_app.exports.paper import Sheet, pdf
from insonate_app.exports.pictures import annotated, draw_timeline, mask_of
from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.criteria.verdicts import Verdict
from insonate_core.reports import wording
from insonate_core.scans import Scan
from insonate_core.spectrum.centiles import DAYS, Centile, pi_at
from insonate_core.terms import Outcome, Plane
from insonate_core.thresholds import HIGH_CENTILE

_ALARM = PAPER.outcomes[Outcome.FAIL]
_UNDER_PICTURE_PX = 490


def scan_pdf(scan: Scan, assessment: Assessment, *, identity: bool) -> bytes:
    frame = assessment.doppler
    picture = annotated(scan.frame(assessment.frame), mask_of(scan, assessment.frame), frame)

    def draw(sheet: Sheet) -> None:
        if identity:
            who = scan.details
            parts = {"": who.patient_name, "ID ": who.patient_id, "born ": who.birth_date, "file ": scan.path.name}
            sheet.write(", ".join(words + value for words, value in parts.items() if value))
        for finding in assessment.findings:
            sheet.write(f"! {finding.headline}", 14, _ALARM, bold=True)
            sheet.write(finding.detail[:300], 11, x=12)
        if frame and not frame.findings:
            sheet.write(wording.flow_note(frame), 12, PAPER.muted)
        room = QSizeF(sheet.width, max(150, sheet.height - sheet.y - _UNDER_PICTURE_PX))
        size = QSizeF(picture.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        sheet.fill(QRectF(0, sheet.y + 4, sheet.width, size.height()), "black")
        sheet.painter.drawImage(
            QRectF((sheet.width - size.width()) / 2, sheet.y + 4, size.width(), size.height()), picture
        )
        sheet.y += size.height() + 4
        if frame:
            _doppler(sheet, frame)
        elif assessment.brain:
            _brain(sheet, assessment)

    title = "Doppler scan quality" if frame else "Fetal brain scan quality"
    return pdf(title, assessment.model, draw)


def _verdict(sheet: Sheet, name: str, verdict: Verdict) -> None:
    colour = PAPER.muted if verdict.outcome is Outcome.UNKNOWN else PAPER.outcomes[verdict.outcome]
    sheet.put(f"{wording.MARKS[verdict.outcome]} {name}", QRectF(0, sheet.y, 90, 15), 12, colour, bold=True)
    sheet.put(verdict.outcome, QRectF(90, sheet.y, 70, 15), 11, colour)
    words = " ".join(f"{verdict.reason} {verdict.advice}".split())
    sheet.write(words if len(words) < 190 else f"{words[:188]}…", 11, x=160)
    sheet.y += 3


def _doppler(sheet: Sheet, frame: DopplerFrame) -> None:
    sheet.heading(f"Technique: {wording.technique(frame)}", 0)
    for criterion, verdict in frame.criteria.items():
        _verdict(sheet, criterion.capitalize(), verdict)
    if not frame.spectrum:
        return
    sheet.heading(wording.vessel(frame), 0)
    if frame.centile and frame.centile.value is not None:
        _chart(sheet, QRectF(sheet.width * 0.53, sheet.y - 10, sheet.width * 0.41, 125), frame.centile)
    top = sheet.y
    for number, (name, ours, theirs) in enumerate([("", "Insonate", "Scanner"), *wording.measurements(frame)]):
        sheet.put(name, QRectF(0, sheet.y, 120, 16), 11)
        sheet.put(ours, QRectF(120, sheet.y, 80, 16), 11, None if number else PAPER.muted, RIGHT, bold=bool(number))
        sheet.put(theirs * bool(frame.printed), QRectF(200, sheet.y, 80, 16), 11, PAPER.muted, RIGHT)
        sheet.y += 17
    sheet.y = max(sheet.y, top + 145 * bool(frame.centile)) + 6
    sheet.write(wording.disagreement(frame), 11, _ALARM)
    sheet.write(f"{wording.centile_note(frame)} {wording.measurements_note(frame.spectrum)}".strip(), 11, PAPER.muted)


def _chart(sheet: Sheet, area: QRectF, centile: Centile) -> None:
    days, highest = DAYS[centile.chart], max(1.8, np.ceil(centile.pi * 2.2) / 2)

    def at(day: float, pi: float) -> tuple[float, float]:
        return area.x() + area.width() * (day - days[0]) / (len(days) - 1), area.bottom() - area.height() * pi / highest

    sheet.line([at(days[0], highest), at(days[0], 0), at(days[-1], 0)], PAPER.muted)
    for week in range(days[0] // 7, days[-1] // 7 + 1, 4):
        sheet.put(f"{week}", QRectF(at(week * 7, 0)[0] - 15, area.bottom() + 1, 30, 12), 9, PAPER.muted, CENTRE)
    for pi in np.arange(0, highest + 0.01, 0.5 if highest < 4 else 2):
        sheet.put(f"{pi:.1f}", QRectF(area.x() - 34, at(days[0], pi)[1] - 6, 30, 12), 9, PAPER.muted, RIGHT)
    sheet.put(
        "PI by weeks of gestation", QRectF(area.x(), area.bottom() + 13, area.width(), 12), 9, PAPER.muted, CENTRE
    )
    for line in (5, 50, HIGH_CENTILE):
        points = [at(day, pi_at(centile.chart, day, line)) for day in days]
        sheet.line(points, PAPER.accent, dashed=line != 50)
        sheet.put(f"{line}th", QRectF(area.right() + 4, points[-1][1] - 6, 34, 12), 8, PAPER.accent)
    x, y = at(centile.gestation_days, centile.pi)
    sheet.fill(QRectF(x - 3.5, y - 3.5, 7, 7), _ALARM if (centile.value or 0) > HIGH_CENTILE else PAPER.text)


def _brain(sheet: Sheet, assessment: Assessment) -> None:
    brain = assessment.brain
    assert brain
    sheet.heading("Verdict", 0)
    _verdict(sheet, "Brain", brain.verdict)
    sheet.heading("Standard planes", 0)
    for plane in Plane:
        seen = f"best at frame {brain.best[plane] + 1}" if plane in brain.best else "not seen"
        sheet.write(f"{plane.capitalize()}: {seen}")
    if assessment.frames > 1:
        sheet.heading("Frame quality", 0)
        draw_timeline(sheet, QRectF(0, sheet.y, sheet.width, 70), assessment, assessment.frame)
        sheet.y += 80
    sheet.write("This judges the picture only, and says nothing of the anatomy.", 11, PAPER.muted)
