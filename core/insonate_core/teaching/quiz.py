"""Quiz cases. Nothing here writes to a label file."""

from pathlib import Path

import numpy as np

from insonate_core.assessment.scan import assess
from insonate_core.geometry import Box, Point
from insonate_core.models import Models
from insonate_core.scans import open_scan
from insonate_core.screen.privacy import Mask
from insonate_core.teaching.judging import judge_screen
from insonate_core.teaching.scanner import Scanner, random_controls
from insonate_core.teaching.scores import Question
from insonate_core.terms import Criterion, Outcome, Under
from insonate_core.thresholds import MOST_INSONATION_DEG


def simulated_question(seed: int) -> Question:
    scanner = Scanner(random_controls(np.random.default_rng(seed)))

    def is_good_gate(point: Point) -> bool:
        near = (scanner.at((point[0] + dx, point[1] + dy)) for dx in (-3, 0, 3) for dy in (-3, 0, 3))
        return any(under is Under.FREE_ARTERY and (angle or 0) < MOST_INSONATION_DEG for under, angle, _ in near)

    image = scanner.frame()
    return Question(image, judge_screen(scanner, image)[0], scanner.truth, True, is_good_gate)


def real_question(path: Path, models: Models) -> Question | None:
    """None for a scan with no Doppler. It is scored only if a trainer has marked it done, and so stands by it."""
    with open_scan(path) as scan:
        assessment = assess(scan, models=models)
        if (frame := assessment.doppler) is None:
            return None
        image = scan.frame(assessment.frame)
    answers = {c: verdict.outcome for c, verdict in frame.criteria.items() if verdict.outcome is not Outcome.UNKNOWN}
    good = [s.box for s in frame.suggestions if s.is_aligned]
    if frame.gate and frame.colour_box and answers.get(Criterion.SITE) is answers.get(Criterion.ANGLE) is Outcome.PASS:
        good.append(Box.around(frame.gate.centre, frame.colour_box.width / 7))
    check = (lambda point: any(box.contains(point) for box in good)) if good else None
    return Question(Mask.of(image).apply(image), frame, answers, assessment.labels.done, check)
