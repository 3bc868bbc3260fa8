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


class Trainable(nn.Module, ABC):
    """What the training loop needs. It updates the parameters that require a gradient."""

    @abstractmethod
    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        """From padded ids (rows, source length) and (rows, length) to states (rows, length, width)."""

    @abstractmethod
    def output_layer(self) -> tuple[Tensor, Tensor | None]:
        """Return the weight (vocabulary, width), and any bias (vocabulary,), which is not trained."""

    def output_rows(self, ids: Tensor) -> Tensor:
        """Return the row of the output layer that scores each id."""
        return ids

    def trained_weights(self) -> dict[str, Tensor]:
        """Return what a checkpoint must hold."""
        return self.state_dict()

    def load_trained_weights(self, weights: dict[str, Tensor]) -> None:
        self.load_state_dict(weights)


class Network(Trainable):
    """One of our own networks, which can also be searched."""

    embedding: nn.Embedding
    """Shared by the source, the target and the output layer."""

    def output_layer(self) -> tuple[Tensor, None]:
        return self.embedding.weight, None

    @abstractmethod
    def start(self, source: Tensor) -> Decoding:
        """Encode padded ids (sentences, source length)."""

    def logits(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.embedding.weight)
