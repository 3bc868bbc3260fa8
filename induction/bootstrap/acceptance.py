"""From probabilities to the pairs that are accepted, and to each entity's ranked candidates."""

import numpy as np
from numpy.typing import NDArray

from ...core.pairs import Ranking
from ..outcome import RANKS
from .marginals import Marginals
from .parameters import PARAMETERS


def best_matches(marginals: Marginals) -> NDArray[np.int64]:
    """Choose one-to-one pairs greedily, and return their rows, likeliest first."""
    reviewable = np.sum(marginals.probability > PARAMETERS.reviewable)
    order = np.argsort(-marginals.probability, kind="stable")[:reviewable]
    sources = set()
    targets = set()
    chosen = []
    for row, source, target in zip(
        order.tolist(), marginals.source[order].tolist(), marginals.target[order].tolist(), strict=True
    ):
        if source not in sources and target not in targets:
            sources.add(source)
            targets.add(target)
            chosen.append(row)
    return np.array(chosen, np.int64)


def accepted_count(confidences: NDArray, precision: float) -> int:
    """Return how many of these falling confidences can be taken with a mean of at least `precision`."""
    expected = np.cumsum(confidences, dtype=np.float64) / np.arange(1, len(confidences) + 1)
    return int(np.sum((expected >= precision) & (confidences >= precision**PARAMETERS.floor_power)))


def rank(marginals: Marginals, log_odds: NDArray) -> Ranking:
    """Order each source's candidates by probability, and then by log odds."""
    order = np.lexsort((-log_odds, -marginals.probability, marginals.source))
    sources = marginals.source[order]
    places = np.arange(len(order)) - np.searchsorted(sources, sources)
    shown = places < RANKS
    shape = (marginals.shape[0], RANKS)
    ranking = Ranking(np.full(shape, -1), np.zeros(shape, np.float32))
    ranking.targets[sources[shown], places[shown]] = marginals.target[order[shown]]
    ranking.scores[sources[shown], places[shown]] = marginals.probability[order[shown]]
    return ranking
