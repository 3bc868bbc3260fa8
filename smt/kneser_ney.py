"""Estimating an interpolated, modified Kneser-Ney model, as Heafield et al. (2013) state it."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..corpus.encoding import Side
from .discounts import discount
from .ngrams import BEGIN, EMPTY, END, HISTORY, NGRAM, LanguageModel, slot_of
from .ragged import offsets_of

_SLOTS = 1.5  # For each n-gram.


@dataclass(frozen=True)
class _Order:
    """The distinct n-grams of one length. A prefix and a suffix are numbers among those one word shorter."""

    prefixes: NDArray[np.int32]
    words: NDArray[np.int32]
    suffixes: NDArray[np.int32]
    counts: NDArray[np.int32]


def estimate(text: Side, order: int) -> LanguageModel:
    size = len(text.vocabulary)
    orders = _count(text, order)
    firsts = offsets_of([1, *(len(each.words) for each in orders)])
    ngrams = np.zeros(int(_SLOTS * firsts[-1]), NGRAM)
    histories = np.zeros(firsts[-2], HISTORY)
    ngrams["key"] = -1
    lower = np.array([1 / (size + BEGIN)])
    begins = orders[0].words == size + BEGIN
    for n, this in enumerate(orders):
        counts = this.counts
        highest = n + 1 == order
        begins = begins[this.prefixes] if n else begins
        if not highest:
            # A shorter n-gram counts the words that it follows, unless nothing can come before it.
            counts = np.where(begins, counts, np.bincount(orders[n + 1].suffixes, minlength=len(counts)))
        counts = counts if n else np.where(begins, 0, counts)
        given_up = discount(counts, np.bincount(counts, minlength=5)[1:5])
        totals, spare = (np.bincount(this.prefixes, each, len(lower)) for each in (counts, given_up))
        backoffs = np.divide(spare, totals, out=np.ones(len(lower)), where=totals > 0)
        lower = (counts - given_up) / totals[this.prefixes] + backoffs[this.prefixes] * lower[this.suffixes]

        histories["backoff"][firsts[n] : firsts[n + 1]] = np.log(backoffs)
        after = shorter = firsts[n] + this.suffixes
        if not highest:
            after = np.arange(firsts[n + 1], firsts[n + 2])
            histories["shorter"][after] = shorter
        _insert(ngrams, (firsts[n] + this.prefixes) << 32 | this.words, np.log(lower), after)
    return LanguageModel(ngrams, histories, size)


def _count(text: Side, order: int) -> list[_Order]:
    size = len(text.vocabulary)
    words = len(text.vocabulary) + BEGIN + 1
    bounds = np.column_stack([text.offsets[:-1], text.offsets[1:]]).ravel()
    tokens = np.insert(text.tokens, bounds, np.tile([size + BEGIN, size + END], len(text)))
    nothing = np.full(words, EMPTY, np.int32)
    counts = np.bincount(tokens, minlength=words).astype(np.int32)
    orders = [_Order(nothing, np.arange(words, dtype=np.int32), nothing, counts)]
    ending = tokens  # The number of the n-gram that ends at each place, or -1.
    for _ in range(1, order):
        places = 1 + np.flatnonzero((ending[:-1] >= 0) & (tokens[1:] != size + BEGIN))
        keys = ending[places - 1].astype(np.int64) * words + tokens[places]
        keys, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
        suffixes = np.empty(len(keys), np.int32)
        suffixes[numbers] = ending[places]
        orders.append(_Order(*(each.astype(np.int32) for each in (*divmod(keys, words), suffixes, counts))))
        ending = np.full(len(tokens), -1, np.int32)
        ending[places] = numbers
    return orders


@njit(cache=True, nogil=True)
def _insert(ngrams: NDArray, keys: NDArray, scores: NDArray, histories: NDArray) -> None:
    for n, key in enumerate(keys):
        ngram = ngrams[slot_of(ngrams, key)]
        ngram.key, ngram.score, ngram.history = key, scores[n], histories[n]
