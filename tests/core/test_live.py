import threading
import time
from concurrent.futures import wait

import numpy as np
import pytest

from files import number_on, numbered_frames, write_video
from insonate_core import UnreadableScan, assess
from insonate_core.gates.findings import Suggestion
from insonate_core.geometry import Box
from insonate_core.live.feed import Captured, source_named
from insonate_core.live.guide import Guide
from insonate_core.live.pulsation import Pulsation
from insonate_core.live.results import Mode
from insonate_core.live.tracking import Tracker
from insonate_core.teaching import scene
from insonate_core.teaching.controls import Controls, Fetus, Spot
from insonate_core.teaching.scanner import Scanner
from insonate_core.terms import Exam, Flow


@pytest.fixture
def guide():
    yield (guide := Guide())
    guide.close()


def watch(guide, frame_at, start_s, end_s):
    """At five frames a second, with the text read between frames."""
    for time_s in np.arange(start_s, end_s, 0.2):
        guidance = guide.step(Captured(frame_at(time_s), time_s))
        wait(guide.reader._last[1:] if guide.reader._last else ())
    return guidance


def test_suggestions_neither_flicker_nor_swap_places():
    rng, tracker, shown = np.random.default_rng(0), Tracker(), []
    for step in range(100):
        places = [place for place in ((50, 50), (150, 50)) if rng.random() < 0.8] + [(90, 200)] * (step % 25 == 20)
        found = [Suggestion(Box.around(p + rng.normal(0, 3, 2), 30), 90, 5, rng.uniform(0.7, 0.9)) for p in places]
        shown.append(tracker.update(found, 0.04, None, lambda point: 1))
    assert {len(suggestions) for suggestions in shown[25:]} == {2}
    best = [suggestions[0].box.centre for suggestions in shown[25:]]
    assert np.hypot(*np.diff(best, axis=0).T).max() < 2


def test_pulsation_tells_the_artery_from_the_vein():
    scanner, pulsation = Scanner(Controls()), Pulsation()
    for time_s in np.cumsum(np.random.default_rng(0).uniform(0.04, 0.08, 45)):
        pulsation.add(scanner.frame(time_s), Box(300, 100, 660, 380), time_s)
    artery, vein = (scene.to_frame(spot, 0) for spot in (Spot.ALIGNED_ARTERY, Spot.VEIN))
    assert (pulsation.arterial(artery), pulsation.arterial(vein)) == (1, 0)
    tracker, found = (
        Tracker(),
        [Suggestion(Box.around(vein, 9), 90, 5, 0.9), Suggestion(Box.around(artery, 9), 90, 5, 0.5)],
    )
    shown = [tracker.update(found, 0.1, None, pulsation.arterial) for _ in range(9)][-1]
    assert [suggestion.box.centre for suggestion in shown] == [pytest.approx(artery)]


def test_hints_timer_freezing_and_modes(guide, tmp_path):
    small, good = Scanner(Controls(scale_cm_s=100)), Scanner(Controls(fetus=Fetus.ABSENT_FLOW))
    guidance = watch(guide, small.frame, 0, 2)
    assert (guidance.mode, guidance.hint, guidance.frozen, guidance.findings) == (
        Mode.SPECTRUM,
        "Lower the scale.",
        False,
        (),
    )
    assert guide.reader.reads == 1
    guidance = watch(guide, good.frame, 2, 4)
    assert "freeze" in guidance.hint
    assert [finding.headline for finding in guidance.findings] == ["Absent end-diastolic flow"]
    assert guide.reader.reads == 2
    guidance = watch(guide, lambda _: good.frame(4), 4, 7)
    assert guidance.frozen
    assert guidance.doppler_s == pytest.approx(4.6, abs=0.25)
    for clip in (False, True):
        assert assess(guide.keep(tmp_path, clip=clip)).doppler.spectrum.end_diastolic_flow is Flow.ABSENT
    guidance = watch(guide, Scanner(Controls(exam=Exam.BRAIN)).frame, 7, 8.2)
    assert (guidance.mode, guidance.hint) == (Mode.B_MODE, "A standard plane: hold still.")
    assert guidance.findings


def test_a_strip_that_is_being_rewritten_raises_no_false_alarm(guide):
    scanner = Scanner(Controls())

    def wiped(time_s):
        image, head = scanner.frame(0), 70 + scanner.scrolled_px(time_s) % 820
        image[432:700, head:890] = scanner.frame(0.19)[432:700, head:890] * (time_s > 3)
        image[432:700, head : head + 8] = 0
        return image

    assert not any(watch(guide, wiped, start, start + 0.3).findings for start in np.arange(0, 6, 0.4))


def test_one_odd_frame_raises_no_alarm_although_its_spectrum_is_kept_for_a_while(guide):
    usual, odd = Scanner(Controls()), Scanner(Controls(fetus=Fetus.ABSENT_FLOW))
    steps = [guide.step(Captured((usual if step else odd).frame(step / 16), step / 16)) for step in range(10)]
    assert steps[5].doppler.findings
    assert not steps[-1].doppler.findings
    assert not any(guidance.findings for guidance in steps)


def test_a_played_file_drops_the_frames_that_are_late(tmp_path):
    frames = source_named(str(write_video(tmp_path / "a.mp4", numbered_frames(250))))(threading.Event())
    first = number_on(next(frames))
    time.sleep(0.4)
    assert number_on(next(frames)) >= first + 9
    frames.close()


def test_a_source_is_never_a_network_address():
    with pytest.raises(UnreadableScan, match="does not exist"):
        source_named("rtsp://scanner.invalid/stream")
