"""The hyperparameters for tuning a pretrained model."""

from dataclasses import dataclass
from typing import Any

from ..presets import BaseRecipe
from ..settings import TrainingSettings
from .tuning_network import TunedNetwork

_BATCH_TOKENS = 1024
_LEARNING_RATE = 2e-3
"""As a share of each tensor's size. T5's weights are several times Marian's, so no plain rate suits both."""


@dataclass(frozen=True)
class TuningRecipe(BaseRecipe):
    """Trains on from the weights of `network`, which it takes to every worker."""

    network: TunedNetwork

    def initial_network(self, vocabulary_size: int) -> TunedNetwork:
        return self.network


def tuning_recipe(model: Any, settings: TrainingSettings) -> TuningRecipe:
    """Tuning is short, so by default nothing regularises it but the choice of the best dev loss."""
    return TuningRecipe(
        TunedNetwork(model, settings.dropout or 0.0),
        batch_tokens=settings.batch_tokens or _BATCH_TOKENS,
        learning_rate=settings.learning_rate or _LEARNING_RATE,
        relative_steps=True,
        warmup_steps=30,
        validation_steps=200,
        label_smoothing=0.0,
        weight_decay=0.0,
    )
