import errno
import json
import os
import signal
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from insonate_core import InsonateError
from insonate_core.geometry import Box, FanBeam, ParallelBeam
from insonate_core.labels import store
from insonate_core.labels.format import Document, parse, serialise
from insonate_core.labels.model import Corrections, Labels, Origin, Overrule, Run, Site
from insonate_core.labels.patients import patient_key
from insonate_core.labels.store import LabelFile
from insonate_core.terms import Chart, Clarity, Criterion, Exam, Flow, Outcome, Plane, Quality, Vessel

MINE = Labels().corrected(0, sites=(Site(Box(10, 10, 40, 40), 30.0),))
THEIRS = Labels().corrected(0, gate=(5, 5))


def maybe(strategy):
    return st.none() | strategy


def several(strategy):
    return st.lists(strategy, max_size=4).map(tuple)


def overrules(kind):
    return st.builds(Overrule, st.sampled_from(kind), st.text(max_size=8))


numbers = st.integers(0, 4000).map(lambda n: n / 4)
points, angles = st.tuples(numbers, numbers), st.integers(0, 17999).map(lambda n: n / 100)
boxes = st.builds(Box.around, points, st.integers(3, 90))
corrections = st.builds(
    Corrections,
    beam=maybe(st.builds(FanBeam, points) | st.just(ParallelBeam((0.6, 0.8)))),
    gate=points,
    vessel_deg=maybe(angles),
    baseline=maybe(numbers),
    axis_end=maybe(numbers),
    sites=several(st.builds(Site, boxes, maybe(angles), st.sampled_from(Origin))),
    added_waveforms=several(points),
    grades=several(st.tuples(numbers, maybe(st.sampled_from(Clarity)))),
    verdicts=st.dictionaries(st.sampled_from(Criterion), overrules(Outcome)),
    flow=maybe(overrules(Flow)),
    vessel=maybe(overrules(Vessel)),
    averaged=several(st.tuples(numbers, st.booleans())),
    cm_s_per_px=maybe(st.floats(0.01, 5)),
    s_per_px=maybe(st.floats(0.0001, 0.1)),
)
runs = st.builds(Run, st.integers(0, 9), st.integers(9, 20), st.sampled_from(Quality), maybe(st.sampled_from(Plane)))


@pytest.fixture
def scan(tmp_path):
    (path := tmp_path / "a.png").write_bytes(b"pixels")
    return path


def labelme(*shapes, **fields):
    shapes = [{"label": label, "shape_type": kind, "points": points, "flags": None} for label, kind, points in shapes]
    return {"version": "5.5.0", "shapes": shapes, "imagePath": "a.png", "imageData": None} | fields


@given(
    st.builds(
        Labels,
        frames=st.dictionaries(st.integers(0, 99), corrections, max_size=2),
        runs=several(runs),
        passes=maybe(st.booleans()),
        exam=maybe(st.sampled_from(Exam)),
        done=st.booleans(),
        gestation_days=maybe(st.integers(100, 290)),
        chart=st.sampled_from(Chart),
    )
)
def test_labels_come_back_as_they_were_saved(labels):
    assert parse(serialise(Document(labels, "a.png", (640, 480)))).labels == labels


