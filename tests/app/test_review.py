import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from driver import LEFT
from files import write_picture
from insonate_app.window import workers
from insonate_app.window.dialogs import OverruleDialog
from insonate_app.window.measurements import BeatsDialog
from insonate_core import assess
from insonate_core.geometry import unit
from insonate_core.terms import Clarity, Criterion, Measure, Outcome


def test_dragging_the_gate_changes_the_site_and_undo_restores_it(launch, sample):
    path = sample("good")
    before, user = path.read_bytes(), launch(path)
    assert user.verdict(Criterion.SITE).outcome is Outcome.PASS
    box = user.session.doppler.colour_box
    user.drag(user.session.doppler.gate.centre, outside := (box.x0 - 60, box.centre[1]))
    assert user.session.doppler.gate.centre == pytest.approx(outside, abs=3)
    assert user.verdict(Criterion.SITE).outcome is Outcome.FAIL
    assert assess(path).doppler.criteria[Criterion.SITE].outcome is Outcome.FAIL
    user.press("Ctrl+Z")
    assert user.verdict(Criterion.SITE).outcome is Outcome.PASS
    assert path.read_bytes() == before


def test_the_angle_follows_the_arrow_and_the_beam_while_they_are_dragged(launch, sample):
    user, seen = launch(sample("good")), []
    gate, handles = user.session.doppler.gate, user.window.canvas.handles
    for handle, turn in ((handles.vessel, 70), (handles.vessel, 5), (handles.beam, -50)):
        end = gate.centre - unit(gate.beam_deg + turn) * 90
        user.drag(tuple(handle.pos()), end, while_held=lambda: seen.append(user.verdict(Criterion.ANGLE).outcome))
    assert seen == [Outcome.FAIL, Outcome.PASS, Outcome.FAIL]
    assert user.session.doppler.gate.insonation_deg == pytest.approx(55, abs=3)


def test_dragging_the_axis_end_and_the_baseline(launch, sample):
    user = launch(sample("steep"))
    spectrum = user.session.doppler.spectrum
    assert user.verdict(Criterion.RANGE).outcome is Outcome.FAIL
    x, baseline = spectrum.strip.box.centre[0], spectrum.strip.baseline
    user.drag((x, spectrum.axis_end), (x, baseline + (spectrum.axis_end - baseline) * 0.68))
    assert user.verdict(Criterion.RANGE).outcome is Outcome.PASS
    user.drag((x, baseline), (x, baseline - 12))
    assert user.session.doppler.spectrum.means[Measure.PI] > spectrum.means[Measure.PI] + 0.1


def test_what_was_not_found_can_be_placed(launch, tmp_path):
    user = launch(write_picture(tmp_path / "grey.png", np.full((400, 600), 40, np.uint8)))
    user.window.action("Assess this scan as Doppler").trigger()
    user.settle()
    user.press("G")
    user.click((300, 200))
    user.press("B")
    user.drag((300, 50), (300, 300))
    user.press("Esc", "L")
    user.drag((250, 150), (350, 250))
    assert user.session.doppler.gate.insonation_deg == pytest.approx(45, abs=1)
    assert user.verdict(Criterion.SITE).outcome is Outcome.UNKNOWN
    user.press("Z")
    user.click((300, 380))
    user.click((300, 310))
    assert user.session.doppler.spectrum.axis_end == pytest.approx(310, abs=1)


def test_a_dropped_folder_lists_findings_first_and_survives_a_bad_file(launch, sample, tmp_path):
    sample("good"), sample("reversed"), (tmp_path / "0-broken.png").write_bytes(b"\x89PNG")
    user, data = launch(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path)])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(user.window, event)
    user.settle()
    user.window.worklist.arrange()
    assert [entry.path.name[0] for entry in user.window.worklist.entries] == ["4", "0", "1"]
    assert "damaged" in user.window.panel.message.text()
    user.press("A")
    assert user.window.panel.alarm.isVisible()
    assert "Reversed end-diastolic flow" in user.window.panel.alarm.headline.text()


def test_overlays_come_before_the_text_and_no_verdict_flips(launch, sample):
    user, seen = launch(), []
    user.session.changed.connect(lambda: seen.extend(filter(None, [user.session.doppler])))
    user.session.open([sample("uterine")])
    user.settle()
    assert seen[0].spectrum.waveforms
    assert seen[0].criteria[Criterion.SITE].pending
    assert seen[-1].criteria[Criterion.SITE].outcome is Outcome.FAIL
    for criterion in Criterion:
        pending = [frame.criteria[criterion].pending for frame in seen]
        assert pending == sorted(pending, reverse=True)
        assert len({frame.criteria[criterion].outcome for frame in seen[sum(pending) :]}) == 1


def test_a_verdict_is_overruled_with_a_note_that_stays_text(launch, sample):
    user = launch(path := sample("steep"))
    QTest.mouseClick(user.window.panel.rows[Criterion.RANGE], LEFT)
    dialog = user.window.findChild(OverruleDialog)
    dialog.choice.setCurrentText("Pass")
    QTest.keyClicks(dialog.note, "<b>fine</b>")
    QTest.keyClick(dialog.note, Qt.Key.Key_Return)
    user.settle()
    for verdict in (user.verdict(Criterion.RANGE), assess(path).doppler.criteria[Criterion.RANGE]):
        assert (verdict.outcome, verdict.overruled) == (Outcome.PASS, True)
        assert verdict.reason.endswith("<b>fine</b>")


