"""Builds dist/insonate, which needs no Python: python run.py --tool --group bundle python packaging/bundle.py"""

import re
import shutil
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__
from packaging.requirements import Requirement
from PySide6.QtGui import QImage

from insonate_resources import ICON

HERE = Path(__file__).resolve().parent
BUILD, BUNDLE = HERE.parent / "build", HERE.parent / "dist" / "insonate"
_TORCHVISION = Path(sysconfig.get_path("platlib"), "torchvision")
_LICENCE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)

# What PyInstaller cannot find by following imports.
_OPTIONS = {
    "--collect-submodules": ["insonate_core", "insonate_app", "pydicom.pixels"],
    "--collect-data": ["insonate_resources"],
    "--collect-all": ["rapidocr", "openjpeg"],
    "--add-binary": [
        *(f"{path}:torchvision" for path in _TORCHVISION.iterdir() if path.suffix in (".so", ".pyd")),
        # Python's own OpenSSL, where it has one: the system's may be too old for it.
        *(f"{path}:." for name in ("ssl", "crypto") for path in Path(sys.base_prefix).glob(f"lib/lib{name}.so.*")),
    ],
    "--copy-metadata": ["insonate", "pylibjpeg-openjpeg"],
    "--exclude-module": ["triton", "tkinter", "pytest", "mypy", "hypothesis"],
}


def needed(name: str, extras: frozenset[str], found: set[tuple[str, frozenset[str]]]) -> set[str]:
    """The distribution, and all that it needs on this platform."""
    if (name, extras) not in found:
        found.add((name, extras))
        for need in map(Requirement, metadata.requires(name) or ()):
            if not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in extras | {""}):
                needed(metadata.distribution(need.name).name, frozenset(need.extras), found)
    return {name for name, _ in found}


def write_licences(folder: Path) -> None:
    rows = []
    for name in sorted(needed("insonate", frozenset(), set()), key=str.lower):
        distribution = metadata.distribution(name)
        about = distribution.metadata
        terms = about.get("License-Expression") or about.get("License") or "see its folder"
        rows.append(f"{name} {distribution.version}: {terms.splitlines()[0]}\n")
        for file in distribution.files or ():
            if _LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc") and ".." not in file.parts:
                (copy := folder / name / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), copy)
    (folder / "INDEX.txt").write_text("".join(rows), encoding="utf-8")
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    shutil.copyfile(python / "LICENSE.txt", folder / "Python.txt")
    shutil.copyfile(HERE.parent / "LICENSE", folder / "Insonate.txt")


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    QImage(str(ICON)).save(icon := str(BUILD / "insonate.png"))
    places = [f"--distpath={BUNDLE.parent}", f"--workpath={BUILD}", f"--specpath={BUILD}", f"--icon={icon}"]
    options = [f"{option}={name}" for option, names in _OPTIONS.items() for name in names]
    PyInstaller.__main__.run([str(HERE / "start.py"), "--name=insonate", "--noconfirm", *places, *options])
    for path in (icon, HERE / "insonate.desktop"):
        shutil.copy(path, BUNDLE)
    write_licences(BUNDLE / "licences")


if __name__ == "__main__":
    main()
