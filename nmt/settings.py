"""What a user may choose about training. This module must not import torch."""

from dataclasses import dataclass, replace
from typing import Literal

from ..core.checks import require_positive, require_share


@dataclass(frozen=True)
class TrainingSettings:
    engine: str = "transformer"
    preset: Literal["tiny", "small", "base"] = "small"
    minutes: float | None = 60
    """Training ends with this budget, `steps` or `epochs`, whichever runs out first."""
    steps: int | None = None
    epochs: float | None = None
    patience: int | None = 5
    """Stop after this many validations without a better dev loss. 0 never stops early."""
    copy_share: float = 0.5
    """The share of the pairs with a glossary name in which that name is shown, to be copied."""
    relation_constraint: bool = False
    workers: int = 1
    device: Literal["auto", "cpu", "cuda"] = "auto"
    seed: int = 1
    storage: str | None = None
    """A folder or URI for checkpoints that every node of a cluster can reach."""
    checkpoint_minutes: float = 1

    # Each of these overrides the preset's value.
    merges: int | None = None
    batch_tokens: int | None = None
    learning_rate: float | None = None
    dropout: float | None = None

    def __post_init__(self) -> None:
        require_positive(self, "minutes", "steps", "epochs", "workers", "checkpoint_minutes")
        require_positive(self, "merges", "batch_tokens", "learning_rate")
        require_share(self, "dropout", "copy_share")
        if self.minutes is None and self.steps is None and self.epochs is None:
            raise ValueError("minutes, steps or epochs must be set")
        if self.patience is not None and self.patience < 0:
            raise ValueError(f"patience must be at least 0, not {self.patience}")
        if self.seed < 0:
            raise ValueError(f"seed must be at least 0, not {self.seed}")

    def for_steps(self, steps: int) -> "TrainingSettings":
        """The same training, for exactly so many steps."""
        return replace(self, steps=steps, minutes=None, epochs=None, patience=None)

    def learning(self) -> "TrainingSettings":
        """Return the settings with those that do not affect the weights reset, for a fingerprint."""
        return replace(self, workers=1, device="auto", storage=None, checkpoint_minutes=1)
