import json

import numpy as np
import pytest
from PySide6.QtTest import QTest

from driver import LEFT
from insonate_core.geometry import unit
from insonate_core.labels.model import Labels, Origin, Run
from insonate_core.labels.store import LabelFile
from insonate_core.terms import Outcome, Plane, Quality


def origins(user):
    return [site.origin for site in user.session.corrections.sites]


def test_correct_undo_redo_and_reopen(launch, sample):
    user = launch(path := sample("good"))
    user.press("F3", "Return", "R")
    assert origins(user) == [Origin.ACCEPTED]
    user.drag((100, 300), (160, 360))
    assert user.window.annotator.selected.vessel_deg is not None
    user.drag((130, 330), (150, 350))
    user.drag((180, 380), (200, 400))
    assert user.window.annotator.selected.box == pytest.approx((120, 320, 200, 400), abs=4)
    user.drag(tuple(user.window.canvas.handles.arrow.pos()), (160, 360) + unit(40) * 100)
    user.press("]", "]")
    assert user.window.annotator.selected.vessel_deg == pytest.approx(44, abs=3)
    corrected = user.labels
    user.press(*["Ctrl+Z"] * 7)
    assert user.labels == Labels()
    user.press(*["Ctrl+Y", "Ctrl+Shift+Z"] * 4)
    assert user.labels == corrected
    user.window.close()
    assert launch(path).labels == corrected


def test_a_scan_whose_suggestions_are_right_takes_two_keys(launch, sample):
    user = launch(first := sample("good"), second := sample("steep"))
    user.press("F3")
    drafts = user.window.annotator.drafts
    user.press("Shift+Return", "Ctrl+Return")
    assert user.session.current.path == second
    saved = LabelFile(first).labels
    assert saved.done
    assert [site.box for site in saved.on(0).sites] == [draft.box for draft in drafts] != []


@pytest.mark.parametrize(("key", "origin"), [("X", Origin.REJECTED), ("Del", Origin.DISMISSED)])
def test_a_draft_is_rejected_or_dismissed(launch, sample, key, origin):
    user = launch(sample("good"))
    user.press("F3")
    draft = user.window.annotator.draft
    user.press(key)
    assert origins(user) == [origin]
    assert draft.box not in [suggestion.box for suggestion in user.session.doppler.suggestions]


def test_labelling_blind_hides_the_models_answers(launch, sample):
    user = launch(sample("good"))
    user.press("F3", "Shift+H", "Shift+Return")
    assert not origins(user)
    assert not any(row.isVisible() for row in user.window.panel.rows.values())


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_undo_redo_and_reopen(launch, sample, seed):
    rng, user = np.random.default_rng(seed), launch(path := sample("good"))
    keys = ["Return", "X", "Del", "]", "[", "Shift+Left", "Shift+Down", "Ctrl+2", "M", "Ctrl+Z", "Ctrl+Y"]
    user.press("F3")
    for _ in range(16):
        point = rng.uniform(60, 700, 2)
        match rng.integers(6):
            case 0:
                user.press(str(rng.choice(list("RLW"))))
                user.drag(point, point + rng.uniform(20, 70, 2))
            case 1:
                user.click(point)
            case _:
                user.press(str(rng.choice(keys)))
        assert LabelFile(path).labels == user.labels
    final, steps = user.labels, user.session.current.history.index()
    user.press(*["Ctrl+Z"] * steps)
    assert user.labels == Labels() != final
    user.press(*["Ctrl+Y"] * steps)
    user.window.close()
    assert launch(path).labels == final


def test_someone_elses_change_is_told_and_not_overwritten(launch, sample):
    user = launch(path := sample("good"))
    LabelFile(path).save(Labels(done=True))
    user.press("F3", "Return")
    assert "someone else" in user.window.stage.notice.text()
    assert json.loads(path.with_suffix(".json").read_text())["shapes"] == []
    QTest.mouseClick(user.window.stage.keep_mine, LEFT)
    assert LabelFile(path).labels == user.labels != Labels()


def test_the_worklist_filters_by_progress(launch, sample):
    user = launch(sample("good"), sample("steep"), sample("good", "third.webp"))
    user.press("Ctrl+Return", "]", "D")
    assert [entry.progress for entry in user.session.entries] == ["done", "in progress", "untouched"]
    user.window.worklist.filter.setCurrentText("Untouched")
    assert [entry.progress for entry in user.window.worklist.entries] == ["untouched"]


def test_a_brain_clip_is_reviewed_marked_and_rated(launch, sample):
    user = launch(path := sample("brain"))
    panel, brain = user.window.panel, user.session.current.assessment.brain
    assert panel.brain_row.verdict.outcome is Outcome.PASS
    assert "Not seen" in panel.planes[Plane.TRANSCEREBELLAR].where.text()
    assert 20 <= user.session.frame <= 50
    user.click((2, 0.5), user.window.timeline)
    plane, frame = next(iter(brain.best.items()))
    QTest.mouseClick(panel.planes[plane], LEFT)
    assert user.session.frame == frame
    user.press("F3")
    user.drag((60, 0.5), (66, 0.5), user.window.timeline)
    user.press("3", "F")
    assert "Best at frame" in panel.planes[Plane.TRANSCEREBELLAR].where.text()
    assert panel.brain_row.verdict.outcome is Outcome.FAIL
    assert LabelFile(path).labels == Labels(runs=(Run(60, 66, Quality.QUALIFIED, Plane.TRANSCEREBELLAR),), passes=False)
