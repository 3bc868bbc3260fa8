"""Multi-head attention, with the projections fused as CTranslate2 stores them."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from .packing import Packing


@dataclass
class KeysAndValues:
    """Attention's keys and values, both (rows, heads, length, head width)."""

    keys: Tensor
    values: Tensor

    def append(self, keys: Tensor, values: Tensor) -> None:
        self.keys = torch.cat([self.keys, keys], dim=2)
        self.values = torch.cat([self.values, values], dim=2)

    def keep(self, rows: Tensor) -> None:
        self.keys, self.values = self.keys.index_select(0, rows), self.values.index_select(0, rows)


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)

    def forward(
        self, states: Tensor, packing: Packing, mask: Tensor | None = None, past: KeysAndValues | None = None
    ) -> Tensor:
        """Attend within each sentence: where `mask` allows, or else only backwards.

        With `past`, `states` holds one new position, which is appended to it.
        """
        queries, keys, values = _split_heads(packing.unpack(self.query_key_value(states)), 3, self.heads)
        if past is not None:
            past.append(keys, values)
            keys, values = past.keys, past.values
        attended = _attend(queries, keys, values, mask, causal=mask is None and past is None)
        return self.output(packing.pack(attended))


class CrossAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def project(self, encoded: Tensor, packing: Packing) -> KeysAndValues:
        return KeysAndValues(*_split_heads(packing.unpack(self.key_value(encoded)), 2, self.heads))

    def forward(self, states: Tensor, packing: Packing, source: KeysAndValues, mask: Tensor) -> Tensor:
        """Attend from `states`, unpacked (sentences × beam, length, width), to each sentence's source."""
        fused = packing.unpack(self.query(states))
        # A sentence's hypotheses act as further queries, so its source is never copied for each.
        (queries,) = _split_heads(fused.view(len(mask), -1, fused.size(-1)), 1, self.heads)
        return self.output(packing.pack(_attend(queries, source.keys, source.values, mask).view_as(fused)))


def _split_heads(fused: Tensor, parts: int, heads: int) -> list[Tensor]:
    """From (rows, length, parts × width) to `parts` of (rows, heads, length, head width)."""
    return [part.transpose(1, 2) for part in fused.unflatten(-1, (parts, heads, -1)).unbind(2)]


def _attend(
    queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, causal: bool = False
) -> Tensor:
    if queries.is_cuda:
        attended = scaled_dot_product_attention(queries, keys, values, mask, is_causal=causal)
    else:
        # At the length of a sentence, the CPU kernel is two to four times as fast in float32 as in bfloat16.
        with torch.autocast("cpu", enabled=False):
            inputs = queries.float(), keys.float(), values.float()
            attended = scaled_dot_product_attention(*inputs, mask, is_causal=causal)
    return attended.transpose(1, 2).flatten(2)
