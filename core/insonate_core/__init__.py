"""Insonate as a library: `assess(path)` judges a scan. See `docs/library.md`."""

import os
from typing import TYPE_CHECKING

from insonate_core.errors import InsonateError, UnreadableScan

if TYPE_CHECKING:
    from insonate_core.assessment.results import Assessment
    from insonate_core.assessment.scan import assess
    from insonate_core.labels.model import Corrections, Labels
    from insonate_core.models import Models
    from insonate_core.reports.record import as_record

# Before torch loads. By default its threads spin while they wait, which is 30 times slower if one core of two is busy.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before onnxruntime loads

__all__ = ["Assessment", "Corrections", "InsonateError", "Labels", "Models", "UnreadableScan", "as_record", "assess"]

_HOMES = {
    "Assessment": "assessment.results",
    "Corrections": "labels.model",
    "Labels": "labels.model",
    "Models": "models",
    "as_record": "reports.record",
    "assess": "assessment.scan",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that the window can show before torch has loaded."""
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
