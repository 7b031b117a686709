"""Making a trained network quick to run."""

from itertools import pairwise
from pathlib import Path

import onnxruntime
import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from insonate_core.learning.trunk import FullPrecision, Trunk
from insonate_core.learning.weights import best_device, placed
from insonate_resources import GRAPHS


def graph_path(trunk: Trunk) -> Path:
    """The trunk's operations, without weights, as `packaging/graphs.py` writes them."""
    return GRAPHS / f"trunk-{trunk.out_channels}.onnx"


class _OnnxTrunk(nn.Module):
    """Over twice as quick as torch on two cores, for one picture at a time."""

    def __init__(self, trunk: Trunk) -> None:
        super().__init__()
        options, weights = onnxruntime.SessionOptions(), trunk.state_dict()
        options.intra_op_num_threads = torch.get_num_threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the window needs a core too
        self._lent = [onnxruntime.OrtValue.ortvalue_from_numpy(one.contiguous().numpy()) for one in weights.values()]
        options.add_external_initializers(list(weights), self._lent)
        self._session = onnxruntime.InferenceSession(graph_path(trunk), options, ["CPUExecutionProvider"])

    def forward(self, images: Tensor) -> Tensor:
        return torch.from_numpy(self._session.run(None, {"images": images.contiguous().numpy()})[0])


def folded[N: nn.Module](network: N) -> N:
    """With each batch normalisation folded into its convolution."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, FullPrecision):
            network.set_submodule(name, layer.layer)
    for parent in list(network.modules()):
        for (first, convolution), (second, norm) in pairwise(list(parent.named_children())):
            if isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                parent.set_submodule(first, fuse_conv_bn_eval(convolution, norm))
                parent.set_submodule(second, getattr(norm, "act", nn.Identity()))  # timm's include the activation
    return network.requires_grad_(False)


def for_running[N: nn.Module](network: N) -> N:
    """The same answers, sooner. It can no longer train."""
    for name, part in list(folded(network).named_children()):
        if isinstance(part, Trunk) and best_device().type == "cpu":
            network.set_submodule(name, _OnnxTrunk(part))
    return placed(network)
