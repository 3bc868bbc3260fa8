"""Exact range search between two sets of vectors.

The distance over a few coordinates can only be smaller than the distance over all. So the vectors are
rotated onto their principal axes, a matrix product over the leading ones rules out nearly every pair,
and only the rest are measured in full. A sample decides how many axes make that cheapest.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy
from numba import njit
from numpy.typing import NDArray

from ...core.parallel import Map, blocks

Vectors = NDArray[np.floating]
"""(count, dimension), in float32."""

_TILE = (256, 768)  # The products of one tile stay in the L2 cache.
_TASK_PAIRS = 2e9
_SAMPLE = 512
_MEASURING_COST = 40  # Of one coordinate of a surviving pair, relative to one in a matrix product.


@dataclass(frozen=True)
class Matches:
    source: NDArray[np.int64]
    target: NDArray[np.int64]
    distance: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.source)

    def select(self, which: NDArray) -> "Matches":
        return Matches(self.source[which], self.target[which], self.distance[which])


def pairs_within(source: Vectors, target: Vectors, radius: float, map: Map = map) -> Matches:
    """Return every (i, j) with ‖source[i] − target[j]‖ < radius, in order."""
    if not len(source) or not len(target):
        return Matches(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
    centre, axes = _leading_axes(sample_rows(source), sample_rows(target), radius)
    a, b = (source - centre) @ axes, (target - centre) @ axes
    a_norms, b_norms = (a * a).sum(axis=1), (b * b).sum(axis=1)
    # ‖a − b‖² < r² is [a, 1]·[b, −‖b‖²/2] > (‖a‖² − r²)/2, here widened by more than rounding can move it.
    bounds = (a_norms - radius**2) / 2 - 1e-5 * (a_norms + b_norms.max())
    left, right = np.column_stack([a, np.ones_like(a_norms)]), np.column_stack([b, -b_norms / 2])
    rows = int(min(_TASK_PAIRS / len(target), len(source) / 8)) + 1
    search = partial(_search, source, target, left, right, bounds.astype(np.float32), radius)
    found = np.concatenate(list(map(search, blocks(len(source), rows))))
    found = found[np.lexsort((found[:, 1], found[:, 0]))]
    return Matches(found[:, 0].astype(np.int64), found[:, 1].astype(np.int64), found[:, 2].astype(np.float32))


def sample_rows(vectors: NDArray, size: int = _SAMPLE) -> NDArray:
    return vectors[np.random.default_rng(0).permutation(len(vectors))[:size]]


def _leading_axes(source: Vectors, target: Vectors, radius: float) -> tuple[Vectors, Vectors]:
    """Return a centre (dimension,) and orthonormal axes (dimension, few)."""
    both = np.concatenate([source, target]).astype(np.float64)
    centre, dimension = both.mean(axis=0), both.shape[1]
    axes = np.linalg.eigh((both - centre).T @ (both - centre)).eigenvectors[:, ::-1]
    a, b = source @ axes, target @ axes
    squared, costs = np.zeros((len(a), len(b))), {}
    for block in blocks(dimension, 8):
        squared += scipy.spatial.distance.cdist(a[:, block], b[:, block], "sqeuclidean")
        costs[block.stop] = block.stop + _MEASURING_COST * dimension * np.mean(squared < radius**2)
        if block.stop >= min(costs.values()) - 8:
            break
    return centre.astype(np.float32), axes[:, : min(costs, key=costs.__getitem__)].astype(np.float32)


def _search(
    source: Vectors,
    target: Vectors,
    left: Vectors,
    right: Vectors,
    bounds: Vectors,
    radius: float,
    rows: slice,
) -> NDArray[np.float64]:
    """Return (matches, 3): source, target and distance."""
    found = [np.empty((0, 3))]
    scratch, out = np.empty(_TILE[0] * _TILE[1], np.float32), np.empty((_TILE[0] * _TILE[1], 3))
    for columns in blocks(len(target), _TILE[1]):
        tile_right = np.ascontiguousarray(right[columns].T)
        for top in range(rows.start, rows.stop, _TILE[0]):
            tile_left = left[top : min(top + _TILE[0], rows.stop)]
            products = scratch[: len(tile_left) * tile_right.shape[1]].reshape(len(tile_left), -1)
            np.matmul(tile_left, tile_right, out=products)
            if size := _measure(products, bounds, source, target, top, columns.start, radius, out):
                found.append(out[:size].copy())
    return np.concatenate(found)


@njit(cache=True, nogil=True, fastmath=True)
def _measure(
    products: Vectors,
    bounds: Vectors,
    source: Vectors,
    target: Vectors,
    top: int,
    first: int,
    radius: float,
    out: NDArray[np.float64],
) -> int:
    size = 0
    for row in range(products.shape[0]):
        i, bound, survivors = top + row, bounds[top + row], np.int32(0)
        for column in range(products.shape[1]):  # Free of branches, so that it is vectorised.
            survivors = np.int32(survivors + np.int32(products[row, column] > bound))
        for column in range(products.shape[1]):
            if not survivors:
                break
            if products[row, column] > bound:
                survivors -= 1
                squared = 0.0
                for k in range(source.shape[1]):
                    squared += (np.float64(source[i, k]) - target[first + column, k]) ** 2
                if squared < radius**2:
                    out[size, 0], out[size, 1], out[size, 2] = i, first + column, np.sqrt(squared)
                    size += 1
    return size
