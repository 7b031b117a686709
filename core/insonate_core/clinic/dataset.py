"""The labelled scans in a folder, and fair splits of them."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from insonate_core.errors import InsonateError, UnreadableScan
from insonate_core.labels.model import Labels
from insonate_core.labels.patients import patient_key
from insonate_core.labels.store import LabelFile
from insonate_core.scans import open_scan, scan_files

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labelled:
    path: Path
    labels: Labels
    patient: str
    """Where the patient is not known, each scan counts as one of its own."""


def labelled_scans(folder: Path, wanted: Callable[[Labels], bool], what: str) -> list[Labelled]:
    """Files that cannot be used are logged and left out."""
    if not folder.is_dir():
        raise InsonateError(f"{folder} is not a folder.")
    found = []
    for path in scan_files([folder]):
        if not wanted((file := LabelFile(path)).labels) and not file.unread:
            continue
        try:
            with open_scan(path) as scan:
                height, width, _ = scan.frame(0).shape
                file, patient = LabelFile(path, (width, height)), patient_key(scan.details.patient_id)
                if max(file.labels.frames, default=0) >= len(scan):
                    raise UnreadableScan("Its labels are for frames that it does not have.")
        except UnreadableScan as error:
            log.warning("Left out %s: %s", path.name, error)
            continue
        if wanted(file.labels):
            found.append(Labelled(path, file.labels, patient or file.document.patient or str(path.relative_to(folder))))
        else:
            log.warning("Left out %s: %s", path.name, " ".join(file.notices))
    if not found:
        raise InsonateError(f"No scan in {folder} has {what}.")
    return found


def folds(scans: Sequence[Labelled], count: int, seed: int) -> list[tuple[list[Labelled], list[Labelled]]]:
    """For each fold, the scans to train on and those held back. No patient is in both."""
    patients = sorted({scan.patient for scan in scans})
    if len(patients) < 2:
        raise InsonateError("Scans of at least two patients are needed, so that some can be held back.")
    groups = map(set, np.array_split(np.random.default_rng(seed).permutation(patients), min(count, len(patients))))
    return [([s for s in scans if s.patient not in held], [s for s in scans if s.patient in held]) for held in groups]


def fingerprint(scans: Sequence[Labelled], *settings: object) -> str:
    """Names a checkpoint, so that only the same training goes on from it."""
    stamps = [(scan.path.name, scan.path.stat().st_size, scan.labels) for scan in scans]
    return hashlib.sha256(ascii((stamps, settings)).encode()).hexdigest()[:12]
