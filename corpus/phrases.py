"""Phrase pairs that are consistent with the word alignment, as Moses defines them.

Seeds need only the pairs in which a side is a name, so only those are extracted.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .alignment.symmetrisation import Links
from .encoding import Side


def project_mentions(source: Side, links: Links) -> NDArray[np.int32]:
    """Return (source mentions, 2): the first and last word of each one's shortest translation, or -1."""
    return _project(source.mentions, links.points, links.offsets)


def aligned_mentions(source: Side, target: Side, links: Links) -> NDArray[np.int64]:
    """Return (pairs, 2): the indices of a source and a target mention that form a phrase pair."""
    starts = np.searchsorted(target.mentions["sentence"], np.arange(len(target) + 1))
    spans = project_mentions(source, links)
    return _pair(source.mentions, spans, target.mentions, starts, links.points, links.offsets)


@njit(cache=True)
def _project(mentions: NDArray, points: NDArray[np.int16], offsets: NDArray[np.int64]) -> NDArray[np.int32]:
    spans = np.full((len(mentions), 2), -1, np.int32)
    for m, mention in enumerate(mentions):
        links = points[offsets[mention.sentence] : offsets[mention.sentence + 1]]
        inside = links[(links[:, 0] >= mention.first) & (links[:, 0] <= mention.last), 1]
        if len(inside) and _links_into(links, inside.min(), inside.max()) == len(inside):
            spans[m] = inside.min(), inside.max()
    return spans


@njit(cache=True)
def _pair(
    sources: NDArray,
    spans: NDArray[np.int32],
    targets: NDArray,
    starts: NDArray[np.int64],
    points: NDArray[np.int16],
    offsets: NDArray[np.int64],
) -> NDArray[np.int64]:
    pairs = np.empty((len(sources), 2), np.int64)
    size = 0
    for m, (first, last) in enumerate(spans):
        s = sources[m].sentence
        links = points[offsets[s] : offsets[s + 1]]
        for n in range(starts[s], starts[s + 1]):
            other = targets[n]
            # The target mention may reach beyond the translation, but only over unaligned words.
            covers = other.first <= first and last <= other.last
            if covers and _links_into(links, other.first, other.last) == _links_into(links, first, last):
                pairs[size] = m, n
                size += 1
    return pairs[:size]


@njit(inline="always")
def _links_into(links: NDArray[np.int16], first: int, last: int) -> int:
    return int(((links[:, 1] >= first) & (links[:, 1] <= last)).sum())
