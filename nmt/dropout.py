"""Dropout that takes four 16-bit draws from each random number: drawing is most of its cost on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        if input.is_cuda or not (self.training and self.p):
            return super().forward(input)
        bits = torch.empty(-(-input.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        kept = bits.view(torch.int16)[: input.numel()].view(input.shape) >= int((self.p - 0.5) * 2**16)
        return input * kept.to(input.dtype).div_(1 - self.p)
