import pytest

from insonate_core.criteria.colour import judge_angle, judge_site
from insonate_core.criteria.findings import find
from insonate_core.criteria.vessel import judge_vessel
from insonate_core.gates.findings import Gate, Reading, Suggestion
from insonate_core.geometry import Box
from insonate_core.labels.model import Overrule
from insonate_core.screen.layout import Strip
from insonate_core.screen.text.findings import ScreenText
from insonate_core.spectrum.centiles import Centile
from insonate_core.spectrum.findings import Spectrum
from insonate_core.terms import Chart, Flow, Outcome, Side, Vessel

PASS, FAIL, UNKNOWN = Outcome
STRIP = Strip(Box(0, 0, 100, 100), 70)
PULSING = Spectrum(STRIP, Side.ABOVE, diastoles=(Flow.PRESENT,) * 4)
BETTER = Suggestion(Box(0, 0, 9, 9), 80, 5, 0.9, insonation_deg=12)


def gate(under=(0, 1, 0, 0), insonation=10, error=6):
    return Gate((50, 50), Reading(*under, 90 + insonation, error), 90, 90 + insonation, insonation, error)


@pytest.mark.parametrize(
    ("under", "spectrum", "named_cord", "outcome"),
    [
        ((0, 0.9, 0, 0.1), PULSING, False, PASS),
        ((0, 0.5, 0, 0.5), PULSING, False, UNKNOWN),
        ((0, 0.5, 0, 0.5), PULSING, True, PASS),
        ((0, 0.01, 0, 0.99), PULSING, True, FAIL),
        ((0, 0.1, 0.9, 0), None, False, FAIL),
        ((0, 0.05, 0.95, 0), PULSING, False, PASS),
        ((0, 0.05, 0.95, 0), Spectrum(STRIP, Side.ABOVE, diastoles=PULSING.diastoles, flooded=True), False, FAIL),
        ((0.9, 0.1, 0, 0), None, True, FAIL),
    ],
)
def test_site(under, spectrum, named_cord, outcome):
    assert judge_site(True, gate(under), (), spectrum, named_cord).outcome is outcome


@pytest.mark.parametrize(("insonation", "outcome"), [(10, PASS), (26, UNKNOWN), (34, UNKNOWN), (58, FAIL)])
def test_angle_is_unknown_where_the_limit_lies_within_its_error(insonation, outcome):
    assert judge_angle(True, gate(insonation=insonation), (), PULSING).outcome is outcome


def test_a_steep_angle_points_to_a_better_gate():
    assert judge_angle(True, gate(insonation=58), (BETTER,), PULSING).advice == "Move to gate 1 (12°)."


def test_with_no_gate_a_suggestion_stands_in_only_if_there_is_no_spectrum():
    for spectrum, outcome in ((None, PASS), (PULSING, UNKNOWN)):
        verdicts = judge_site(True, None, (BETTER,), spectrum, False), judge_angle(True, None, (BETTER,), spectrum)
        assert {(verdict.outcome, verdict.of_suggestion) for verdict in verdicts} == {(outcome, spectrum is None)}


@pytest.mark.parametrize(
    ("labels", "steady", "user", "expected"),
    [
        ([], False, None, (Vessel.UMBILICAL, PASS)),
        ([Vessel.DUCTUS], False, None, (Vessel.DUCTUS, FAIL)),
        ([Vessel.UMBILICAL, Vessel.CEREBRAL], False, None, (None, UNKNOWN)),
        ([], True, None, (Vessel.OTHER, FAIL)),
        ([Vessel.UTERINE], False, Overrule(Vessel.UMBILICAL), (Vessel.UMBILICAL, PASS)),
    ],
)
def test_only_the_umbilical_artery_keeps_a_passing_site(labels, steady, user, expected):
    site, spectrum = judge_site(True, gate(), (), PULSING, False), Spectrum(STRIP, Side.ABOVE, steady=steady)
    vessel, site = judge_vessel(site, ScreenText(frozenset(labels)), spectrum, user)
    assert (vessel, site.outcome) == expected


def test_an_unnamed_vessel_needs_a_surer_model():
    assert judge_site(True, gate((0, 0.8, 0, 0.2)), (), PULSING, False).outcome is Outcome.UNKNOWN


def test_a_screen_labelled_as_a_cord_insertion_has_no_passing_site():
    site = judge_site(True, gate(), (), PULSING, True)
    assert site.outcome is Outcome.PASS
    assert judge_vessel(site, ScreenText(insertion=True), PULSING, None)[1].outcome is Outcome.UNKNOWN


def test_what_can_mimic_absent_flow_is_added_to_the_alert_and_never_cancels_it():
    spectrum = Spectrum(STRIP, Side.ABOVE, diastoles=(Flow.PRESENT, Flow.ABSENT, Flow.PRESENT))
    (finding,) = find(spectrum, gate(insonation=70), wall_filter_hz=120)
    assert all(words in finding.detail for words in ("Absent in 1 of 3 beats", "70°", "120 Hz"))


@pytest.mark.parametrize(("pi", "headlines"), [(1.22, []), (1.26, ["PI above the 95th centile"])])
def test_a_high_pi_is_a_finding(pi, headlines):
    assert [found.headline for found in find(PULSING, centile=Centile(Chart.INTERGROWTH, 224, pi))] == headlines
