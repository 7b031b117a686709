"""Sets Insonate up in this folder and runs it: `python run.py [ARGUMENT]...`, or `python run.py --test`.

Any Python 3 will do to start it. uv then finds or fetches the Python in `.python-version`, and installs the rest.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def find_uv() -> str:
    programs = ROOT / ".tools" / ("Scripts" if os.name == "nt" else "bin")
    if not (shutil.which("uv") or shutil.which("uv", path=programs)):
        venv.create(programs.parent, with_pip=True)
        subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    return shutil.which("uv") or str(programs / "uv")


def main() -> int:
    first, rest = sys.argv[1:2], sys.argv[2:]
    run = [find_uv(), "run", "--project", str(ROOT)]
    if first == ["--test"]:
        return subprocess.call([*run, "pytest", *rest], cwd=ROOT)
    if first == ["--tool"]:
        return subprocess.call([*run, *rest], cwd=ROOT)
    return subprocess.call([*run, "--no-dev", "insonate", *first, *rest])


if __name__ == "__main__":
    sys.exit(main())
