"""Peak memory and time as the input grows, on Linux: python tests/benchmarks/memory.py [MINUTES]..."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import av
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from files import write_dicom, write_video
from insonate_core.simulate import sweeps
from insonate_core.simulate.heads import Pose, phantom


def assess(name, path):
    """Through a shell that forks, since a process starts with its parent's peak."""
    script = '"$0" -m insonate_app assess --json "$1" >/dev/null & echo $!; wait $!'
    start, peak_kb = time.monotonic(), 0
    with subprocess.Popen(["sh", "-c", script, sys.executable, path], stdout=subprocess.PIPE, text=True) as shell:
        status = Path("/proc", shell.stdout.readline().strip(), "status")
        while shell.poll() is None:
            if status.exists() and "VmHWM:" in (text := status.read_text()):
                peak_kb = int(text.split("VmHWM:")[1].split()[0])
            time.sleep(0.2)
    assert shell.returncode == os.EX_OK
    print(f"{name}: {peak_kb / 1024:.0f} MB, {time.monotonic() - start:.0f} s", flush=True)


def repeated(source, path, times):
    with av.open(path, "w") as out:
        stream = None
        for turn in range(times):
            with av.open(source) as clip:
                stream, length = stream or out.add_stream_from_template(clip.streams[0]), clip.streams[0].duration
                for packet in clip.demux(video=0):
                    if packet.size:
                        packet.pts, packet.dts = packet.pts + turn * length, packet.dts + turn * length
                        packet.stream = stream
                        out.mux(packet)
    return path


with tempfile.TemporaryDirectory() as name:
    head = phantom(5)
    cuts = [sweeps.cut(head, Pose(below)) for below in np.linspace(-40, 40, 50)]
    frames = [frame.pixels for frame in sweeps.filmed(np.random.default_rng(0), cuts, (1920, 1080), sweeps.Look())]
    two_seconds = write_video(Path(name, "short.mp4"), frames, options={"crf": "26", "preset": "veryfast"})
    for minutes in map(int, sys.argv[1:] or (1, 10, 60)):
        assess(
            f"{minutes} min of 1080p at 25 frames a second", repeated(two_seconds, Path(name, "a.mp4"), minutes * 30)
        )
    assess("A 2 GB DICOM cine", write_dicom(Path(name, "a.dcm"), np.stack(frames * 7)[..., None].repeat(3, axis=3)))