def test_our_files_have_what_labelme_needs():
    raw = json.loads(serialise(Document(MINE, "a.png", (640, 480))))
    assert (raw["imageData"], raw["imagePath"], raw["imageWidth"], raw["imageHeight"]) == (None, "a.png", 640, 480)
    assert [(shape["shape_type"], len(shape["points"])) for shape in raw["shapes"]] == [("rectangle", 2), ("line", 2)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("corners", [[[40, 40], [10, 10]], [[10, 10], [40, 10], [40, 40], [10, 40]]])
def test_the_papers_form_loads_whatever_its_names(scan, encoding, corners):
    raw = labelme(("角度", "line", [[10, 10], [40, 40]]), ("UA", "rectangle", corners), imagePath="..\\scans\\a.png")
    scan.with_suffix(".json").write_text(json.dumps(raw, ensure_ascii=False), encoding)
    assert LabelFile(scan).labels.on(0).sites == (Site(Box(10, 10, 40, 40), 45),)


def test_another_programs_shapes_and_keys_survive_a_save(scan):
    raw = labelme(("UA", "rectangle", [[1, 1], [9, 9]]), ("placenta", "polygon", [[0, 0], [5, 0], [5, 5]]), ward="B")
    scan.with_suffix(".json").write_text(json.dumps(raw))
    file = LabelFile(scan)
    file.save(file.labels.corrected(0, gate=(3, 3)))
    saved = json.loads(scan.with_suffix(".json").read_text())
    assert (saved["shapes"], saved["ward"]) == (raw["shapes"], "B")


@pytest.mark.parametrize(
    "content", ['{"patient": "Jane"}', '{"shapes": [', "", json.dumps(labelme(insonate={"format_version": 99}))]
)
def test_a_foreign_damaged_or_newer_file_is_left_alone(scan, content):
    scan.with_suffix(".json").write_text(content)
    file = LabelFile(scan)
    assert "a.json" in file.notices[0]
    file.save(MINE)
    assert scan.with_suffix(".json").read_text() == content
    assert LabelFile(scan).labels == MINE


@pytest.mark.parametrize("twin_comes_later", [False, True])
def test_two_scans_of_one_name_keep_their_own_labels(scan, twin_comes_later):
    twin = scan.with_suffix(".dcm")
    if not twin_comes_later:
        twin.touch()
    LabelFile(scan).save(MINE)
    twin.touch()
    assert LabelFile(twin).labels == Labels()
    LabelFile(twin).save(THEIRS)
    assert (LabelFile(scan).labels, LabelFile(twin).labels) == (MINE, THEIRS)


@pytest.mark.parametrize("code", [errno.EROFS, errno.ENOSPC])
def test_work_is_kept_while_the_folder_cannot_be_written(scan, monkeypatch, code):
    def write(path, content, real=store.write_atomically):
        if path.parent == scan.parent:
            raise OSError(code, os.strerror(code))
        real(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(store, "write_atomically", write)
        (file := LabelFile(scan)).save(MINE)
    assert os.strerror(code) in file.notices[0]
    later = LabelFile(scan)
    assert later.labels == MINE
    later.save(later.labels)
    assert parse(scan.with_suffix(".json").read_bytes()).labels == MINE
    assert not LabelFile(scan).notices


def test_a_full_disk_leaves_the_old_file_whole(scan, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := LabelFile(scan)).save(THEIRS)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InsonateError, match="No space left"):
        file.save(MINE)
    assert LabelFile(scan).labels == THEIRS
    assert sorted(path.name for path in scan.parent.iterdir()) == ["a.json", "a.png"]


@pytest.mark.parametrize("keep_mine", [True, False])
def test_a_file_changed_meanwhile_loses_neither_version(scan, data_folder, keep_mine):
    mine = LabelFile(scan)
    LabelFile(scan).save(THEIRS)
    mine.save(MINE)
    assert parse(scan.with_suffix(".json").read_bytes()).labels == THEIRS
    reopened = LabelFile(scan)
    assert (reopened.labels, reopened.in_conflict) == (MINE, True)
    reopened.settle(keep_mine=keep_mine)
    (aside,) = (data_folder / "replaced").iterdir()
    assert (LabelFile(scan).labels, parse(aside.read_bytes()).labels) == (MINE, THEIRS)[:: 1 if keep_mine else -1]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_killed_while_saving_never_damages_the_file(scan):
    versions = [Labels().corrected(0, flow=Overrule(Flow.ABSENT, letter * 400_000)) for letter in "ab"]
    LabelFile(scan).save(versions[0])
    for delay in np.random.default_rng(0).uniform(0, 0.02, 100):
        started, tell = os.pipe()
        if not (child := os.fork()):
            try:
                file = LabelFile(scan)
                os.write(tell, b".")
                while True:
                    file.save(versions[file.labels == versions[0]])
            finally:
                os._exit(1)
        os.close(tell)
        assert os.read(started, 1)
        os.close(started)
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
        assert parse(scan.with_suffix(".json").read_bytes()).labels in versions


def test_the_patient_key_is_steady_and_needs_this_computers_secret(monkeypatch, tmp_path):
    key = patient_key("H123456")
    assert key == patient_key("H123456") != patient_key("H123457")
    monkeypatch.setenv("INSONATE_DATA", str(tmp_path))
    assert patient_key("H123456") != key


def test_marking_frames_trims_the_runs_under_them():
    labels = Labels().marked(0, 9, Quality.QUALIFIED).marked(3, 4, Quality.UNQUALIFIED).marked(8, 20, None)
    assert labels.quality(10).tolist() == [1, 1, 1, 0, 0, 1, 1, 1, -1, -1]
