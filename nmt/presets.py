"""The sizes and hyperparameters behind each preset. This module must not import torch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..core.checks import require_positive
from .settings import TrainingSettings

if TYPE_CHECKING:
    from .network import Network, Trainable


@dataclass(frozen=True)
class Architecture:
    """A Transformer's sizes. The manifest stores them, so a new field needs a default for older models."""

    encoder_layers: int
    decoder_layers: int
    width: int
    heads: int
    feed_forward: int
    max_length: int
    """The most subwords in a sentence, with its end mark."""

    def __post_init__(self) -> None:
        require_positive(self, *vars(self))
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the number of heads")


@dataclass(frozen=True)
class RecurrentArchitecture:
    layers: int
    width: int
    max_length: int

    def __post_init__(self) -> None:
        require_positive(self, *vars(self))
        if self.width % 2:
            raise ValueError("width must be even")


Shape = Architecture | RecurrentArchitecture
SHAPES: dict[str, type[Shape]] = {"transformer": Architecture, "rnn": RecurrentArchitecture}
"""Each neural engine's class of architecture, by the engine's name."""


@dataclass(frozen=True, kw_only=True)
class BaseRecipe(ABC):
    """The network that training starts from, and the hyperparameters that train it."""

    batch_tokens: int
    """The subwords on the longer side of a batch, with padding, over all workers."""
    learning_rate: float
    warmup_steps: int
    validation_steps: int
    dropout: float = 0.0
    label_smoothing: float = 0.1
    weight_decay: float = 0.01
    relative_steps: bool = False
    """Whether each tensor's learning rate is multiplied by the root mean square of its initial values."""

    @abstractmethod
    def initial_network(self, vocabulary_size: int) -> "Trainable": ...


@dataclass(frozen=True)
class Recipe(BaseRecipe):
    """Trains one of our own architectures from scratch."""

    architecture: Shape
    merges: int

    def initial_network(self, vocabulary_size: int) -> "Network":
        from .networks import build_network

        return build_network(self.architecture, vocabulary_size, self.dropout)


PRESETS = {
    "tiny": Recipe(
        Architecture(encoder_layers=1, decoder_layers=1, width=128, heads=4, feed_forward=256, max_length=96),
        merges=2000,
        batch_tokens=1024,
        learning_rate=6e-3,
        warmup_steps=100,
        validation_steps=250,
    ),
    "small": Recipe(
        Architecture(
            encoder_layers=3, decoder_layers=3, width=256, heads=4, feed_forward=1024, max_length=128
        ),
        merges=4000,
        batch_tokens=1536,
        learning_rate=1.5e-3,
        warmup_steps=500,
        validation_steps=500,
    ),
    "base": Recipe(
        Architecture(
            encoder_layers=6, decoder_layers=6, width=512, heads=8, feed_forward=2048, max_length=256
        ),
        merges=30_000,
        batch_tokens=25_000,
        learning_rate=1.5e-3,
        warmup_steps=2000,
        validation_steps=1000,
        dropout=0.1,
        weight_decay=0.1,
    ),
}


def recipe_for(settings: TrainingSettings) -> Recipe:
    overrides = {
        name: getattr(settings, name) for name in ("merges", "batch_tokens", "learning_rate", "dropout")
    }
    recipe = PRESETS[settings.preset]
    if SHAPES[settings.engine] is RecurrentArchitecture:
        shape = RecurrentArchitecture(2, recipe.architecture.width, recipe.architecture.max_length)
        recipe = replace(recipe, architecture=shape, learning_rate=2 * recipe.learning_rate)
    return replace(recipe, **{name: value for name, value in overrides.items() if value is not None})
