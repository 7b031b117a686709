"""Auditing a folder. Run again, it assesses only what has changed."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from insonate_core.audit.rows import COLUMNS
from insonate_core.audit.store import Store, open_store
from insonate_core.audit.summary import Summary, summarise
from insonate_core.audit.workers import CRASHED, assess_row, in_parallel
from insonate_core.errors import InsonateError
from insonate_core.folders import replacing
from insonate_core.labels.store import kept_files, label_paths
from insonate_core.models import Models, Task
from insonate_core.reports.spreadsheet import write_csv
from insonate_core.scans.opening import every_file, may_be_scan


class Cancelled(InsonateError):
    def __init__(self) -> None:
        super().__init__("The audit was cancelled. Run it again to go on from here.")


@dataclass(frozen=True)
class Progress:
    done: int
    of: int
    left_s: float | None


def _states(folder: Path, out: Path, models: Models, stopped: Callable[[], bool]) -> Iterator[tuple[Path, str]]:
    judge, kept = [version("insonate"), *(models[task].name for task in Task)], kept_files()
    for path in every_file(folder):
        if stopped():
            raise Cancelled
        if path.is_relative_to(out / "private") or path in (out / "results.csv", out / "report.pdf"):
            continue
        state = list(judge)
        for part in (path, *label_paths(path, kept)):
            with suppress(OSError):
                status = part.stat()
                state.append(f"{status.st_size}:{status.st_mtime_ns}:{status.st_mode}")
        yield path, " ".join(state)


def audit(
    folder: Path,
    out: Path,
    models: Models | None = None,
    *,
    cores: int | None = None,
    progress: Callable[[Progress], None] = lambda _: None,
    stopped: Callable[[], bool] = lambda: False,
) -> Summary:
    """Writes `results.csv` and `private/` in `out`. Raises `Cancelled` once `stopped`, having kept what was done."""
    folder, out, models = folder.resolve(), out.resolve(), models or Models()
    if not folder.is_dir():
        raise InsonateError(f"{folder} is not a folder.")
    with open_store(out, folder) as store:
        store.list_files(_states(folder, out, models, stopped))
        for number, path in store.to_assess():
            if stopped():
                raise Cancelled
            if not may_be_scan(path):
                store.put(number, None)
        store.commit()
        total, started = store.waiting, 0.0
        progress(Progress(0, total, None))
        rows = in_parallel(
            partial(assess_row, models), store.to_assess(), cores or os.process_cpu_count() or 1, stopped
        )
        with closing(rows):
            for done, (number, row) in enumerate(rows, 1):
                store.put(number, row, final=row is not CRASHED)  # the computer may only have been short of memory
                started = started or time.monotonic()  # loading the models is left out of the pace
                left_s = (time.monotonic() - started) / (done - 1) * (total - done) if done > 2 else None
                progress(Progress(done, total, left_s))
        store.commit()
        if stopped():
            raise Cancelled
        _write_tables(store, out)
        return summarise((row for _, row in store.rows()), store.skipped)


def _write_tables(store: Store, out: Path) -> None:
    with replacing(out / "results.csv") as file:
        # Scans with a finding come first.
        rows = (row for first in (True, False) for _, row in store.rows() if bool(row.get("findings")) == first)
        write_csv(file, chain([COLUMNS], (map(row.get, COLUMNS) for row in rows)))
    with replacing(out / "private" / "paths.csv") as file:
        write_csv(file, chain([("id", "path")], ((row["id"], str(path)) for path, row in store.rows())))
