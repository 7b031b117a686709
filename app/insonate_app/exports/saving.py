"""Saving one scan's results, in the form that the file's suffix asks for."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from insonate_app.exports.pictures import save_clip, slide
from insonate_app.exports.scan_pdf import scan_pdf
from insonate_core.assessment.results import Assessment
from insonate_core.errors import InsonateError
from insonate_core.folders import write_atomically
from insonate_core.models import Models
from insonate_core.reports.names import without_names
from insonate_core.scans import Scan


def export(
    out: Path,
    scan: Scan,
    assessment: Assessment,
    models: Models,
    *,
    identity: bool = False,
    going: Callable[[], None] = lambda: None,
) -> None:
    """`going` is called for each frame of a clip, and may raise to stop it."""
    suffix = out.suffix.lower()
    if assessment.doppler and not identity:
        assessment = replace(assessment, doppler=without_names(assessment.doppler, scan.details))
    try:
        if suffix == ".mp4":
            save_clip(out, scan, assessment, models, going)
        elif suffix == ".dcm":
            from insonate_core.reports.structured import structured_report  # its dictionary of codes is slow to import

            write_atomically(out, structured_report(scan, assessment))
        else:
            write_atomically(
                out, slide(scan, assessment) if suffix == ".png" else scan_pdf(scan, assessment, identity=identity)
            )
    except OSError as error:
        raise InsonateError(f"{out.name} cannot be written ({error.strerror}).") from error
