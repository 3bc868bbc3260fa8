"""Phrases as 64-bit keys: a polynomial in the hashes of their words, so that two keys can be joined.

No source word is stored. Among 100 million phrases, two share a key once in 3,000 tables.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..core.fingerprints import short_hashes
from .ragged import offsets_of

Keys = NDArray[np.uint64]

BASE = np.uint64(0x9E3779B97F4A7C13)


def span_keys(words: Keys, starts: NDArray, stops: NDArray) -> Keys:
    keys = np.zeros(len(starts), np.uint64)
    for place in range(np.max(stops - starts, initial=0)):
        longer = starts + place < stops
        keys[longer] = keys[longer] * BASE + words[starts[longer] + place]
    return keys


def phrase_keys(phrases: Sequence[Sequence[str]]) -> Keys:
    flat = [word for phrase in phrases for word in phrase]
    numbers = {word: number for number, word in enumerate(dict.fromkeys(flat))}
    offsets = offsets_of(list(map(len, phrases)))
    return span_keys(short_hashes(numbers)[[numbers[word] for word in flat]], offsets[:-1], offsets[1:])


def join_keys(left: Keys, right: Keys, right_words: NDArray) -> Keys:
    return left * BASE ** right_words.astype(np.uint64) + right


def pair_keys(first: Keys, second: Keys) -> Keys:
    return first * (BASE + np.uint64(2)) ^ second


def rows_of(ordered: Keys, keys: Keys) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the range of rows that each of `keys` has in the sorted array `ordered`."""
    return np.searchsorted(ordered, keys, "left"), np.searchsorted(ordered, keys, "right")
