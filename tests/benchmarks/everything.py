"""Every benchmark that needs no GPU, one after another: xvfb-run python tests/benchmarks/everything.py"""

import subprocess
import sys
from pathlib import Path

for name in ("speed", "window", "stalls", "memory", "audit", "gates", "screens", "teaching", "fine_tuning"):
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
