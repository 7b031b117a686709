"""An audit's scaling, memory and resuming, on Linux: python tests/benchmarks/audit.py [FILES]"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import PIL.Image

from insonate_core.simulate.screens import Mode, simulate_screen


def archive(folder, files):
    """Of each 100: two duplex screens, twenty B-mode stills, five damaged pictures, and the rest no scans."""
    for number in range(files):
        (path := folder / f"{number // 100}" / f"{number}.png").parent.mkdir(parents=True, exist_ok=True)
        if number % 50 == 0 or number % 5 == 1:
            mode = Mode.B_MODE if number % 5 else Mode.DUPLEX
            PIL.Image.fromarray(simulate_screen(number, mode=mode, width=640).image).save(path, compress_level=1)
        elif number % 20 == 2:
            path.write_bytes(b"\x89PNG")
        else:
            path.with_suffix(".txt").write_text("no scan")


def resident_mb(pid):
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) / 256
        return own + sum(map(resident_mb, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    except OSError:
        return 0


def audit(folder, out, cores, kill_after_s=np.inf):
    command = [sys.executable, "-m", "insonate_app", "audit", folder, "--out", out, "--cores", str(cores)]
    start, memory = time.monotonic(), []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            memory.append(resident_mb(process.pid))
            time.sleep(0.05)
            if time.monotonic() - start > kill_after_s:
                process.kill()
    return time.monotonic() - start, memory


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name, "archive"), Path(name, "out")
        archive(folder, int(sys.argv[1]) if sys.argv[1:] else 10_000)
        one = audit(folder, Path(name, "one"), 1)[0]
        two, memory = audit(folder, out, 2)
        print(f"One core {one:.1f} s, two cores {two:.1f} s: {one / two:.2f} times as fast")
        print("Peak MB in each quarter of the run:", *(round(max(part)) for part in np.array_split(memory, 4)))
        again, rows = audit(folder, out, 2)[0], (out / "results.csv").read_bytes()
        print(f"Unchanged rerun {again:.1f} s: {again / two:.1%}")
        shutil.rmtree(out)
        audit(folder, out, 2, kill_after_s=two / 2)
        rest = audit(folder, out, 2)[0]
        print(f"Killed halfway, resumed in {rest:.1f} s; same rows: {rows == (out / 'results.csv').read_bytes()}")
