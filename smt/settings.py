"""What a user may choose about the phrase-based engine. The defaults are Moses's."""

from dataclasses import dataclass
from typing import Literal

from ..core.checks import require_positive

Paraphrasing = Literal["features", "lattice", "none"]


@dataclass(frozen=True)
class PhraseSettings:
    longest: int = 7
    """The most words in a phrase."""
    order: int = 5
    """The n-gram order of the language model and the class model."""
    distortion_limit: int = 6
    translations: int = 20
    """How many translations the decoder tries for a phrase, and how many more through its paraphrases."""
    paraphrasing: Paraphrasing = "features"
    paraphrases: int = 7
    """How many paraphrases a phrase may have."""
    rounds: int = 10
    """The most rounds of tuning. 0 keeps the starting weights."""
    nbest: int = 100
    """The length of each sentence's n-best list in tuning."""
    restarts: int = 20
    """The random starting points in each round of tuning."""
    seed: int = 1
    """The random seed of tuning."""

    def __post_init__(self) -> None:
        require_positive(self, "translations", "paraphrases", "nbest")
        for name, low, high in (("longest", 1, 20), ("order", 1, 9), ("distortion_limit", 0, 30)):
            if not low <= getattr(self, name) <= high:
                raise ValueError(f"{name} must be from {low} to {high}, not {getattr(self, name)}")
        if min(self.rounds, self.restarts, self.seed) < 0:
            raise ValueError("rounds, restarts and seed must each be at least 0")
