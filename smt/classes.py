"""Word classes, by the exchange algorithm (Kneser and Ney, 1993), and a language model over them.

It knows which forms follow which, where the corpus is too small to have the words' own n-grams.
"""

from dataclasses import replace

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from ..corpus.encoding import Side
from .kneser_ney import estimate
from .ngrams import ClassModel
from .ragged import Indices

_CLASSES = 200
_NEIGHBOURS = 5000  # The commonest words are told apart as neighbours, and all others count as one.
_SWEEPS = 6


def estimate_class_model(text: Side, order: int) -> ClassModel:
    """Cluster the words, and estimate an n-gram model of their classes.

    The vocabulary must have its commonest words first. Unknown words join the class with the most words.
    """
    neighbours = count_neighbours(text)
    size = len(text.vocabulary)
    classes = np.arange(size) % _CLASSES
    exchange(neighbours.indptr, neighbours.indices, neighbours.data, classes, _SWEEPS)
    # A word whose only capital was that of a line's start has no tokens left, and so is as good as unknown.
    seen = np.append(np.diff(neighbours.indptr) > 0, False)
    used, of_seen = np.unique(classes[seen[:-1]], return_inverse=True)
    classes = np.full(size + 1, np.bincount(of_seen).argmax(), np.int32)
    classes[seen] = of_seen
    coarse = replace(text, vocabulary=list(map(str, used)), tokens=classes[text.tokens])
    return ClassModel(classes, estimate(coarse, order))


def count_neighbours(text: Side) -> sparse.csr_array:
    """Return (words, neighbours): how often each comes just before a word, and then just after it."""
    edge = _NEIGHBOURS + 1
    kept = np.minimum(text.tokens, _NEIGHBOURS)
    before = np.roll(kept, 1)
    after = np.roll(kept, -1)
    filled = np.diff(text.offsets) > 0
    before[text.offsets[:-1][filled]] = after[text.offsets[1:][filled] - 1] = edge
    places = np.tile(text.tokens, 2), np.concatenate([before, after + edge + 1])
    shape = len(text.vocabulary), 2 * (edge + 1)
    return sparse.csr_array((np.ones(len(places[0]), np.int32), places), shape)


@njit(cache=True, nogil=True)
def exchange(offsets: NDArray, neighbours: NDArray, counts: NDArray, classes: Indices, sweeps: int) -> None:
    """Move each word in turn to the class that maximises the mutual information with the neighbours."""
    together = np.zeros((neighbours.max() + 1, classes.max() + 1), np.int64)
    for word, own in enumerate(classes):
        for n in range(offsets[word], offsets[word + 1]):
            together[neighbours[n], own] += counts[n]
    totals = together.sum(axis=0)
    small = np.arange(2**16) * np.log(np.maximum(np.arange(2**16), 1))

    def weight(count: int) -> float:
        return small[count] if count < len(small) else count * np.log(count)

    for _ in range(sweeps):
        for word in range(len(classes)):
            row = slice(offsets[word], offsets[word + 1])
            total = counts[row].sum()
            together[neighbours[row], classes[word]] -= counts[row]
            totals[classes[word]] -= total
            gains = np.array([weight(each) - weight(each + total) for each in totals])
            for neighbour, count in zip(neighbours[row], counts[row]):  # noqa: B905
                for other, each in enumerate(together[neighbour]):
                    gains[other] += weight(each + count) - weight(each)
            classes[word] = gains.argmax()
            together[neighbours[row], classes[word]] += counts[row]
            totals[classes[word]] += total
