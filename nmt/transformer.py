"""The Transformer of Vaswani et al., with layer normalisation before each block."""

import torch
from torch import Tensor, nn

from .attention import KeysAndValues
from .dropout import Dropout
from .layers import DecoderLayer, EncoderLayer
from .network import Decoding, Network
from .packing import Packing
from .presets import Architecture
from .subwords import PAD


class Transformer(Network):
    def __init__(self, shape: Architecture, vocabulary_size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Embedding(vocabulary_size, shape.width)
        self.encoder = nn.ModuleList(EncoderLayer(shape, dropout) for _ in range(shape.encoder_layers))
        self.encoder_norm = nn.LayerNorm(shape.width)
        self.decoder = nn.ModuleList(DecoderLayer(shape, dropout) for _ in range(shape.decoder_layers))
        self.decoder_norm = nn.LayerNorm(shape.width)
        self.dropout = Dropout(dropout)
        nn.init.normal_(self.embedding.weight, std=shape.width**-0.5)
        for module in self.modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight)
                nn.init.zeros_(module.bias)

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        projections, mask = self.encode(source)
        packing = Packing(previous)
        states = packing.pack(self.embed(previous))
        for layer, projection in zip(self.decoder, projections, strict=True):
            states = layer(states, packing, projection, mask)
        return packing.unpack(self.decoder_norm(states))

    def start(self, source: Tensor) -> Decoding:
        return _CachedDecoding(self, source)

    def encode(self, source: Tensor) -> tuple[list[KeysAndValues], Tensor]:
        """The source as each decoder layer attends to it, and its mask (rows, 1, 1, source length)."""
        mask = (source != PAD)[:, None, None, :]
        packing = Packing(source)
        states = packing.pack(self.embed(source))
        for layer in self.encoder:
            states = layer(states, packing, mask)
        states = self.encoder_norm(states)
        decoder = (layer for layer in self.decoder if isinstance(layer, DecoderLayer))
        return [layer.cross_attention.project(states, packing) for layer in decoder], mask

    def embed(self, tokens: Tensor, first_position: int = 0) -> Tensor:
        positions = torch.arange(first_position, first_position + tokens.size(1), device=tokens.device)
        width = self.shape.width
        return self.dropout(self.embedding(tokens) * width**0.5 + sinusoids(positions, width))


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """Encode (length,) positions as (length, width): all the sines, then all the cosines."""
    angles = positions[:, None] * 10_000 ** (torch.arange(0, width, 2, device=positions.device) / -width)
    return torch.cat([angles.sin(), angles.cos()], dim=1)


class _CachedDecoding:
    def __init__(self, model: Transformer, source: Tensor) -> None:
        self._model = model
        self._projections, self._mask = model.encode(source)
        self._pasts: list[KeysAndValues] = []

    def advance(self, tokens: Tensor) -> Tensor:
        model = self._model
        if not self._pasts:
            keys = self._projections[0].keys
            nothing = keys.new_empty(tokens.numel(), keys.size(1), 0, keys.size(3))
            self._pasts = [KeysAndValues(nothing, nothing) for _ in model.decoder]
        states = model.embed(tokens.reshape(-1, 1), first_position=self._pasts[0].keys.size(2))
        for layer, projection, past in zip(model.decoder, self._projections, self._pasts, strict=True):
            states = layer(states, Packing(), projection, self._mask, past)
        return model.decoder_norm(states).view(*tokens.shape, -1)

    def keep_hypotheses(self, rows: Tensor) -> None:
        for past in self._pasts:
            past.keep(rows)

    def keep_sentences(self, rows: Tensor) -> None:
        self._mask = self._mask[rows]
        for projection in self._projections:
            projection.keep(rows)
