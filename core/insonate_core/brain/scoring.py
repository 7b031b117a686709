"""Scoring a clip of any length, in overlapping windows, with no more than one window in memory."""

from collections.abc import Callable

import numpy as np
import torch

from insonate_core.brain.agents import WINDOW, BrainNetwork
from insonate_core.brain.clips import prepared
from insonate_core.brain.findings import Scored
from insonate_core.geometry import Array, Box
from insonate_core.learning.weights import within_memory
from insonate_core.scans import Scan
from insonate_core.terms import Plane

_CONTEXT = 16  # frames at each end of a window that are left to its neighbour, which sees both sides of them
_BATCH = 8


def _still(network: BrainNetwork, pixels: Array) -> torch.Tensor:
    """A still has no neighbours to steady its score, so its mirror image does that."""
    return network.frames.encode(np.concatenate([pixels, pixels[..., ::-1]])).mean(dim=0, keepdim=True)


@within_memory()
@torch.inference_mode()
def score_clip(
    scan: Scan, network: BrainNetwork, area: Box | None, progress: Callable[[int, float], None] | None = None
) -> Scored:
    total = len(scan)
    result = Scored(*(np.zeros(shape, np.float32) for shape in (total, total, (total, len(Plane)), total)))
    if area is None:
        return result
    features, shrunk = list[torch.Tensor](), list[torch.Tensor]()
    read = judged = 0
    while judged < total:
        end = min(total, max(0, judged - _CONTEXT) + WINDOW)
        for first in range(read, end, _BATCH):
            numbers = range(first, min(end, first + _BATCH))
            pixels = np.stack([prepared(scan.frame(number), area, network.preset.size) for number in numbers])
            features += network.frames.encode(pixels) if total > 1 else _still(network, pixels)
            shrunk += network.video.shrunk(pixels)
        del features[:-WINDOW], shrunk[:-WINDOW]
        read, start, window = end, end - len(features), torch.stack(features)
        (scores, rating), glance = network.judge(window, torch.stack(shrunk)), network.frames.glance(window)
        until = end if end == total else end - _CONTEXT
        own = slice(judged - start, until - start)
        result.scores[judged:until], result.ratings[judged:until] = scores[own].cpu(), float(rating)
        result.heads[judged:until] = glance.head[own].sigmoid().cpu()
        result.planes[judged:until] = glance.planes[own].softmax(dim=1).cpu()
        if progress:
            for number in range(judged, until):
                progress(number, float(result.scores[number]))
        judged = until
    return result
