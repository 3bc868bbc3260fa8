"""What every method of induction returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core.pairs import Pair, Ranking
from .linear.search import Vectors

RANKS = 10


@dataclass(frozen=True)
class Outcome:
    pairs: Sequence[Pair]
    ranking: Ranking
    vectors: tuple[Vectors, Vectors]
    """The source and the target entities, in the space where they were compared."""
    summary: Mapping[str, Any] = field(default_factory=dict)
    warnings: Sequence[str] = ()
