"""What training and search need of an encoder-decoder."""

from abc import ABC, abstractmethod
from typing import Protocol

from torch import Tensor, nn


class Decoding(Protocol):
    """A batch of sentences being translated, each with the same number of hypotheses."""

    def advance(self, tokens: Tensor) -> Tensor:
        """Append `tokens` (sentences, beam) and return the next states (sentences, beam, width)."""
        ...

    def keep_hypotheses(self, rows: Tensor) -> None:
        """Go on from these hypotheses, given as indices into the flattened (sentences, beam)."""
        ...

    def keep_sentences(self, rows: Tensor) -> None:
        """Keep the encoded source of these sentences only."""
        ...


class Network(nn.Module, ABC):
    embedding: nn.Embedding
    """Shared by the source, the target and the output layer."""

    @abstractmethod
    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        """From padded ids (rows, source length) and (rows, length) to states (rows, length, width)."""

    @abstractmethod
    def start(self, source: Tensor) -> Decoding:
        """Encode padded ids (sentences, source length)."""

    def logits(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.embedding.weight)
