"""Model files: the shipped ones, and a clinic's own. A model is one safetensors file, so loading it runs no code."""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from os import PathLike
from pathlib import Path

from safetensors import SafetensorError, safe_open

from insonate_core.errors import InsonateError
from insonate_core.folders import data_folder
from insonate_resources import WEIGHTS

FORMAT_VERSION = "1"
SUFFIX = ".safetensors"


class Task(StrEnum):
    GATES = auto()
    BRAIN = auto()


_TASKS = {"GateNetwork": Task.GATES, "BrainNetwork": Task.BRAIN}


def read_about(path: Path) -> dict[str, str]:
    try:
        with safe_open(path, "np") as file:
            about: dict[str, str] = file.metadata() or {}
    except FileNotFoundError as error:
        raise InsonateError(f"The model file {path.name} does not exist.") from error
    except (OSError, SafetensorError) as error:
        raise InsonateError(f"{path.name} is damaged, or is not a model file.") from error
    if about.get("format_version") != FORMAT_VERSION:
        raise InsonateError(f"{path.name} is not a model that this version of Insonate can read.")
    return about


@dataclass(frozen=True)
class ModelFile:
    path: Path
    task: Task
    preset: str
    name: str
    """The file's name and the start of its checksum, which tells two models of one name apart."""

    @classmethod
    def open(cls, path: str | PathLike[str], task: Task | None = None) -> ModelFile:
        about = read_about(path := Path(path))
        found = _TASKS.get(about.get("network", ""))
        if found is None or found is not (task or found) or about.get("preset") not in ("fast", "paper"):
            raise InsonateError(f"{path.name} is not a {task or 'gates or brain'} model.")
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()[:8]
        return cls(path, found, about["preset"], f"{path.stem}@{checksum}")


@cache
def shipped(task: Task) -> ModelFile:
    return ModelFile.open(WEIGHTS / f"{task}{SUFFIX}", task)


@dataclass(frozen=True)
class Models:
    """The models to assess with. Any task that none of `chosen` is for gets the shipped model."""

    chosen: tuple[ModelFile, ...] = ()
    paper_recipes: bool = False
    """Finds the beam and traces the spectrum as the Doppler paper does, for comparison."""

    @classmethod
    def open(cls, paths: Iterable[str | PathLike[str]]) -> Models:
        return cls(tuple(map(ModelFile.open, paths)))

    def __getitem__(self, task: Task) -> ModelFile:
        return next((model for model in reversed(self.chosen) if model.task is task), None) or shipped(task)


def library_folder() -> Path:
    return data_folder() / "models"


def library() -> list[ModelFile]:
    """The shipped models, then those that were trained or added on this computer."""
    models = [shipped(task) for task in Task]
    for path in sorted(library_folder().glob(f"*{SUFFIX}")):
        with suppress(InsonateError):
            models.append(ModelFile.open(path))
    return models


def free_library_path(stem: str) -> Path:
    library_folder().mkdir(parents=True, exist_ok=True)
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, 10**6))
    return next(path for name in names if not (path := library_folder() / f"{name}{SUFFIX}").exists())


def add_to_library(path: Path) -> ModelFile:
    ModelFile.open(path)
    return ModelFile.open(shutil.copyfile(path, free_library_path(path.stem)))
