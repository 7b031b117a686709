from pathlib import Path

import numpy as np
import pytest
import torch

from files import write_video
from insonate_core import Models, assess
from insonate_core.clinic import jobs
from insonate_core.clinic.dataset import Labelled, folds
from insonate_core.clinic.gates import labelled_example
from insonate_core.clinic.simulated import write_screens
from insonate_core.geometry import Box
from insonate_core.labels.model import Labels, Origin, Run, Site
from insonate_core.labels.store import LabelFile
from insonate_core.learning import loop
from insonate_core.models import Task, shipped
from insonate_core.simulate import sweeps
from insonate_core.simulate.heads import Pose, phantom
from insonate_core.terms import Plane, Quality, Under


def test_no_patient_is_on_both_sides_of_a_split():
    scans = [Labelled(Path(f"{number}"), Labels(), f"patient {number % 7}") for number in range(30)]
    splits = folds(scans, 5, seed=0)
    assert all(not {s.patient for s in learnt} & {s.patient for s in held} for learnt, held in splits)
    assert sorted(scan.path for _, held in splits for scan in held) == sorted(scan.path for scan in scans)


def test_only_a_rejection_makes_colour_flow_a_negative():
    image, origins = np.full((300, 300, 3), 60, np.uint8), [Origin.ACCEPTED, Origin.REJECTED, Origin.DISMISSED]
    boxes = [Box.around((x, 150), 24) for x in (90, 130, 170, 210)]
    for box in boxes:
        image[box.slices] = 220, 30, 0
    sites = [Site(box, 90, origin) for box, origin in zip(boxes, origins, strict=False)]
    flow = labelled_example(image, Box(60, 60, 240, 240), sites, 230).flow
    assert [flow.under_point(box.centre) for box in boxes] == [
        Under.FREE_ARTERY,
        Under.NOT_ARTERY,
        *[Under.UNLABELLED] * 2,
    ]
    assert flow.under_point((150, 90)) is Under.NOTHING


def test_interrupted_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_S", 0)

    def trained(checkpoint, steps_allowed):
        torch.manual_seed(0)
        network, allowed = torch.nn.Linear(1, 1), iter(range(steps_allowed))

        def losses(batch):
            next(allowed)
            return {"error": network(batch).square().mean()}

        schedule = loop.Schedule(10, 2, 0.1)
        loop.fit(network, lambda rng: (rng.random(1, np.float32),), losses, schedule, checkpoint)
        return network.weight.item()

    with pytest.raises(StopIteration):
        trained(tmp_path / "checkpoint", 6)
    assert trained(tmp_path / "checkpoint", 4) == trained(None, 10)


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder, head = tmp_path_factory.mktemp("clips"), phantom(11)
    for number in range(4):
        rng, good = np.random.default_rng(number), bool(number % 2)
        cuts = [sweeps.cut(head, Pose(step / 2 + (0 if good else -30))) for step in range(4)]
        frames = sweeps.filmed(rng, cuts, (320, 240), sweeps.Look(turn_deg=number))
        path = write_video(folder / f"{number}.mp4", (frame.pixels for frame in frames))
        run = Run(0, 3, Quality(good), Plane.TRANSTHALAMIC if good else None)
        LabelFile(path).save(Labels(runs=(run,), passes=good))
    return folder


def test_the_brain_model_trains_and_is_compared(clips, tmp_path):
    jobs.train(clips, out := tmp_path / "brain.safetensors", shipped(Task.BRAIN), epochs=1)
    result = jobs.evaluate(clips, Models.open([out])[Task.BRAIN], shipped(Task.BRAIN))
    assert (result["frames"]["cases"], result["videos"]["cases"], result["patients"]) == (16, 4, 4)
    assert result["frames"]["auc"]["low"] <= result["frames"]["auc"]["value"] >= 0.9
    assert result["delong_p"].keys() == {"frames", "videos"}


@pytest.mark.slow
@pytest.mark.parametrize("task", Task)
def test_the_paper_preset_trains_evaluates_and_assesses(task, clips, tmp_path):
    if task is Task.GATES:
        list(write_screens(clips := tmp_path / "screens", 2, seed=1))
    result = jobs.train(clips, out := tmp_path / "paper.safetensors", shipped(task), preset="paper", epochs=1)
    models = Models.open([out])
    assert models[task].preset == "paper"
    assert assess(min(p for p in clips.iterdir() if p.suffix != ".json"), models=models).model == result["new"]["model"]
