"""Aligning the sentences of a segment with those of its translation, by length (Gale and Church, 1993)."""

import math
from collections.abc import Sequence
from itertools import product

_PRIORS = {(1, 1): 0.89, (1, 2): 0.045, (2, 1): 0.045, (2, 2): 0.011, (1, 3): 0.005, (3, 1): 0.005}
"""How often so many source sentences become so many target sentences."""
_VARIANCE = 6.8
"""Of a translation's length, for each character."""


def align_sentences(sources: Sequence[int], targets: Sequence[int]) -> list[tuple[slice, slice]]:
    """From the sentences' lengths, return the runs that translate each other. Without any, return []."""
    if not (sources and targets):
        return []
    growth = sum(targets) / sum(sources)
    best: dict[tuple[int, int], tuple[float, tuple[int, int]]] = {(0, 0): (0.0, (0, 0))}
    for i, j in product(range(1, len(sources) + 1), range(1, len(targets) + 1)):
        ways = [
            (
                best[i - m, j - n][0]
                + _cost(sum(sources[i - m : i]), sum(targets[j - n : j]) / growth, prior),
                (m, n),
            )
            for (m, n), prior in _PRIORS.items()
            if (i - m, j - n) in best
        ]
        if ways:
            best[i, j] = min(ways)
    runs = []
    i, j = len(sources), len(targets)
    while i and (i, j) in best:
        m, n = best[i, j][1]
        runs.append((slice(i - m, i), slice(j - n, j)))
        i, j = i - m, j - n
    return runs[::-1]


def _cost(source: float, target: float, prior: float) -> float:
    """The negative log probability of two runs of these lengths, in the source's characters."""
    return (target - source) ** 2 / (_VARIANCE * (source + target)) - math.log(prior)
