"""Telling what a file is, and finding the scans in folders."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path

from insonate_core.errors import UnreadableScan
from insonate_core.scans.pictures import Picture
from insonate_core.scans.scan import Scan, blamed


def _dicom(path: Path) -> Scan:
    from insonate_core.scans.dicom import Dicom  # pydicom and PyAV take as long to import as Qt does

    return Dicom(path)


def _video(path: Path, container_format: str) -> Scan:
    from insonate_core.scans.video import Video

    return Video(path, container_format)


# DICOM comes first: its preamble may itself be a TIFF header.
_SIGNATURES: dict[bytes, tuple[str, Callable[[Path], Scan]]] = {
    rb".{128}DICM": ("DICOM file", _dicom),
    rb"\x89PNG": ("PNG picture", Picture),
    rb"\xff\xd8\xff": ("JPEG picture", Picture),
    rb"II[*+]\0|MM\0[*+]": ("TIFF picture", Picture),
    rb"BM.{4}\0\0\0\0": ("BMP picture", Picture),
    rb"RIFF.{4}WEBP": ("WebP picture", Picture),
    rb"RIFF.{4}AVI ": ("AVI video", partial(_video, container_format="avi")),
    rb".{4}(ftyp(?!hei|mif1|avif)|moov|mdat|wide|free)": ("video", partial(_video, container_format="mov")),
    rb"[\x02\x08]\0[\0-\x18]\0([A-Z]{2}|.\0\0\0)": ("DICOM file", _dicom),  # with no preamble
}
SUFFIXES = {".dcm", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".mp4", ".avi", ".mov"}


def _recognise(path: Path) -> tuple[str, Callable[[Path], Scan]]:
    with blamed("The file cannot be opened."):
        if path.exists() and not path.is_file():
            raise UnreadableScan("This is a folder, not a file." if path.is_dir() else "This is not an ordinary file.")
        with path.open("rb") as file:
            head = file.read(132)
    if not head:
        raise UnreadableScan("The file is empty.")
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    raise UnreadableScan("The file is not DICOM, PNG, JPEG, TIFF, BMP, WebP, MP4, AVI or MOV.")


def open_scan(path: str | PathLike[str]) -> Scan:
    """Raises `UnreadableScan`, with one sentence that names the cause."""
    name, reader = _recognise(Path(path))
    with blamed(f"The {name} is damaged or cut off."):
        return reader(Path(path))


def may_be_scan(path: Path) -> bool:
    """A file that is named as a scan counts even if it is not one, so that the user hears of the damage."""
    if path.name.startswith(".") or path.name.upper() == "DICOMDIR":
        return False
    try:
        return path.suffix.lower() in SUFFIXES or bool(_recognise(path))
    except UnreadableScan:
        return False


def _natural(name: str) -> list[str | int]:
    """Sorts scan2 before scan10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.casefold()))]


def is_folder(path: Path) -> bool:
    """A DICOMDIR stands for the folder that it indexes, where discs also hold scans that it omits."""
    return path.is_dir() or (path.name.upper() == "DICOMDIR" and path.is_file())


def every_file(top: Path) -> Iterator[Path]:
    """In order of name, leaving out hidden folders."""
    for folder, folders, names in top.walk():
        folders[:] = sorted((name for name in folders if not name.startswith(".")), key=_natural)
        yield from (folder / name for name in sorted(names, key=_natural))


def scan_files(paths: Iterable[Path]) -> Iterator[Path]:
    """Each file as it is given, and the scans anywhere under each folder, in order of name."""
    for path in paths:
        if not is_folder(path):
            yield path
            continue
        yield from filter(may_be_scan, every_file(path if path.is_dir() else path.parent))
