"""Audits every scan under a folder, into a spreadsheet and a PDF."""

import argparse
from pathlib import Path

from insonate_app.commands.options import add_model_option, at_least


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="run it again there to resume or update")
    parser.add_argument("--cores", type=at_least(1), metavar="N", help="all of them by default; each needs about 1 GB")
    add_model_option(parser)


def run(options: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    from insonate_app.exports.auditing import audit_and_report, progress_words
    from insonate_core.models import Models

    with Progress(BarColumn(), "{task.description}", console=Console(stderr=True)) as bar:
        task = bar.add_task("Listing the files", total=None)
        summary = audit_and_report(
            options.folder,
            options.out,
            Models.open(options.model),
            lambda now: bar.update(task, completed=now.done, total=now.of, description=progress_words(now)),
            cores=options.cores,
        )
    unreadable = summary.counts["kind", "unreadable"]
    print(f"{summary.scans} scans, of which {unreadable} could not be read; {summary.skipped} other files skipped.")
    for headline in summary.members("finding"):
        print(f"! {headline}: {summary.counts['finding', headline]}")
    return 0