def test_waveforms_are_regraded_left_out_removed_and_added(launch, sample):
    user = launch(sample("good"))
    first, second, *_ = beats = user.session.doppler.spectrum.waveforms
    y = (first.peak[1] + user.session.doppler.spectrum.strip.baseline) / 2
    user.click((first.peak[0], y))
    user.press("Ctrl+3")
    assert user.session.doppler.spectrum.waveforms[0].clarity is Clarity.POOR
    user.click((second.peak[0], y))
    user.press("M")
    assert user.session.doppler.spectrum.measured == beats[2:]
    user.press("Del")
    assert len(user.session.doppler.spectrum.waveforms) == len(beats) - 1
    user.press("W")
    user.drag((second.outline[0, 0], y), (second.outline[-1, 0], y))
    assert len(user.session.doppler.spectrum.waveforms) == len(beats)


def test_the_table_of_beats_chooses_which_are_averaged(launch, sample):
    user = launch(sample("good"))
    beats = user.session.doppler.spectrum.waveforms
    user.window.panel.measurements.beats.click()
    table = user.window.findChild(BeatsDialog).table
    table.item(0, 0).setCheckState(Qt.CheckState.Unchecked)
    user.settle()
    assert user.session.doppler.spectrum.measured == beats[1:]
    assert float(table.item(1, 1).text()) == pytest.approx(1.06, abs=0.08)


def test_two_points_set_the_scale_and_a_disagreement_is_flagged(launch, sample):
    user = launch(sample("good"))
    spectrum, warning = user.session.doppler.spectrum, user.window.panel.measurements.disagreement
    assert not warning.isVisible()
    user.press("V")
    user.drag((300, spectrum.strip.baseline), (300, spectrum.axis_end))
    dialog = user.window.findChild(QInputDialog)
    dialog.setDoubleValue(100)
    dialog.accept()
    user.settle()
    assert user.session.doppler.spectrum.means[Measure.PSV] == pytest.approx(84, rel=0.05)
    assert "user" in user.session.doppler.spectrum.cm_s.source
    assert "PSV" in warning.text()


def test_a_typed_age_puts_the_pi_on_its_chart(launch, sample):
    user = launch(sample("good"))
    centiles = user.window.panel.centiles
    for typed, words in (("32.4", "such as 32+4"), ("21w3d", "covers 24+0 to 40+0"), ("28+0", "at 28+0")):
        assert not centiles.plot.isVisible()
        centiles.age.setFocus()
        centiles.age.selectAll()
        QTest.keyClicks(centiles.age, typed)
        QTest.keyClick(centiles.age, Qt.Key.Key_Return)
        user.settle()
        assert words in centiles.note.text()
    assert centiles.plot.isVisible()
    assert user.labels.gestation_days == 196


def test_a_colour_clip_opens_on_its_best_frame_and_plays(launch, sample, qtbot):
    user = launch(sample("cord-clip"))
    timeline = user.session.current.assessment.timeline
    assert user.session.frame == user.session.shown.number == np.argmax(timeline)
    assert max(timeline) > 0.4
    assert max(timeline[0], timeline[-1]) < 0.1
    best = user.session.frame
    user.press("Right", "Right", "Left")
    assert user.session.shown.number == best + 1
    assert not user.verdict(Criterion.SITE).pending
    user.click((5, 0.5), user.window.timeline)
    assert user.session.frame == 5
    QTest.keyClick(user.window.canvas, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: user.session.frame > 10)


def test_the_empty_window_offers_the_samples(launch, qtbot):
    user = launch()
    QTest.mouseClick(user.window.welcome.buttons["Try the simulated samples"], LEFT)
    qtbot.waitUntil(lambda: len(user.session.entries) == 7)


def test_an_unexpected_fault_is_told_and_logged_without_the_scans_name(launch, sample, monkeypatch, data_folder):
    monkeypatch.setattr(workers, "assess_file", lambda path, *_: {}[path.name])
    user = launch(sample("good", "Quillfeather.webp"))
    assert "unexpected fault (KeyError)" in user.window.panel.message.text()
    log = (data_folder / "faults.log").read_text()
    assert "KeyError" in log
    assert "Quillfeather" not in log


@pytest.mark.parametrize("word", ["good", "cord-clip", "brain"])
def test_closing_in_the_middle_of_work_ends_it(launch, sample, qtbot, data_folder, word):
    driver = launch(sample(word), wait=False)
    qtbot.waitUntil(lambda: driver.session.assessor.working_on is not None)
    assert driver.window.close()
    assert not (data_folder / "faults.log").exists()  # and `launch` checks that no thread is left


def test_a_scan_that_vanishes_is_named_and_the_rest_go_on(launch, sample):
    driver = launch(sample("good", "a.webp"), gone := sample("steep", "b.webp"))
    gone.unlink()
    driver.press("D")
    assert driver.session.current.error == "The file does not exist."
    driver.press("A")
    assert driver.session.doppler.spectrum.waveforms
