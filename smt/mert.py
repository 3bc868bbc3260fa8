"""Minimum error rate training (Och, 2003): the weights under which n-best lists score the highest BLEU."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..core.parallel import thread_map
from .bleu import bleu
from .ragged import Indices, best_of_each

Weights = NDArray[np.float64]

_LEAST_GAIN = 0.005  # In BLEU, for another sweep.
_LUCK = 1.0  # The BLEU by which peaks may differ and be as good.
_OVERSHOOT = 0.01


class Pool(NamedTuple):
    """The translations found so far, sentence after sentence."""

    features: NDArray[np.float32]
    """(features, translations)"""
    counts: NDArray[np.int32]
    """(translations, ...) for `bleu`."""
    offsets: Indices
    reference_words: int


def optimise(pool: Pool, start: Weights, restarts: int, random: np.random.Generator) -> tuple[Weights, float]:
    """Climb from `start` and from random points around it, and return weights with their BLEU.

    The highest peak is partly luck, so the weights are the mean of the better half (after Cettolo,
    Bertoldi and Federico, 2011), without any that are far lower.
    """
    sentences = np.repeat(np.arange(len(pool.offsets) - 1), np.diff(pool.offsets))
    orders = np.array(
        list(thread_map(lambda slopes: np.lexsort((slopes, sentences)), pool.features)), np.int32
    )
    # Where no sentence has a choice in a feature, nothing would bring its weight back.
    varied = (pool.features != pool.features[:, pool.offsets[sentences]]).any(axis=1)

    def scaled(weights: Weights) -> Weights:
        return weights / (np.abs(weights[varied]).sum() or 1)

    start = scaled(start)
    points = [start, *(start + varied * random.normal(0, np.median(np.abs(start)), (restarts, len(start))))]
    peaks = sorted(thread_map(partial(_climb, pool, orders), points), key=lambda peak: -peak[1])
    high = [scaled(weights) for weights, height in peaks[: 1 + restarts // 2] if height > peaks[0][1] - _LUCK]
    weights = scaled(np.mean(high, axis=0))
    firsts = best_of_each(sentences, weights @ pool.features, 1)
    return weights, bleu(pool.counts[firsts].sum(axis=0), pool.reference_words)


@njit(cache=True, nogil=True)
def _climb(pool: Pool, orders: NDArray[np.int32], start: Weights) -> tuple[Weights, float]:
    weights, scores = start.copy(), np.zeros(len(pool.counts))
    for feature, slopes in enumerate(pool.features):
        scores += weights[feature] * slopes
    best, before = 0.0, -np.inf
    while best > before + _LEAST_GAIN:
        before = best
        for feature, slopes in enumerate(pool.features):
            step, best = line_search(pool, scores, slopes, orders[feature])
            if step:
                weights[feature] += step
                scores += step * slopes
    return weights, best


@njit(cache=True, nogil=True)
def line_search(
    pool: Pool, scores: NDArray, slopes: NDArray, order: NDArray[np.int32]
) -> tuple[float, float]:
    """Return the step for which the best of `scores + step × slopes` have the highest BLEU, and that BLEU.

    `order` lists each sentence's translations by slope. The step is 0 if none is better.
    """
    # Each sentence's upper envelope: which translation is on top, from which step on.
    tops, froms, size = np.empty(len(order), np.int64), np.empty(len(order)), 0
    counts = np.zeros(pool.counts.shape[1], np.int64)
    for sentence in range(len(pool.offsets) - 1):
        first = size
        for line in order[pool.offsets[sentence] : pool.offsets[sentence + 1]]:
            crossing = -np.inf
            while size > first:
                rise = slopes[line] - np.float64(slopes[tops[size - 1]])
                lead = scores[tops[size - 1]] - scores[line]
                crossing = lead / rise if rise else np.inf if lead >= 0 else -np.inf
                if crossing > froms[size - 1]:
                    break
                size, crossing = size - 1, -np.inf
            if crossing < np.inf:
                tops[size], froms[size], size = line, crossing, size + 1
        counts += pool.counts[tops[first]]

    changes = np.argsort(froms[:size])[len(pool.offsets) - 1 :]
    best, chosen, low = -1.0, 0.0, -np.inf
    for passed in range(len(changes) + 1):
        high = froms[changes[passed]] if passed < len(changes) else np.inf
        # Rounding opens slivers between lines that cross at one point.
        if high - low > 1e-7 or low < 0 < high:
            score, here = bleu(counts, pool.reference_words), low < 0 < high
            if score > best or (score == best and here):
                best, chosen = score, 0.0 if here else _inside(low, high)
        if passed < len(changes):
            for n in range(len(counts)):
                counts[n] += pool.counts[tops[changes[passed]], n] - pool.counts[tops[changes[passed] - 1], n]
        low = high
    return chosen, best


@njit(forceinline=True)
def _inside(low: Any, high: Any) -> float:
    return high - _OVERSHOOT if low == -np.inf else low + _OVERSHOOT if high == np.inf else (low + high) / 2
