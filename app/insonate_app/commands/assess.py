"""Assesses scans without opening the window."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from insonate_app.commands.options import add_centile_options, add_model_option
from insonate_core.errors import InsonateError, UnreadableScan
from insonate_core.gestation import parse_gestation
from insonate_core.terms import Exam


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE|FOLDER")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, in place of tables")
    add_model_option(parser)
    parser.add_argument(
        "--exam", type=Exam, choices=list(Exam), help="what the scans are, in place of telling from each"
    )
    add_centile_options(parser)
    parser.add_argument("--preset", choices=("fast", "paper"), default="fast", help="the recipes for beam and spectrum")


def _files(names: list[str]) -> Iterator[str]:
    """A file keeps the spelling that it was given, so that a caller can match results to arguments."""
    from insonate_core.scans import is_folder, scan_files

    for name in names:
        yield from (list(map(str, scan_files([Path(name)]))) if is_folder(Path(name)) else []) or [name]


def run(options: argparse.Namespace) -> int:
    from insonate_app import terminal
    from insonate_core import Models, as_record, assess
    from insonate_core.reports.record import error_record

    if options.ga is not None:
        parse_gestation(options.ga)
    models, failed = replace(Models.open(options.model), paper_recipes=options.preset == "paper"), False
    for name in _files(options.paths):
        try:
            if Path(name).is_dir():
                raise UnreadableScan("The folder holds no scans.")
            assessment = assess(name, models=models, exam=options.exam, gestation=options.ga, chart=options.chart)
        except InsonateError as error:
            failed = True
            if options.json:
                print(json.dumps(error_record(name, str(error))), flush=True)
            else:
                terminal.show_error(name, str(error))
        else:
            if options.json:
                print(json.dumps(as_record(assessment) | {"path": name}), flush=True)
            else:
                terminal.show_assessment(name, assessment)
    return int(failed)
