"""An audit with its PDF."""

from collections.abc import Callable
from pathlib import Path

from insonate_core.audit.run import Progress, audit
from insonate_core.audit.summary import Summary
from insonate_core.errors import InsonateError
from insonate_core.folders import write_atomically
from insonate_core.models import Models


def audit_and_report(
    folder: Path,
    out: Path,
    models: Models,
    progress: Callable[[Progress], None],
    stopped: Callable[[], bool] = lambda: False,
    cores: int | None = None,
) -> Summary:
    from insonate_app.exports.paper import audit_pdf, start_qt

    start_qt()
    summary = audit(folder, out, models, cores=cores, progress=progress, stopped=stopped)
    try:
        write_atomically(out / "report.pdf", audit_pdf(summary))
    except OSError as error:
        raise InsonateError(f"report.pdf cannot be written ({error.strerror}).") from error
    return summary


def progress_words(progress: Progress) -> str:
    left = "" if progress.left_s is None else f", about {max(1, round(progress.left_s / 60))} min left"
    return f"Assessed {progress.done:,} of {progress.of:,} new or changed scans{left}"
