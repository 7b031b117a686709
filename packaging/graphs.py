"""Writes the trunk's graphs, after any change to it: python run.py --tool --group graphs python packaging/graphs.py"""

import onnx
import torch

from insonate_core.gates.model import FAST, GateNetwork
from insonate_core.learning.running import folded, graph_path
from insonate_core.learning.trunk import Trunk
from insonate_core.screen.networks import INPUT_HEIGHT, INPUT_WIDTH, LayoutNetwork


def write(trunk: Trunk, height: int, width: int) -> None:
    example = (torch.zeros(1, 3, height, width),)
    program = torch.onnx.export(folded(trunk.eval()), example, input_names=["images"], optimize=False, verbose=False)
    assert program
    model, weights = program.model_proto, trunk.state_dict()
    for tensor in model.graph.initializer:
        if tensor.name in weights:
            onnx.external_data_helper.set_external_data(tensor, "given-when-loaded")
            tensor.ClearField("raw_data")
    graph = model.graph
    for parts in ([graph], graph.node, graph.input, graph.output, graph.initializer):
        for part in parts:
            part.ClearField("metadata_props")  # which name the source files on this computer
    graph.ClearField("value_info")
    graph_path(trunk).write_bytes(model.SerializeToString())


if __name__ == "__main__":
    write(LayoutNetwork().trunk, INPUT_HEIGHT, INPUT_WIDTH)
    write(GateNetwork().backbone, FAST.input_px, FAST.input_px)
