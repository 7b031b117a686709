"""The simulated samples."""

import shutil
from contextlib import suppress
from pathlib import Path

from insonate_core.folders import data_folder
from insonate_resources import SAMPLES


def copied_samples() -> Path:
    """A copy in the user's own folder, so that trying corrections leaves no label files in the installation."""
    with suppress(OSError):
        return Path(
            shutil.copytree(SAMPLES, data_folder() / "samples", dirs_exist_ok=True, copy_function=shutil.copyfile)
        )
    return SAMPLES
