"""Counting how names and words are translated."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..core.evidence import Translation
from ..core.parallel import blocks
from .alignment.symmetrisation import Links
from .encoding import Side

_MIN_WORD_PROBABILITY = 0.01
_SENTENCES_AT_ONCE = 100_000  # A link takes some tens of bytes until it has been counted.

_Labels = tuple[Sequence[str], Sequence[str]]


def name_translations(
    source: Side, target: Side, aligned: NDArray[np.int64], keys: _Labels
) -> list[Translation]:
    """Count aligned mentions. p(t|s) is the share of all mentions of s that are aligned with t."""
    names = source.mentions["name"], target.mentions["name"]
    counts = _count(names[0][aligned[:, 0]], names[1][aligned[:, 1]], keys)
    return _translations(counts, [np.bincount(side) for side in names], keys)


def word_translations(
    source: Side, target: Side, links: Links, wanted: tuple[Collection[str], Collection[str]]
) -> list[Translation]:
    """Return the lexical table between the wanted source and target words."""
    words = source.vocabulary, target.vocabulary
    kept = [np.array([word in wanted[side] for word in words[side]], np.bool_) for side in (0, 1)]
    counts = csr_array((len(words[0]), len(words[1])), dtype=np.int64)
    totals = [np.zeros(len(side), np.int64) for side in words]
    for block in blocks(len(source), _SENTENCES_AT_ONCE):
        sources = source.tokens[links.places(source, 0, block)]
        targets = target.tokens[links.places(target, 1, block)]
        for total, linked in zip(totals, (sources, targets), strict=True):
            total += np.bincount(linked, minlength=len(total))
        keep = kept[0][sources] & kept[1][targets]
        counts += _count(sources[keep], targets[keep], words)
    table = _translations(counts, totals, words)
    return [row for row in table if max(row.forward, row.backward) >= _MIN_WORD_PROBABILITY]


def _count(sources: NDArray, targets: NDArray, labels: _Labels) -> csr_array:
    return csr_array((np.ones(len(sources), np.int64), (sources, targets)), (len(labels[0]), len(labels[1])))


def _translations(counts: csr_array, totals: Sequence[NDArray], labels: _Labels) -> list[Translation]:
    table = counts.tocoo()
    rows: list[list[int]] = np.column_stack([table.row, table.col, table.data]).tolist()
    of_source, of_target = (side.tolist() for side in totals)
    return [
        Translation(labels[0][s], labels[1][t], n, n / of_source[s], n / of_target[t]) for s, t, n in rows
    ]
