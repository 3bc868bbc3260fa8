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

_MIN_SWEEP_GAIN = 0.005  # In BLEU. Coordinate ascent stops after a sweep that gains less.
_MAX_BLEU_GAP = 1.0  # A local optimum this far below the best is left out of the mean.
_OVERSHOOT = 0.01  # How far a step goes into an interval that has no other end.


class Pool(NamedTuple):
    """The merged n-best lists of all rounds so far, sentence after sentence."""

    features: NDArray[np.float32]
    """(features, translations)"""
    counts: NDArray[np.int32]
    """(translations, ...) for `bleu`."""
    offsets: Indices
    reference_words: int


def optimise(pool: Pool, start: Weights, restarts: int, random: np.random.Generator) -> tuple[Weights, float]:
    """Run coordinate ascent from `start` and random points around it. Return weights and their BLEU.

    The best local optimum overfits the dev set, so the weights are the mean of the better half (after
    Cettolo, Bertoldi and Federico, 2011), without any that are far lower.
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
    optima = sorted(
        thread_map(partial(_coordinate_ascent, pool, orders), points), key=lambda optimum: -optimum[1]
    )
    good = [
        scaled(weights)
        for weights, score in optima[: 1 + restarts // 2]
        if score > optima[0][1] - _MAX_BLEU_GAP
    ]
    weights = scaled(np.mean(good, axis=0))
    firsts = best_of_each(sentences, weights @ pool.features, 1)
    return weights, bleu(pool.counts[firsts].sum(axis=0), pool.reference_words)


@njit(cache=True, nogil=True)
def _coordinate_ascent(pool: Pool, orders: NDArray[np.int32], start: Weights) -> tuple[Weights, float]:
    weights = start.copy()
    scores = np.zeros(len(pool.counts))
    for feature, slopes in enumerate(pool.features):
        scores += weights[feature] * slopes
    best = 0.0
    before = -np.inf
    while best > before + _MIN_SWEEP_GAIN:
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
    tops = np.empty(len(order), np.int64)
    froms = np.empty(len(order))
    size = 0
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
                size -= 1
                crossing = -np.inf
            if crossing < np.inf:
                tops[size] = line
                froms[size] = crossing
                size += 1
        counts += pool.counts[tops[first]]

    changes = np.argsort(froms[:size])[len(pool.offsets) - 1 :]
    best = -1.0
    chosen = 0.0
    low = -np.inf
    for passed in range(len(changes) + 1):
        high = froms[changes[passed]] if passed < len(changes) else np.inf
        # Rounding opens slivers between lines that cross at one point.
        if high - low > 1e-7 or low < 0 < high:
            score = bleu(counts, pool.reference_words)
            here = low < 0 < high
            if score > best or (score == best and here):
                best, chosen = score, 0.0 if here else _point_between(low, high)
        if passed < len(changes):
            for n in range(len(counts)):
                counts[n] += pool.counts[tops[changes[passed]], n] - pool.counts[tops[changes[passed] - 1], n]
        low = high
    return chosen, best


@njit(forceinline=True)
def _point_between(low: Any, high: Any) -> float:
    return high - _OVERSHOOT if low == -np.inf else low + _OVERSHOOT if high == np.inf else (low + high) / 2
