"""Counting how names and words are translated."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from ..core.evidence import Translation
from .encoding import Side
from .symmetrisation import Links

_LEAST_WORD_PROBABILITY = 0.01


def name_translations(
    source: Side, target: Side, aligned: NDArray[np.int64], keys: tuple[Sequence[str], Sequence[str]]
) -> list[Translation]:
    """Count aligned mentions. p(t|s) is the share of all mentions of s that are aligned with t."""
    names = source.mentions["name"], target.mentions["name"]
    return _count(names[0][aligned[:, 0]], names[1][aligned[:, 1]], names, keys)


def word_translations(
    source: Side, target: Side, links: Links, wanted: tuple[Collection[str], Collection[str]]
) -> list[Translation]:
    """Return the lexical table between the wanted source and target words."""
    linked = [side.tokens[links.places(side, column)] for column, side in enumerate((source, target))]
    keep = np.ones(len(links.points), np.bool_)
    for side, words, tokens in zip((source, target), wanted, linked, strict=True):
        keep &= np.array([word in words for word in side.vocabulary], np.bool_)[tokens]
    table = _count(linked[0][keep], linked[1][keep], linked, (source.vocabulary, target.vocabulary))
    return [row for row in table if max(row.forward, row.backward) >= _LEAST_WORD_PROBABILITY]


def _count(
    sources: NDArray, targets: NDArray, population: Sequence[NDArray], labels: Sequence[Sequence[str]]
) -> list[Translation]:
    totals = [np.bincount(side).tolist() for side in population]
    codes, counts = np.unique(sources.astype(np.int64) << 32 | targets, return_counts=True)
    sources, targets = np.divmod(codes, 1 << 32)
    rows: list[list[int]] = np.column_stack([sources, targets, counts]).tolist()
    return [
        Translation(labels[0][s], labels[1][t], n, n / totals[0][s], n / totals[1][t]) for s, t, n in rows
    ]
