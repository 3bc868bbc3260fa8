"""Settings for pseudo pairs."""

from dataclasses import dataclass

from ..core.checks import require_positive


@dataclass(frozen=True)
class PseudoSettings:
    per_pair: int = 4
    """The most pseudo pairs that are made for one new pair."""
    repeat: int = 3
    """The paper's n: how often training sees each pseudo pair."""
    context_distance: float | None = None
    """The paper's λ. Without it, each pair takes the sentences of its nearest seeds."""
    context_share: float | None = None
    """Without a λ, one is chosen within which this share of the pairs have a seed."""

    def __post_init__(self) -> None:
        require_positive(self, "per_pair", "repeat", "context_distance", "context_share")
        if self.context_share and self.context_share > 1:
            raise ValueError(f"context_share must be at most 1, not {self.context_share}")
