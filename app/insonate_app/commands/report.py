"""Saves one scan's results as a PDF, a picture, a clip or a DICOM report."""

import argparse
from pathlib import Path

from insonate_app.commands.options import add_centile_options, add_model_option
from insonate_core.errors import InsonateError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="FILE")
    parser.add_argument("--out", type=Path, required=True, metavar="NAME.pdf|.png|.dcm|.mp4")
    parser.add_argument("--identity", action="store_true", help="put the patient's name and ID on a PDF, for filing")
    add_model_option(parser)
    add_centile_options(parser)


def run(options: argparse.Namespace) -> int:
    out = options.out
    if out.suffix.lower() not in (".pdf", ".png", ".dcm", ".mp4"):
        raise InsonateError("The name after --out must end in .pdf, .png, .dcm or .mp4.")
    if out.exists():
        raise InsonateError(f"{out} exists already: choose another name.")

    from insonate_app.exports.paper import start_qt
    from insonate_app.exports.saving import export
    from insonate_core import Models, assess
    from insonate_core.scans import open_scan

    start_qt()
    models = Models.open(options.model)
    with open_scan(options.path) as scan:
        assessment = assess(scan, models=models, gestation=options.ga, chart=options.chart)
        export(out, scan, assessment, models, identity=options.identity)
    return 0
