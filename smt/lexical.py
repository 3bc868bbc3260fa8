"""Lexical weights (Koehn, Och and Marcu, 2003).

All of a word's links lie inside any phrase pair that holds it, so its factor is the same in each.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..corpus.alignment.aligner import alignable
from ..corpus.alignment.symmetrisation import Links
from ..corpus.encoding import Side


@dataclass(frozen=True)
class Droppable:
    """The folded words of each side that the lexical tables let translate to nothing."""

    source: Sequence[str]
    target: Sequence[str]


@dataclass(frozen=True)
class LexicalWeights:
    totals: NDArray[np.float64]
    """(tokens + 1,) the sum of log w(token | its links) over all earlier tokens."""
    droppable: NDArray[np.bool_]

    def of(self, starts: NDArray, lengths: NDArray) -> NDArray[np.float64]:
        return self.totals[starts + lengths] - self.totals[starts]


def lexical_weights(side: Side, given: Side, links: Links) -> LexicalWeights:
    """Return the lexical weights of `side` given the other side. The links run from `side` to `given`."""
    here, there = links.places(side), links.places(given, 1)
    aligned = alignable(side, given)
    degrees = np.bincount(here, minlength=len(side.tokens))
    loose = (degrees == 0) & np.repeat(aligned, np.diff(side.offsets))
    to_nothing = np.bincount(side.tokens[loose], minlength=len(side.vocabulary))

    # A word that is given counts once for each link, and once where it has none.
    uses = np.maximum(
        np.bincount(there, minlength=len(given.tokens)), np.repeat(aligned, np.diff(given.offsets))
    )
    pairs = side.tokens[here].astype(np.int64) * len(given.vocabulary) + given.tokens[there]
    distinct, counts = np.unique(pairs, return_counts=True)
    chances = counts[np.searchsorted(distinct, pairs)] / np.bincount(given.tokens, uses)[given.tokens[there]]

    weights = np.ones(len(side.tokens))
    np.divide(np.bincount(here, chances, len(weights)), degrees, out=weights, where=degrees > 0)
    weights[loose] = to_nothing[side.tokens[loose]] / loose.sum()
    return LexicalWeights(np.concatenate([[0], np.cumsum(np.log(weights))]), to_nothing > 0)
