import copy

import pytest
import torch

from insonate_core.gates.model import FAST, GateNetwork
from insonate_core.learning.running import for_running
from insonate_core.learning.weights import best_device
from insonate_core.screen.networks import INPUT_HEIGHT, INPUT_WIDTH, LayoutNetwork


@pytest.mark.parametrize(
    ("kind", "trunk", "size"),
    [(LayoutNetwork, "trunk", (INPUT_HEIGHT, INPUT_WIDTH)), (GateNetwork, "backbone", (FAST.input_px,) * 2)],
)
@torch.no_grad()
def test_a_network_made_quick_gives_the_same_answers_with_any_weights(kind, trunk, size):
    torch.manual_seed(0)
    network, images = kind(), torch.randn(1, 3, *size)
    for parameter in network.parameters():
        parameter += torch.randn_like(parameter) * 0.02
    getattr(network, trunk)(images)  # so that the running statistics are not their defaults
    quick = getattr(for_running(copy.deepcopy(network.eval())), trunk)
    expected = getattr(network, trunk)(images)
    assert (quick(images.to(best_device())).cpu() - expected).abs().max() < 0.01 * expected.std()
