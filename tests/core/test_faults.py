"""Limits, damaged models, vanishing files and a full GPU."""

import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import torch

from files import number_on, numbered_frames, write_dicom, write_video
from insonate_core import InsonateError, Models, assess
from insonate_core.learning import loop, weights
from insonate_core.models import Task, shipped
from insonate_core.scans import open_scan
from insonate_core.screen import finder
from insonate_resources import SAMPLES


def png_claiming(side):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(b"\0"), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


@pytest.mark.skipif(sys.platform != "linux", reason="caps the data segment")
def test_input_past_a_limit_is_refused_within_4_gb(tmp_path):
    pixels = numbered_frames(1)[0]
    for side in (8_000, 12_000, 60_000):
        (tmp_path / f"{side}.png").write_bytes(png_claiming(side))
    write_dicom(tmp_path / "wide.dcm", pixels, Rows=65_000, Columns=65_000)
    write_dicom(tmp_path / "long.dcm", pixels, NumberOfFrames=2_000_000_000)
    command = ["prlimit", f"--data={4 * 2**30}", sys.executable, "-m", "insonate_app", "assess", "--json", tmp_path]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout.count("the limit of"), ran.stderr) == (1, 5, "")


def test_a_damaged_model_gives_one_sentence(tmp_path):
    whole, rng = shipped(Task.GATES).path.read_bytes(), np.random.default_rng(0)
    for trial in range(12):
        damaged = bytearray(whole[: rng.integers(len(whole))] if trial % 2 else whole)
        damaged[rng.integers(min(len(damaged), 20_000) if trial % 4 == 0 else len(damaged))] ^= 0x55
        (path := tmp_path / f"{trial}.safetensors").write_bytes(damaged)
        with pytest.raises(InsonateError, match=rf"^[^\n]*{trial}\.safetensors[^.\n]*\.$"):
            assess(SAMPLES / "1-good.webp", models=Models.open([path]))


@pytest.mark.parametrize("write", [write_dicom, write_video])
def test_a_clip_that_is_emptied_while_open_gives_one_sentence(tmp_path, write):
    frames = numbered_frames(200) | np.random.default_rng(0).integers(64, size=(200, 64, 128, 1), dtype=np.uint8)
    with open_scan(path := write(tmp_path / "a.mp4", frames)) as scan:
        assert number_on(scan.frame(0)) == 0
        path.write_bytes(b"")
        with pytest.raises(InsonateError, match=r"^Frame 151 is damaged or cut off\.$"):
            scan.frame(150)


def test_a_batch_that_the_gpu_cannot_hold_is_halved():
    network, sizes = torch.nn.Linear(1, 1), []

    def train(room):
        def losses(batch):
            sizes.append(len(batch))
            if len(batch) > room:
                raise torch.OutOfMemoryError("CUDA out of memory.")
            return {"error": network(batch).square().mean()}

        loop.fit(network, lambda rng: (rng.random(1, np.float32),), losses, loop.Schedule(3, 16, 0.1), None)

    train(room=5)
    assert sizes == [16, 8, 4, 4, 4]
    with pytest.raises(InsonateError, match="The GPU has run out of memory"):
        train(room=0)


def test_a_full_gpu_is_named_when_assessing(monkeypatch):
    def full():
        raise RuntimeError("MPS backend out of memory")

    monkeypatch.setattr(finder, "layout_network", full)
    with pytest.raises(InsonateError, match="The GPU has run out of memory"):
        assess(SAMPLES / "1-good.webp")


def test_an_nvidia_card_that_torch_cannot_use_is_named(monkeypatch):
    monkeypatch.setattr(weights, "best_device", lambda: torch.device("cpu"))
    monkeypatch.setattr(weights.shutil, "which", lambda name: name)
    assert "cannot use the NVIDIA card" in weights.device_name()
