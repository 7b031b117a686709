import numpy as np
import pytest

from insonate_core.teaching.controls import Controls, Fetus, Spot
from insonate_core.teaching.judging import judge_screen
from insonate_core.teaching.lessons import lessons
from insonate_core.teaching.scanner import Scanner, random_controls
from insonate_core.terms import Criterion, Flow, Measure, Outcome


def judged(**controls):
    scanner = Scanner(Controls(**controls))
    return judge_screen(scanner, scanner.frame(0.4))[0]


def test_the_waveform_shrinks_with_the_cosine_of_the_angle():
    scanners = [Scanner(Controls(tilt_deg=tilt)) for tilt in (0, 45)]
    cosines = [np.cos(np.radians(scanner.at(scanner.gate)[1])) for scanner in scanners]
    first, second = (judged(tilt_deg=tilt).spectrum.means[Measure.PSV] for tilt in (0, 45))
    assert second / first == pytest.approx(cosines[1] / cosines[0], abs=0.06)
    assert second < 0.85 * first


@pytest.mark.parametrize(
    ("controls", "flow"),
    [
        ({}, Flow.PRESENT),
        ({"fetus": Fetus.RAISED_RESISTANCE}, Flow.PRESENT),
        ({"fetus": Fetus.RAISED_RESISTANCE, "wall_filter_hz": 650}, Flow.ABSENT),
        ({"fetus": Fetus.ABSENT_FLOW}, Flow.ABSENT),
        ({"fetus": Fetus.REVERSED_FLOW}, Flow.REVERSED),
        ({"gate": Spot.VEIN}, None),
    ],
)
def test_the_fetus_the_filter_and_the_vein_show_in_the_flow(controls, flow):
    assert judged(**controls).spectrum.end_diastolic_flow is flow


def test_a_low_scale_wraps_the_peaks():
    assert judged(scale_cm_s=34).criteria[Criterion.RANGE].value == "clipped"


def test_the_placentas_vessel_is_no_site():
    assert judged(gate=Spot.PLACENTA).criteria[Criterion.SITE].outcome is Outcome.FAIL


@pytest.mark.parametrize("lesson", [one for one in lessons() if one.flow is None], ids=lambda lesson: lesson.title)
def test_a_lessons_cases_are_what_it_says_they_are(lesson):
    for case in (lesson.passing, lesson.failing):
        frame, brain = judge_screen(scanner := Scanner(case.controls), scanner.frame())
        assert lesson.is_met(case.controls, frame, brain and brain.outcome) == (case is lesson.passing)


def test_verdicts_agree_with_the_truth_on_random_settings():
    agreed = []
    for seed in range(30):
        scanner = Scanner(random_controls(np.random.default_rng(seed)))
        criteria = judge_screen(scanner, scanner.frame())[0].criteria
        agreed += [criteria[criterion].outcome is truth for criterion, truth in scanner.truth.items()]
    assert np.mean(agreed) >= 0.95
