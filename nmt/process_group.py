"""The workers that train one model together."""

from dataclasses import dataclass

import torch
from torch import Tensor, distributed


@dataclass(frozen=True)
class ProcessGroup:
    """One worker's view of torch's process group. Every worker must make the same calls."""

    device: torch.device
    rank: int = 0
    size: int = 1

    @classmethod
    def current(cls, device: torch.device) -> "ProcessGroup":
        if not distributed.is_initialized():
            return cls(device)
        return cls(device, distributed.get_rank(), distributed.get_world_size())

    def all_reduce(self, tensor: Tensor) -> Tensor:
        """Replace each worker's tensor with the sum of them all."""
        if self.size > 1:
            distributed.all_reduce(tensor)
        return tensor

    def broadcast(self, number: float) -> float:
        """Return rank 0's `number` on every worker."""
        if self.size == 1:
            return number
        shared = torch.tensor(number, dtype=torch.float64, device=self.device)
        distributed.broadcast(shared, 0)
        return shared.item()
