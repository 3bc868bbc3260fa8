"""N-best lists from the decoder's hypotheses, the recombined ones included."""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .decoder import MIX, Hypotheses, Search, decode, orientation
from .features import CLASS_MODEL, CONTEXT_FREE, DISTORTION, FEATURES, LANGUAGE_MODEL, NEXT, PREVIOUS
from .options import Options
from .ragged import Indices

_DERIVATIONS = 20  # Tried for each translation wanted, since many spell the same words.


class Translations(NamedTuple):
    """One sentence's n-best list: distinct translations, best first."""

    features: NDArray[np.float64]
    steps: Indices
    """The options that they use, one translation after another."""
    offsets: Indices


@njit(cache=True, nogil=True)
def best_translations(search: Search, begin: int, end: int, wanted: int) -> Translations:
    """Decode a sentence, and return up to `wanted` distinct translations.

    Each further path leaves a better one at a recombined hypothesis, and follows its parents to the start.
    """
    found, goal = decode(search, begin, end)
    rivals = _next_best(found) if wanted > 1 else np.full(len(found), -1)
    features = np.zeros((wanted, FEATURES))
    steps = [0][:0]
    offsets = [0]
    seen = {0}
    # Paths share their ends: each link is a hypothesis and the link after it.
    queue = [(-found[goal].score, goal, -1)]
    links = [(0, 0)][:0]
    for _ in range(wanted * _DERIVATIONS):
        if not queue or len(offsets) > wanted:
            break
        cost, at, link = heappop(queue)
        while at:
            if rivals[at] >= 0:
                heappush(queue, (cost + found[at].score - found[rivals[at]].score, rivals[at], link))
            links.append((at, link))
            at, link = found[at].parent, len(links) - 1
        path = [0][:0]
        words = 1
        while link >= 0:
            at, link = links[link]
            path.append(at)
            option = found[at].option
            for word in search.options.words[search.options.firsts[option] : search.options.lasts[option]]:
                words = words * MIX + word
        if words not in seen:
            seen.add(words)
            _add_features(features[len(offsets) - 1], search.options, found, path, end - begin)
            steps.extend([int(found[at].option) for at in path])
            offsets.append(len(steps))
    return Translations(features[: len(offsets) - 1], np.array(steps, np.int64), np.array(offsets))


@njit(cache=True)
def _next_best(found: Hypotheses) -> Indices:
    """Return for each hypothesis the next best of its state, or -1."""
    rivals, last = np.full(len(found), -1), np.full(len(found), -1)
    for at in np.argsort(-found["score"], kind="mergesort")[::-1]:
        rivals[at], last[found[at].state] = last[found[at].state], at
    return rivals


@njit(cache=True)
def _add_features(total: NDArray, options: Options, found: Hypotheses, path: list[int], length: int) -> None:
    old = found[0]
    for at in path:
        new = found[at]
        turn = orientation(old.start, old.stop, new.start, new.stop)
        for feature in range(FEATURES):
            if CONTEXT_FREE[feature] or feature == PREVIOUS + turn:
                total[feature] += options.features[new.option, feature]
        if old.option >= 0:
            total[NEXT + turn] += options.features[old.option, NEXT + turn]
        total[DISTORTION] -= abs(new.start - old.stop)
        total[LANGUAGE_MODEL] += new.language
        total[CLASS_MODEL] += new.classes
        old = new
    turn = orientation(old.start, old.stop, length, length + 1)
    total[NEXT + turn] += options.features[old.option, NEXT + turn]
