"""What 50 labelled scans of an unfamiliar scanner teach the gate model: python tests/benchmarks/fine_tuning.py"""

import tempfile
import time
from pathlib import Path

from insonate_core.clinic import jobs
from insonate_core.clinic.simulated import write_screens
from insonate_core.models import ModelFile, Task, shipped


def screens(folder, count, seed, unfamiliar):
    folder.mkdir()
    list(write_screens(folder, count, seed=seed, unfamiliar=unfamiliar))
    return folder


with tempfile.TemporaryDirectory() as name:
    old, labelled = shipped(Task.GATES), screens(Path(name, "labelled"), 50, 31, True)
    start = time.monotonic()
    jobs.train(labelled, out := Path(name, "new.safetensors"), old)
    print(f"Fine-tuning took {time.monotonic() - start:.0f} s")
    for kind in ("unfamiliar", "familiar"):
        folder = screens(Path(name, kind), 200, 32, kind == "unfamiliar")
        before, after = (1 - jobs.evaluate(folder, model)["sensitivity"] for model in (old, ModelFile.open(out)))
        print(f"Sites missed on 200 {kind} screens: {before:.1%} before, {after:.1%} after")
