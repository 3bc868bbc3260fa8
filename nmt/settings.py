"""What a user may choose about training. This module must not import torch."""

from dataclasses import dataclass
from typing import Literal

from ..core.checks import require_positive, require_share


@dataclass(frozen=True)
class TrainingSettings:
    preset: Literal["tiny", "small", "base"] = "small"
    minutes: float | None = 60
    """Training ends with this budget or with `steps`, whichever runs out first."""
    steps: int | None = None
    patience: int | None = 5
    """Stop after this many validations without a better dev loss. 0 never stops early."""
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
        require_positive(self, "minutes", "steps", "workers", "checkpoint_minutes")
        require_positive(self, "merges", "batch_tokens", "learning_rate")
        require_share(self, "dropout")
        if self.minutes is None and self.steps is None:
            raise ValueError("minutes or steps must be set")
        if self.patience is not None and self.patience < 0:
            raise ValueError(f"patience must be at least 0, not {self.patience}")
        if self.seed < 0:
            raise ValueError(f"seed must be at least 0, not {self.seed}")
