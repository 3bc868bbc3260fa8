"""Ragged arrays: runs of different lengths in one flat array, with offsets."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


def expand_ranges(starts: NDArray, stops: NDArray) -> tuple[Indices, Indices]:
    """Return every index in the ranges, and the range that each is from."""
    lengths = stops.astype(np.int64) - starts
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return np.arange(len(owners)) + (starts - offsets_of(lengths)[:-1])[owners], owners


def all_spans(offsets: Indices, longest: int) -> tuple[Indices, Indices]:
    """Return the starts and stops of all spans that lie within a run."""
    places, ends = np.arange(offsets[-1]), np.repeat(offsets[1:], np.diff(offsets))
    stops, starts = expand_ranges(places + 1, np.minimum(places + longest, ends) + 1)
    return starts, stops


def offsets_of(lengths: NDArray | list[int]) -> Indices:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def run_starts(values: NDArray) -> Indices:
    """Return where each run of equal values starts."""
    return np.flatnonzero(np.concatenate([[len(values) > 0], values[1:] != values[:-1]]))


def best_of_each(groups: NDArray, scores: NDArray, limit: int) -> Indices:
    """Return the indices of each group's `limit` highest scores: group by group, and best first."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    return order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < limit]
