"""Faults that nobody foresaw."""

import traceback
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from insonate_core.folders import data_folder


def logged(error: BaseException) -> str:
    """Logs where it happened, and returns a sentence for the user. Its message is left out: it may quote a name."""
    frames = traceback.extract_tb(error.__traceback__)
    places = "".join(f"  {'/'.join(Path(f.filename).parts[-2:])}:{f.lineno} in {f.name}\n" for f in frames)
    log, kind = data_folder() / "faults.log", type(error).__name__
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} Insonate {version('insonate')}: {kind}\n{places}")
    return f"Insonate met an unexpected fault ({kind}), which is noted in {log}."
