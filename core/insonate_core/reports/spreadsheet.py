"""CSV that Excel opens rightly."""

import csv
import io
from collections.abc import Iterable
from typing import BinaryIO


def write_csv(file: BinaryIO, rows: Iterable[Iterable[object]]) -> None:
    """With the mark that tells Excel of UTF-8, and a quote before any text that it would run as a formula."""
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    text.detach()


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    write_csv(file := io.BytesIO(), rows)
    return file.getvalue()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
