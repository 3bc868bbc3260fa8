"""Paraphrases by pivoting: para(e2|e1) = Σf p(e2|f)·p(f|e1), from the counts of phrase pairs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..core.pairs import Paraphrase
from ..core.parallel import Map, blocks
from ..corpus.encoding import Side
from .extraction import Extractor, count_sources
from .ragged import best_of_each

MAX_PARAPHRASES = 20
"""How many paraphrases a phrase keeps, and how many source phrases a pivot phrase keeps."""
MIN_PROBABILITY = 0.001

_ROWS = 20_000


def pivot(extractor: Extractor, source: Side, map: Map = map) -> Iterator[Paraphrase]:
    """Yield the paraphrases of the source side's phrases, a phrase's best first."""
    counts = count_sources(extractor, map)
    by_pivot = extractor.reversed()
    shards = zip(*map(partial(_shared_pivots, by_pivot), by_pivot.shards), strict=True)
    pairs, together, pivot_counts = (np.concatenate(parts) for parts in shards)
    keys, firsts, phrases = np.unique(pairs["target"], return_index=True, return_inverse=True)
    pivot_keys, pivots = np.unique(pairs["source"], return_inverse=True)
    totals = counts.of(keys)
    shape = (len(keys), len(pivot_keys))
    to_pivot = csr_array((together / totals[phrases], (phrases, pivots)), shape)
    best = best_of_each(pivots, together, MAX_PARAPHRASES)
    from_pivot = csr_array(((together / pivot_counts)[best], (pivots[best], phrases[best])), shape[::-1])

    words = np.array(source.vocabulary, object)
    places = pairs[firsts][["target_start", "target_length"]]
    texts = [" ".join(words[source.tokens[start : start + length]]) for start, length in places.tolist()]
    for block in blocks(len(keys), _ROWS):
        found = csr_array(to_pivot[block] @ from_pivot).tocoo()
        first, second, forward = found.row + block.start, found.col, found.data
        eligible = np.flatnonzero(forward >= MIN_PROBABILITY)
        ends = zip(first[eligible].tolist(), second[eligible].tolist(), strict=True)
        eligible = eligible[
            np.array([not _nested(texts[one], texts[other]) for one, other in ends], np.bool_)
        ]
        kept = eligible[best_of_each(first[eligible], forward[eligible], MAX_PARAPHRASES)]
        first, second, forward = first[kept], second[kept], forward[kept]
        backward = forward * totals[first] / totals[second]  # By Bayes's rule.
        for one, other, *probabilities in zip(
            *(a.tolist() for a in (first, second, forward, backward)), strict=True
        ):
            yield Paraphrase(texts[one], texts[other], *probabilities)


def _nested(one: str, other: str) -> bool:
    """Whether one phrase contains the other. Such phrases share a pivot only through an unaligned word."""
    return f" {one} " in f" {other} " or f" {other} " in f" {one} "


def _shared_pivots(by_pivot: Extractor, shard: int) -> tuple[NDArray, ...]:
    """Return the pairs whose pivot phrase has other pairs too, with their counts and their pivots'."""
    found, starts = by_pivot.extract(shard)
    pairs = found[starts]
    together = np.diff(starts, append=len(found))
    _, pivots, partners = np.unique(pairs["source"], return_inverse=True, return_counts=True)
    shared = partners[pivots] > 1
    return pairs[shared], together[shared], np.bincount(pivots, together)[pivots[shared]]
