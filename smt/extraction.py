"""Every phrase pair that is consistent with the word links, one shard of the source phrases at a time.

A shard is a range of keys. Reading the corpus again for each costs less than sorting all pairs on disk.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..core.fingerprints import short_hashes
from ..core.parallel import Map
from ..corpus.alignment.symmetrisation import Links
from ..corpus.encoding import Side
from .features import DISCONTINUOUS, MONOTONE, SWAP
from .keys import BASE, Keys, pair_keys
from .ragged import Indices, run_starts

OCCURRENCE = np.dtype(
    [(side, np.uint64) for side in ("source", "target")]
    + [(start, np.uint32) for start in ("source_start", "target_start")]
    + [(small, np.uint8) for small in ("source_length", "target_length", "previous", "next")]
)

_SHARD_TOKENS = 600_000  # Some three million occurrences.
_NOWHERE = np.iinfo(np.int16).max


class Text(NamedTuple):
    """One side of the corpus, with its word links, as compiled code reads it."""

    words: Keys
    tokens: NDArray[np.int32]
    offsets: Indices
    lowest: NDArray[np.int16]
    highest: NDArray[np.int16]
    """(tokens,) the first and the last position that each is linked to. With no link, `highest` is -1."""

    @classmethod
    def of(cls, side: Side, links: Links) -> "Text":
        places = links.places(side)
        lowest, highest = (np.full(len(side.tokens), none, np.int16) for none in (_NOWHERE, -1))
        np.minimum.at(lowest, places, links.points[:, 1])
        np.maximum.at(highest, places, links.points[:, 1])
        return cls(short_hashes(side.vocabulary), side.tokens, side.offsets, lowest, highest)


@dataclass(frozen=True)
class Extractor:
    """Extracts the phrase pairs of a word-aligned corpus, of up to `longest` words a side."""

    source: Text
    target: Text
    longest: int

    @classmethod
    def of(cls, source: Side, target: Side, links: Links, longest: int) -> "Extractor":
        return cls(Text.of(source, links), Text.of(target, links.reversed()), longest)

    @property
    def shards(self) -> range:
        return range(2 + (len(self.source.tokens) + len(self.target.tokens)) // 2 // _SHARD_TOKENS)

    def reversed(self) -> "Extractor":
        return Extractor(self.target, self.source, self.longest)

    def extract(self, shard: int) -> tuple[NDArray[np.void], Indices]:
        """Return the occurrences, with those of one pair together, and where each pair starts."""
        given = self.source, self.target, self.longest, shard, len(self.shards)
        found = np.empty(_extract(*given, np.empty(0, OCCURRENCE)), OCCURRENCE)
        _extract(*given, found)
        pairs = pair_keys(found["source"], found["target"])
        order = np.argsort(pairs, kind="stable")
        return found[order], run_starts(pairs[order])


@dataclass(frozen=True)
class PhraseCounts:
    """How often each phrase of one side was extracted."""

    keys: Keys
    counts: NDArray[np.uint32]
    """Only counts above 1 are stored, since most phrases occur once."""
    pairs_by_count: Indices
    """How many distinct pairs occur once, twice, three and four times."""

    def of(self, keys: Keys) -> NDArray[np.uint32]:
        places = np.searchsorted(self.keys[:-1], keys)
        return np.where(self.keys[places] == keys, self.counts[places], 1)


def count_sources(extractor: Extractor, map: Map) -> PhraseCounts:
    shards: Iterator[tuple[NDArray, ...]] = map(partial(_count, extractor), extractor.shards)
    keys, counts, histograms = zip(*shards, strict=True)
    last = np.array([2**64 - 1], np.uint64), np.ones(1, np.uint32)  # So that every search ends on a key.
    keys, counts = np.concatenate([*keys, last[0]]), np.concatenate([*counts, last[1]])
    return PhraseCounts(keys, counts, np.sum(histograms, axis=0))


def _count(extractor: Extractor, shard: int) -> tuple[NDArray, ...]:
    found, starts = extractor.extract(shard)
    keys, counts = np.unique(found["source"], return_counts=True)
    histogram = np.bincount(np.diff(starts, append=len(found)), minlength=5)[1:5]
    return keys[counts > 1], counts[counts > 1].astype(np.uint32), histogram


@njit(cache=True, nogil=True)
def _extract(source: Text, target: Text, longest: int, shard: int, shards: int, out: NDArray) -> int:
    """Fill `out` as far as it goes, and return how many occurrences there are."""
    size = 0
    for sentence in range(len(source.offsets) - 1):
        s, t = source.offsets[sentence], target.offsets[sentence]
        here, there = slice(s, source.offsets[sentence + 1]), slice(t, target.offsets[sentence + 1])
        linked = source.highest[here]
        lowest = target.lowest[there]
        highest = target.highest[there]
        for first in range(len(linked)):
            key = np.uint64(0)
            low = _NOWHERE
            high = -1
            for last in range(first, min(first + longest, len(linked))):
                key = key * BASE + source.words[source.tokens[s + last]]
                low, high = min(low, int(source.lowest[s + last])), max(high, int(linked[last]))
                if (
                    high < 0
                    or high - low >= longest
                    or np.int64(key >> np.uint64(40)) * shards >> 24 != shard
                ):
                    continue
                if lowest[low : high + 1].min() < first or highest[low : high + 1].max() > last:
                    continue
                # The target phrase may grow over unaligned words, as far as the nearest aligned ones.
                before, after = _aligned(highest, low, -1), _aligned(highest, high, 1)
                left, right = _aligned(linked, first, -1), _aligned(linked, last, 1)
                if before < 0:
                    previous = MONOTONE if left < 0 else DISCONTINUOUS
                else:
                    previous = _orientation(highest[before] == left, lowest[before] == right)
                if after == len(highest):
                    following = MONOTONE if right == len(linked) else DISCONTINUOUS
                else:
                    following = _orientation(lowest[after] == right, highest[after] == left)
                for start in range(max(before + 1, high + 1 - longest), low + 1):
                    other = np.uint64(0)
                    for end in range(start, min(after, start + longest)):
                        other = other * BASE + target.words[target.tokens[t + end]]
                        if end >= high and size < len(out):
                            new = out[size]
                            new.source, new.source_start, new.source_length = key, s + first, last - first + 1
                            new.target, new.target_start = other, t + start
                            new.target_length = end - start + 1
                            new.previous = previous
                            new.next = following
                        size += end >= high
    return size


@njit(forceinline=True)
def _aligned(highest: NDArray[np.int16], place: int, direction: int) -> int:
    """Return the next aligned position in a direction, or the one beyond that end of the sentence."""
    place += direction
    while 0 <= place < len(highest) and highest[place] < 0:
        place += direction
    return place


@njit(forceinline=True)
def _orientation(monotone: bool, swapped: bool) -> int:
    return MONOTONE if monotone else SWAP if swapped else DISCONTINUOUS
