from dataclasses import replace

import numpy as np
import pytest

from insonate_core.criteria.findings import find
from insonate_core.criteria.spectral import judge_clarity, judge_range, judge_sweep
from insonate_core.screen.layout import Strip
from insonate_core.simulate.pulses import Pulse, random_pulse
from insonate_core.simulate.screens import Mode, simulate_screen
from insonate_core.simulate.spectra import SpectrumSettings
from insonate_core.spectrum.analysis import Analysis
from insonate_core.spectrum.findings import Scale
from insonate_core.terms import Clarity, Flow, Measure, Outcome, Side, Vessel


def analysed(pulse=None, seed=1, *, paper=False, **settings):
    screen = simulate_screen(seed, mode=Mode.SPECTRUM, pulse=pulse or Pulse(), spectrum=SpectrumSettings(**settings))
    return Analysis(screen.image, Strip(screen.strip.box, screen.strip.baseline), paper=paper), screen.strip


def measured(*arguments, **settings):
    return analysed(*arguments, **settings)[0].spectrum()


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("seed", range(4))
def test_indices_agree_with_the_truth(seed, side):
    analysis, truth = analysed(seed=seed, side=side, vein_cm_s=10)
    spectrum = analysis.spectrum()
    assert (spectrum.side, spectrum.end_diastolic_flow) == (side, Flow.PRESENT)
    assert abs(len(spectrum.waveforms) - len(truth.beats)) <= 1
    assert spectrum.means[Measure.PI] == pytest.approx(np.mean([beat.pi for beat in truth.beats]), abs=0.06)
    assert spectrum.means[Measure.RI] == pytest.approx(np.mean([beat.ri for beat in truth.beats]), abs=0.03)
    assert spectrum.height == pytest.approx(42 / 50, abs=0.04)


@pytest.mark.parametrize(
    ("pulse", "settings", "flow"),
    [
        (Pulse(diastole=0), {}, Flow.ABSENT),
        (Pulse(diastole=0), {"vein_cm_s": 12}, Flow.ABSENT),
        (Pulse(diastole=0, intermittent=True), {}, Flow.ABSENT),
        (Pulse(diastole=-0.25), {}, Flow.REVERSED),
        (Pulse(diastole=-0.25, intermittent=True), {"side": Side.BELOW}, Flow.REVERSED),
        (Pulse(), {"swept": 0.7}, Flow.PRESENT),
    ],
)
def test_end_diastolic_flow(pulse, settings, flow):
    spectrum = measured(pulse, **settings)
    assert spectrum.end_diastolic_flow is flow
    assert (Measure.SD not in spectrum.means) == (flow is not Flow.PRESENT)
    assert bool(find(spectrum)) == (flow is not Flow.PRESENT)


@pytest.mark.parametrize("flow", [Flow.ABSENT, Flow.REVERSED])
def test_absent_or_reversed_flow_is_never_called_present(flow):
    found = []
    for seed in range(40):
        screen = simulate_screen(seed, mode=Mode.SPECTRUM, pulse=random_pulse(np.random.default_rng(seed), flow=flow))
        strip = Strip(screen.strip.box, screen.strip.baseline)
        found.append(Analysis(screen.image, strip).spectrum().end_diastolic_flow)
    assert Flow.PRESENT not in found
    assert found.count(flow) >= 28


@pytest.mark.parametrize("seed", range(4))
def test_wrapped_peaks_are_not_taken_for_an_artery_with_absent_flow(seed):
    spectrum = measured(Pulse(diastole=0.45), seed, scale_cm_s=30, room=0.62)
    assert (spectrum.side, spectrum.end_diastolic_flow) == (Side.ABOVE, Flow.PRESENT)


def test_two_beats_run_together_count_in_neither_the_means_nor_the_rate():
    analysis = analysed()[0]
    beats = analysis.spectrum().waveforms
    merged = analysis.spectrum(added=[(beats[1].outline[0, 0], beats[2].outline[-1, 0])])
    assert len(merged.waveforms) == len(beats) - 1
    assert merged.measured == (beats[0], *beats[3:])
    assert replace(merged, waveforms=merged.waveforms[:2]).beat_px == beats[0].length_px


def test_with_no_room_across_the_baseline_reversal_is_not_excluded():
    (finding,) = find(measured(Pulse(diastole=0), room=0.99))
    assert "Reversed flow cannot be excluded" in finding.detail


@pytest.mark.parametrize(
    ("pulse", "settings", "judge", "advice"),
    [
        (Pulse(), {"brightness": 0.25}, judge_clarity, "Raise the receiver gain"),
        (Pulse(), {"background": 0.4}, judge_clarity, "Lower the receiver gain"),
        (Pulse(), {"signal": False, "background": 0.1}, judge_clarity, "Put the gate"),
        (Pulse(breathing=0.3), {"scale_cm_s": 65}, judge_clarity, "still"),
        (Pulse(), {"seconds": 6.5}, judge_sweep, "faster"),
        (Pulse(), {"seconds": 1.1}, judge_sweep, "slower"),
        (Pulse(), {"scale_cm_s": 80}, judge_range, "Lower the scale"),
        (Pulse(), {"scale_cm_s": 35}, judge_range, "Raise the scale"),
        (Pulse(), {"scale_cm_s": 35, "wraps": False}, judge_range, "Raise the scale"),
    ],
)
def test_each_fault_fails_its_criterion_with_the_right_advice(pulse, settings, judge, advice):
    assert judge(measured()).outcome is Outcome.PASS
    verdict = judge(measured(pulse, **settings))
    assert verdict.outcome is Outcome.FAIL
    assert advice in verdict.advice


def test_with_no_spectrum_the_verdicts_are_unknown():
    assert {judge(None).outcome for judge in (judge_clarity, judge_sweep, judge_range)} == {Outcome.UNKNOWN}


def test_waveforms_can_be_removed_regraded_and_added():
    analysis = analysed()[0]
    first, second, *_ = beats = analysis.spectrum().waveforms
    changed = analysis.spectrum(grades=[(first.peak[0], None), (second.peak[0], Clarity.POOR)])
    assert changed.waveforms == (replace(second, clarity=Clarity.POOR), *beats[2:])
    assert changed.measured == beats[2:]
    joined = analysis.spectrum(added=[(first.outline[0, 0], second.outline[-1, 0])])
    assert len(joined.waveforms) == len(beats) - 1


def test_a_slow_heart_is_flagged_on_anything_that_may_be_a_cord():
    analysis, truth = analysed(Pulse(heart_rate=80))
    spectrum = replace(analysis.spectrum(), seconds=Scale(3.2 / truth.box.width, "a test"))
    assert spectrum.means[Measure.HEART_RATE] == pytest.approx(80, abs=2)
    assert [finding.headline for finding in find(spectrum)] == ["Heart rate under 110"]
    assert not find(spectrum, vessel=Vessel.UTERINE)


def test_the_papers_recipe_reads_a_grey_strip():
    analysis, truth = analysed(seed=2, paper=True)
    assert abs(len(analysis.spectrum().waveforms) - len(truth.beats)) <= 1
