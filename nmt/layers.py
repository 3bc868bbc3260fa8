"""Pre-norm Transformer layers. The attribute names are the keys of the weights file."""

from torch import Tensor, nn

from .attention import CrossAttention, KeysAndValues, SelfAttention
from .dropout import Dropout
from .packing import Packing
from .presets import Architecture


class FeedForward(nn.Module):
    def __init__(self, width: int, inner_width: int) -> None:
        super().__init__()
        self.inner = nn.Linear(width, inner_width)
        self.output = nn.Linear(inner_width, width)

    def forward(self, states: Tensor) -> Tensor:
        return self.output(self.inner(states).relu_())


class EncoderLayer(nn.Module):
    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__()
        self.self_attention_norm = nn.LayerNorm(shape.width)
        self.self_attention = SelfAttention(shape.width, shape.heads)
        self.feed_forward_norm = nn.LayerNorm(shape.width)
        self.feed_forward = FeedForward(shape.width, shape.feed_forward)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, packing: Packing, mask: Tensor) -> Tensor:
        states = states + self.dropout(self.self_attention(self.self_attention_norm(states), packing, mask))
        return states + self.dropout(self.feed_forward(self.feed_forward_norm(states)))


class DecoderLayer(nn.Module):
    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__()
        self.self_attention_norm = nn.LayerNorm(shape.width)
        self.self_attention = SelfAttention(shape.width, shape.heads)
        self.cross_attention_norm = nn.LayerNorm(shape.width)
        self.cross_attention = CrossAttention(shape.width, shape.heads)
        self.feed_forward_norm = nn.LayerNorm(shape.width)
        self.feed_forward = FeedForward(shape.width, shape.feed_forward)
        self.dropout = Dropout(dropout)

    def forward(
        self,
        states: Tensor,
        packing: Packing,
        source: KeysAndValues,
        mask: Tensor,
        past: KeysAndValues | None = None,
    ) -> Tensor:
        attended = self.self_attention(self.self_attention_norm(states), packing, past=past)
        states = states + self.dropout(attended)
        attended = self.cross_attention(self.cross_attention_norm(states), packing, source, mask)
        states = states + self.dropout(attended)
        return states + self.dropout(self.feed_forward(self.feed_forward_norm(states)))
