import numpy as np
import pytest
import skimage.data
from pydicom import Dataset

from files import write_dicom, write_picture, write_video
from insonate_core import Labels, assess
from insonate_core.assessment.doppler import Observation
from insonate_core.geometry import turn_deg
from insonate_core.scans import open_scan, scan_files
from insonate_core.screen.finder import find_layout
from insonate_core.simulate import sweeps
from insonate_core.simulate.anatomy import Subject
from insonate_core.simulate.heads import Pose, phantom
from insonate_core.simulate.pulses import Pulse
from insonate_core.simulate.screens import Mode, simulate_screen
from insonate_core.simulate.spectra import SpectrumSettings
from insonate_core.terms import Criterion, Flow, Outcome, Under, Vessel


def test_the_simulator_is_seeded():
    first, again, other = (simulate_screen(seed, width=520).image for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_parts_of_simulated_screens_are_found():
    right = []
    for seed in range(20):
        screen = simulate_screen(seed, width=None)
        layout, view = find_layout(screen.image), screen.view
        centre = view.colour_box.centre
        beam = layout.beam and abs(turn_deg(layout.beam.angle_at(centre), view.colour_box.beam.angle_at(centre))) < 2
        gate = layout.gate and view.gate and np.hypot(*np.subtract(layout.gate, view.gate)) < 12
        right.append([bool(beam), bool(gate), abs(layout.strip.baseline - screen.strip.baseline) < 4])
    assert (np.sum(right, axis=0) >= [17, 15, 17]).all()


def test_suggestions_lie_on_arteries():
    under = []
    for seed in range(20):
        screen = simulate_screen(seed, mode=Mode.COLOUR)
        frame = Observation(screen.image).judge(Labels(), 0, None)
        under += [screen.view.flow.under_point(suggestion.box.centre) for suggestion in frame.suggestions]
    assert under.count(Under.FREE_ARTERY) >= max(20, 0.85 * len(under))


@pytest.mark.parametrize("subject", [Subject.LARGE_VESSEL, Subject.HEART, Subject.PERFUSION, Subject.BLADDER])
def test_what_is_no_free_loop_gets_no_suggestion(subject):
    screens = (simulate_screen(seed, mode=Mode.COLOUR, subject=subject) for seed in range(5))
    frames = [Observation(screen.image).judge(Labels(), 0, None) for screen in screens]
    assert not any(frame and frame.suggestions for frame in frames)


@pytest.mark.parametrize("mode", [Mode.B_MODE, Mode.M_MODE])
def test_grey_modes_are_not_doppler(mode):
    assert not any(find_layout(simulate_screen(seed, mode=mode).image).is_doppler for seed in range(8))


@pytest.mark.parametrize("name", ["astronaut", "coffee", "chelsea", "camera", "coins", "page", "moon"])
def test_a_photograph_passes_nothing(tmp_path, name):
    assessment = assess(write_picture(tmp_path / "a.png", getattr(skimage.data, name)()))
    verdict = assessment.brain.verdict if assessment.brain else assessment.doppler.criteria[Criterion.SITE]
    assert verdict.outcome is not Outcome.PASS


def test_a_steady_trace_is_venous_and_has_no_indices(tmp_path):
    screen = simulate_screen(2, pulse=Pulse(peak_cm_s=20, diastole=0.97), spectrum=SpectrumSettings())
    frame = assess(write_picture(tmp_path / "a.png", screen.image)).doppler
    assert (frame.criteria[Criterion.SITE].value, frame.spectrum.means) == ("venous", {})


def test_a_finding_in_one_part_of_a_clip_is_not_hidden_by_the_rest(tmp_path):
    present, absent = (
        simulate_screen(2, width=640, pulse=Pulse(diastole=d), spectrum=SpectrumSettings()) for d in (0.3, 0)
    )
    assessment = assess(
        write_video(tmp_path / "a.mp4", [present.image] * 3 + [absent.image] * 14 + [present.image] * 3)
    )
    assert assessment.doppler.spectrum.end_diastolic_flow is Flow.ABSENT


def test_dicom_gives_the_scale_and_offers_an_age_that_is_not_used_unconfirmed(tmp_path):
    screen, region = simulate_screen(2, pulse=Pulse(), spectrum=SpectrumSettings()), Dataset()
    box = screen.strip.box
    region.update(dict(zip((f"RegionLocation{n}" for n in ("MinX0", "MinY0", "MaxX1", "MaxY1")), box, strict=True)))
    region.update({"RegionSpatialFormat": 3, "PhysicalUnitsXDirection": 4, "PhysicalUnitsYDirection": 7})
    region.update({"PhysicalDeltaX": 6.4 / box.width, "PhysicalDeltaY": -0.5})
    dates = {"StudyDate": "20260817", "LastMenstrualDate": "20260101"}
    assessment = assess(write_dicom(tmp_path / "a", screen.image, SequenceOfUltrasoundRegions=[region], **dates))
    frame = assessment.doppler
    assert (frame.spectrum.cm_s.per_px, frame.spectrum.cm_s.source) == (0.5, "DICOM")
    assert frame.vessel in (None, Vessel.UMBILICAL)
    assert [finding.headline for finding in frame.findings] == ["Heart rate under 110"]
    assert (assessment.offered_gestation_days, frame.centile) == (228, None)


def test_a_dicomdir_stands_for_its_folder(tmp_path):
    (tmp_path / "PT0").mkdir()
    (tmp_path / "DICOMDIR").write_bytes(bytes(128) + b"DICM")
    image = write_dicom(tmp_path / "PT0" / "IM0", np.zeros((8, 8, 3), np.uint8))
    assert list(scan_files([tmp_path / "DICOMDIR"])) == list(scan_files([tmp_path])) == [image]


@pytest.fixture(scope="module")
def head():
    return phantom(21)


def sweep(head, slices):
    cuts = [sweeps.cut(head, Pose(below)) for below in slices]
    return np.array(
        [frame.pixels for frame in sweeps.filmed(np.random.default_rng(0), cuts, (400, 300), sweeps.Look())]
    )


@pytest.mark.parametrize(("below", "outcome"), [(0, Outcome.PASS), (-27, Outcome.FAIL), (-100, Outcome.UNKNOWN)])
@pytest.mark.parametrize("frames", [1, 10])
def test_a_brain_clip_passes_fails_or_shows_no_head(tmp_path, head, below, frames, outcome):
    assert assess(write_video(tmp_path / "a.mp4", sweep(head, [below] * frames))).brain.verdict.outcome is outcome


def test_a_long_tinted_clip_in_a_border_has_its_run_in_the_right_place(tmp_path, head):
    slices = np.interp(np.arange(260), [0, 100, 105, 125, 130, 260], [-35, -25, -3, 3, 25, 35])
    frames = (sweep(head, slices)[..., None] * np.array([1, 0.8, 0.5])).astype(np.uint8)
    path, told = write_video(tmp_path / "a.mp4", np.pad(frames, ((0, 0), (60, 40), (120, 120), (0, 0)))), []
    brain = assess(path, progress=lambda number, _: told.append(number)).brain
    with open_scan(path) as scan:
        assert told == list(range(len(scan)))
    assert brain.runs == (pytest.approx((103, 127), abs=4),)


def test_a_clip_of_noise_never_passes(tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(12, 240, 320), dtype=np.uint8)
    assert assess(write_video(tmp_path / "a.mp4", noise)).brain.verdict.outcome is Outcome.UNKNOWN
