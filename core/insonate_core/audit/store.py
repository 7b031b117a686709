"""An audit's database, in `private/`, since it ties each ID to a path."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from insonate_core.audit.rows import Row
from insonate_core.errors import InsonateError

FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE archive (folder BLOB NOT NULL);
CREATE TABLE files (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again, so an ID always means one file
    path BLOB NOT NULL UNIQUE,                 -- within the archive
    wanted TEXT NOT NULL,                      -- the state of the file, its labels and the models
    stamp TEXT,                                -- that state when it was assessed
    seen INTEGER NOT NULL,
    row TEXT                                   -- JSON; NULL for a file that is not a scan
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def database_path(out: Path) -> Path:
    return out / "private" / "audit.sqlite"


@contextmanager
def open_store(out: Path, folder: Path | None = None) -> Iterator[Store]:
    """With a `folder`, for auditing it, and then no other program can use the audit meanwhile."""
    path = database_path(out)
    if not path.exists():
        if folder is None:
            raise InsonateError(f"There is no audit in {out}.")
        if taken := next((name for name in ("results.csv", "report.pdf") if (out / name).exists()), None):
            raise InsonateError(f"{out / taken} is not from an audit: choose another folder for the results.")
    try:
        out.mkdir(parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        database = sqlite3.connect(path, timeout=1)
        try:
            yield Store(database, folder)
        finally:
            database.close()
    except (OSError, sqlite3.Error) as error:
        why = "another audit is using it" if "locked" in str(error) else getattr(error, "strerror", None) or error
        raise InsonateError(f"The audit in {out} cannot be used: {why}.") from error


class Store:
    def __init__(self, database: sqlite3.Connection, folder: Path | None) -> None:
        self._sql = database
        if folder:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            raise InsonateError("That audit was made by a newer version of Insonate.")
        if not version:
            database.executescript(_SCHEMA)
        if folder and not database.execute("SELECT 1 FROM archive").fetchone():
            database.execute("INSERT INTO archive VALUES (?)", [os.fsencode(folder)])
        stored = database.execute("SELECT folder FROM archive").fetchone()
        self.folder = Path(os.fsdecode(stored[0] if stored else b""))
        if folder and folder != self.folder:
            if self.folder.exists():
                raise InsonateError("That folder holds the audit of another archive: choose a new one for the results.")
            database.execute("UPDATE archive SET folder = ?", [os.fsencode(folder)])  # the archive has moved
            self.folder = folder

    def list_files(self, files: Iterator[tuple[Path, str]]) -> None:
        """Takes each file of the archive with its state, and forgets those that have gone."""
        with self._sql as sql:
            sql.execute("UPDATE files SET seen = 0")
            for path, state in files:
                values = state, os.fsencode(path.relative_to(self.folder))
                if not sql.execute("UPDATE files SET wanted = ?, seen = 1 WHERE path = ?", values).rowcount:
                    sql.execute("INSERT INTO files (wanted, path, seen) VALUES (?, ?, 1)", values)
            sql.execute("DELETE FROM files WHERE NOT seen")

    def count(self, condition: str) -> int:
        return int(self._sql.execute(f"SELECT count(*) FROM files WHERE {condition}").fetchone()[0])

    @property
    def waiting(self) -> int:
        return self.count("stamp IS NOT wanted")

    @property
    def skipped(self) -> int:
        return self.count("stamp IS wanted AND row IS NULL")

    def to_assess(self) -> Iterator[tuple[int, Path]]:
        query, number = "SELECT number, path FROM files WHERE number > ? AND stamp IS NOT wanted LIMIT 1", 0
        while found := self._sql.execute(query, [number]).fetchone():
            number = found[0]
            yield number, self.folder / os.fsdecode(found[1])

    def put(self, number: int, row: Row | None, *, final: bool = True) -> None:
        """A row that is not `final` is tried again by the next audit."""
        query = "UPDATE files SET row = ?, stamp = CASE WHEN ? THEN wanted END WHERE number = ?"
        self._sql.execute(query, [row and json.dumps(row), final, number])
        if row:  # finding again that a file is no scan costs less than a commit
            self._sql.commit()

    def commit(self) -> None:
        self._sql.commit()

    def rows(self) -> Iterator[tuple[Path, Row]]:
        for number, path, row in self._sql.execute("SELECT number, path, row FROM files WHERE row NOT NULL"):
            yield self.folder / os.fsdecode(path), {"id": f"scan-{number:06}"} | json.loads(row)
