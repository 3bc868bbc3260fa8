"""Packing states without their padding, often a quarter of a batch, in every layer but attention."""

import torch
from torch import Tensor

from .subwords import PAD


class Packing:
    """Converts states between (rows, length, width) and (tokens, width). Without ids, it changes nothing."""

    def __init__(self, ids: Tensor | None = None) -> None:
        self._shape = torch.Size() if ids is None else ids.shape
        self._places = None if ids is None else (ids != PAD).flatten().nonzero()[:, 0]

    def pack(self, padded: Tensor) -> Tensor:
        return padded if self._places is None else padded.flatten(0, 1).index_select(0, self._places)

    def unpack(self, packed: Tensor) -> Tensor:
        if self._places is None:
            return packed
        padded = packed.new_zeros(self._shape.numel(), packed.size(1))
        return padded.index_copy_(0, self._places, packed).unflatten(0, self._shape)
