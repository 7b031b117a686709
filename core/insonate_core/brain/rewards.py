"""The rewards of the paper, with our own equations for the frame reward."""

from dataclasses import dataclass

import torch
from torch import Tensor

from insonate_core.terms import Quality


@dataclass(frozen=True)
class Rewards:
    d: float = 3
    """How many frames from a run the trapezoid takes to fall to nothing."""
    a_max: float = 1
    beta: float = 1

    def envelope(self, quality: Tensor) -> Tensor:
        """The highest of the trapezoids that stand on the runs of qualified frames."""
        frames = torch.arange(len(quality), device=quality.device)
        if not len(qualified := frames[quality == Quality.QUALIFIED]):
            return torch.zeros(len(quality), device=quality.device)
        distance = (frames[:, None] - qualified).abs().amin(dim=1)
        return self.a_max * (1 - distance / self.d).clamp(min=0)

    def frame(self, actions: Tensor, quality: Tensor) -> Tensor:
        """For each row of frames picked. Unsure frames earn and cost nothing."""
        envelope, labelled = self.envelope(quality), quality != Quality.UNSURE
        return actions @ (torch.where(envelope > 0, envelope, -1) * labelled) / labelled.sum().clamp(min=1)

    @staticmethod
    def video(predicted: Tensor, passes: bool) -> Tensor:
        return -((predicted - float(passes)).abs() ** 3)
