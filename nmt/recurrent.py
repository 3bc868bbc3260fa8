"""RNMT: a stacked LSTM encoder and decoder with Luong's global attention (Luong, Pham and Manning, 2015).

The attention is not fed back into the decoder, so training runs each layer over a whole sentence at once.
"""

import torch
from torch import Tensor, nn

from .dropout import Dropout
from .network import Decoding, Network
from .presets import RecurrentArchitecture
from .subwords import PAD

State = tuple[Tensor, Tensor]
"""The decoder's hidden and cell states, each (layers, rows, width)."""


class Recurrent(Network):
    def __init__(self, shape: RecurrentArchitecture, vocabulary_size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape = shape
        width = shape.width
        self.embedding = nn.Embedding(vocabulary_size, width)
        self.encoder = nn.ModuleList(_Bidirectional(width) for _ in range(shape.layers))
        self.encoder_norm = nn.LayerNorm(width)
        self.bridge = nn.Linear(width, shape.layers * width)
        self.decoder = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(shape.layers))
        self.query = nn.Linear(width, width, bias=False)
        self.attentional = nn.Linear(2 * width, width)
        self.decoder_norm = nn.LayerNorm(width)
        self.dropout = Dropout(dropout)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        encoded, mask, state = self.encode(source)
        return self.attend(self.decode(previous, state)[0], encoded, mask)

    def start(self, source: Tensor) -> Decoding:
        return _Decoding(self, source)

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor, State]:
        """Return states (rows, length, width), their mask (rows, length) and the decoder's first state."""
        mask = source != PAD
        states = self._embed(source)
        lengths = mask.sum(1, keepdim=True)
        for layer in self.encoder:
            states = states + self.dropout(layer(states, lengths))
        states = self.encoder_norm(states)
        mean = (states * mask[:, :, None]).sum(1) / lengths
        first = (
            self.bridge(mean).float().view(len(source), self.shape.layers, -1).transpose(0, 1).contiguous()
        )
        return states, mask, (first.tanh(), first)

    def decode(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        states = self._embed(tokens)
        hidden = []
        cells = []
        for number, layer in enumerate(self.decoder):
            outputs, (h, c) = _run(layer, states, (state[0][number, None], state[1][number, None]))
            states = states + self.dropout(outputs)
            hidden.append(h)
            cells.append(c)
        return states, (torch.cat(hidden), torch.cat(cells))

    def attend(self, states: Tensor, encoded: Tensor, mask: Tensor) -> Tensor:
        """Turn decoder states (sentences, any, width) into attentional ones, by the "general" score."""
        scores = self.query(states) @ encoded.transpose(1, 2) * self.shape.width**-0.5
        context = scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1) @ encoded
        return self.decoder_norm(self.dropout(self.attentional(torch.cat([context, states], -1)).tanh()))

    def _embed(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.embedding(tokens) * self.shape.width**0.5)


class _Bidirectional(nn.Module):
    """A bidirectional layer. Reversing each row within its length is much faster than packing the batch."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(width, width // 2, batch_first=True) for _ in range(2))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        places = torch.arange(states.size(1), device=states.device)
        mirrored = torch.where(places < lengths, lengths - 1 - places, places)[:, :, None]
        backwards, _ = _run(self.backwards, states.take_along_dim(mirrored, 1))
        return torch.cat([_run(self.forwards, states)[0], backwards.take_along_dim(mirrored, 1)], -1)


def _run(layer: nn.Module, inputs: Tensor, state: State | None = None) -> tuple[Tensor, State]:
    # A cell state is a running sum, which 16 bits hold badly.
    with torch.autocast(inputs.device.type, enabled=False):
        return layer(inputs.float(), state)


class _Decoding:
    def __init__(self, model: Recurrent, source: Tensor) -> None:
        self._model = model
        self._encoded, self._mask, self._state = model.encode(source)

    def advance(self, tokens: Tensor) -> Tensor:
        states, self._state = self._model.decode(tokens.reshape(-1, 1), self._state)
        return self._model.attend(states.view(*tokens.shape, -1), self._encoded, self._mask)

    def keep_hypotheses(self, rows: Tensor) -> None:
        self._state = self._state[0][:, rows], self._state[1][:, rows]

    def keep_sentences(self, rows: Tensor) -> None:
        self._encoded, self._mask = self._encoded[rows], self._mask[rows]
