"""Weights files, and the device that they run on."""

import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from insonate_core.errors import InsonateError
from insonate_core.folders import write_atomically
from insonate_core.models import FORMAT_VERSION, read_about


@cache
def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def device_name() -> str:
    device = best_device()
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    if device.type == "cpu" and shutil.which("nvidia-smi"):
        return "CPU (this build of torch cannot use the NVIDIA card: see Installing in the manual)"
    return "Apple GPU" if device.type == "mps" else device.type.upper()


class OutOfMemory(InsonateError):
    pass


@contextmanager
def within_memory() -> Iterator[None]:
    """Each kind of GPU has its own exception for this, but they all say the same."""
    try:
        yield
    except RuntimeError as error:
        if "out of memory" not in str(error):
            raise
        raise OutOfMemory("The GPU has run out of memory: close other programs that use it, and try again.") from None


def _checksum(tensors: Mapping[str, torch.Tensor]) -> str:
    """A flipped bit would otherwise load, and give wrong verdicts."""
    return str(zlib.crc32(b"".join(name.encode() + tensors[name].numpy().tobytes() for name in sorted(tensors))))


def save_weights(network: nn.Module, path: Path, recipe: Mapping[str, object]) -> None:
    """Stores the weights at half precision, with the recipe that made them."""
    tensors = {
        name: (tensor.half() if tensor.ndim > 1 else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    about = {"format_version": FORMAT_VERSION, "network": type(network).__name__, "crc32": _checksum(tensors)}
    write_atomically(path, save(tensors, about | {name: str(value) for name, value in recipe.items()}))


def load_weights[N: nn.Module](network: N, path: Path) -> N:
    """The network with these weights, ready to run on the best device."""
    about = read_about(path)
    try:
        network.load_state_dict(tensors := load_file(path))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise InsonateError(f"The model file {path.name} is damaged, or is for another network.") from error
    if about.get("crc32") != _checksum(tensors):
        raise InsonateError(f"The model file {path.name} is damaged.")
    return placed(network).eval()


@within_memory()
def placed[N: nn.Module](network: N) -> N:
    """On the best device, with its 2D filters laid out as that device's quickest convolutions want them."""
    for parameter in network.to(best_device()).parameters():
        if parameter.ndim == 4:
            parameter.data = parameter.data.contiguous(memory_format=torch.channels_last)
    return network
