"""A scan's label file. Nothing that is not ours is overwritten, and work that cannot go beside the scan is kept."""

import getpass
import glob
import hashlib
import os
import unicodedata
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from insonate_core.errors import InsonateError
from insonate_core.folders import data_folder, write_atomically
from insonate_core.labels.format import Document, NotLabels, parse, serialise
from insonate_core.labels.model import Labels
from insonate_core.scans.opening import SUFFIXES

MOST_BYTES = 100_000_000  # labelme may embed the picture


def _digest(content: bytes | None) -> str:
    return "none" if content is None else hashlib.sha256(content).hexdigest()[:16]


def _read(path: Path) -> bytes | None:
    try:
        if not path.is_file():
            return None
        if path.stat().st_size > MOST_BYTES:
            raise InsonateError(f"is over the limit of {MOST_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise InsonateError(f"cannot be read ({error.strerror})") from error


def _same_name(first: str, second: str) -> bool:
    return unicodedata.normalize("NFC", first).casefold() == unicodedata.normalize("NFC", second).casefold()


def _key(scan: Path) -> str:
    return _digest(os.fsencode(scan.parent.resolve() / scan.name))


def _names(scan: Path) -> tuple[Path, Path]:
    """`a.json` is labelme's name for it. `a.png.json` serves where that is taken or could be another scan's."""
    return scan.with_name(f"{scan.name}.json"), scan.with_suffix(".json")


def kept_files() -> list[Path]:
    return list((data_folder() / "kept").glob("*.json"))


def label_paths(scan: Path, kept: list[Path]) -> list[Path]:
    """Every file on which a scan's labels may depend, given the `kept_files`."""
    key = _key(scan) if kept else ""
    return [*_names(scan), *(path for path in kept if path.name.startswith(key))]


class LabelFile:
    """Reads the labels on creation. `notices` then says what the user should know, and does after each save."""

    def __init__(self, scan: Path, size: tuple[int, int] | None = None) -> None:
        self.scan, self.document, self.notices = scan.absolute(), Document(), list[str]()
        self.path: Path | None = None
        """Where the labels belong; None if every such name is taken by something else."""
        self.unread = False
        """Whether a file that may hold labels for this scan could not be used."""
        self.in_conflict = False
        self._size, self._seen = size, _digest(None)
        self._key = _key(self.scan)
        self._load()
        self._load_kept()

    @property
    def labels(self) -> Labels:
        return self.document.labels

    def _load(self) -> None:
        long, short = _names(self.scan)
        free = []
        for path in dict.fromkeys([long, short]):
            try:
                if (content := _read(path)) is None:
                    free += [] if os.path.lexists(path) else [path]
                    continue
                document = parse(content)
                if path == long or self._owns(document):
                    if self._size and document.size not in (None, self._size):
                        raise InsonateError("was made for a picture of another size")
                    self.path, self.document, self._seen = path, document, _digest(content)
                    return
            except InsonateError as error:
                self.unread |= not isinstance(error, NotLabels)
                self.notices.append(f"{path.name} {error}, and is left as it is.")
        ambiguous = self._namesakes() or self.scan.suffix.lower() not in SUFFIXES  # as in 1.2.840.7
        self.path = next((path for path in reversed(free) if path == long or not ambiguous), None)

    def _namesakes(self) -> bool:
        suffixes = {"", *SUFFIXES, *map(str.upper, SUFFIXES)}
        others = (self.scan.with_name(self.scan.stem + suffix) for suffix in suffixes)
        return any(other.is_file() and not _same_name(other.name, self.scan.name) for other in others)

    def _owns(self, document: Document) -> bool:
        """A scan and its labels may have been renamed together, so a name that leads nowhere is no objection."""
        if _same_name(document.image_name, self.scan.name):
            return True
        if document.image_name and os.path.exists(self.scan.parent / document.image_name):  # noqa: PTH110
            return False
        if self._namesakes():
            raise InsonateError("does not say which of the scans of that name it is for")
        return True

    def _kept(self) -> list[Path]:
        """Each is named for the scan's path, and for the state of the label file that the work started from."""
        names = glob.glob(f"{self._key}-*.json", root_dir=data_folder() / "kept")  # noqa: PTH207
        return sorted((data_folder() / "kept" / name for name in names), key=lambda path: path.stat().st_mtime_ns)

    def _load_kept(self) -> None:
        for path in self._kept()[-1:]:
            try:
                self.document = parse(_read(path) or b"")
            except InsonateError as error:
                self.notices.append(f"The edits kept in {path} cannot be used: that file {error}.")
                return
            started_from = path.stem.rpartition("-")[2]
            self.in_conflict, self._seen = started_from != self._seen, started_from
            why = "someone else has changed its label file" if self.in_conflict else "they could not be saved beside it"
            self.notices.append(f"Your edits to this scan are kept on this computer only, as {why}.")

    def save(self, labels: Labels, patient: str | None = None) -> None:
        """Raises `InsonateError` only if the work could be put nowhere."""
        size, patient = self._size or self.document.size, self.document.patient or patient
        self.document = replace(self.document, labels=labels, image_name=self.scan.name, size=size, patient=patient)
        content = serialise(self.document, _user(), datetime.now(UTC).isoformat(timespec="seconds"))
        stale, why = self._kept(), self._write_beside(content)
        self.notices = []
        if why:
            kept = data_folder() / "kept" / f"{self._key}-{self._seen}.json"
            try:
                kept.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(kept, content)
            except OSError as error:
                raise InsonateError(
                    f"Your edits are not saved yet: {why}, and nor can they be kept elsewhere."
                ) from error
            self.notices, stale = (
                [f"Your edits are kept on this computer only: {why}."],
                [p for p in stale if p != kept],
            )
        for path in stale:
            path.unlink(missing_ok=True)

    def _write_beside(self, content: bytes) -> str | None:
        """Returns why not, if it cannot."""
        if self.path is None:
            return "another file has the label file's name"
        try:
            self.in_conflict = _digest(_read(self.path)) != self._seen
            if self.in_conflict:
                return f"someone else has changed {self.path.name}"
            if self.path.exists() and not os.access(self.path, os.W_OK):
                return f"{self.path.name} is read-only"
            write_atomically(self.path.resolve(), content)
        except OSError as error:
            return f"{self.path.name} cannot be written ({error.strerror})"
        except InsonateError as error:
            return f"{self.path.name} {error}"
        self._seen = _digest(content)
        return None

    def settle(self, *, keep_mine: bool) -> None:
        """Ends a conflict. The version that loses is put aside in the data folder, not destroyed."""
        aside = data_folder() / "replaced" / f"{self._key}-{datetime.now(UTC):%Y%m%dT%H%M%S%f}.json"
        try:
            aside.parent.mkdir(parents=True, exist_ok=True)
            theirs = _read(self.path) if self.path else None
            write_atomically(aside, (theirs or b"") if keep_mine else serialise(self.document))
        except OSError as error:
            raise InsonateError(f"The other version cannot be put aside ({error.strerror}).") from error
        if keep_mine:
            self._seen = _digest(theirs)
            self.save(self.labels)
        else:
            for path in self._kept():
                path.unlink()
            self.document, self.notices, self.in_conflict, self._seen = Document(), [], False, _digest(None)
            self._load()
        self.notices.append(f"The other version was put aside as {aside}.")


def _user() -> str | None:
    with suppress(OSError):
        return getpass.getuser()
    return None
