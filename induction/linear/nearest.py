"""Each vector's best matches among many, by blocked matrix products."""

from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ...core.parallel import Map, blocks
from .search import Vectors


def best_products(left: Vectors, right: Vectors, count: int, map: Map = map) -> NDArray[np.int64]:
    """Return (left, count) indices into `right`, by dot product and greatest first; -1 pads them."""
    parts = list(map(partial(_best_of_block, left, right, count), blocks(len(left), -(-len(left) // 8))))
    return np.concatenate(parts)


def _best_of_block(left: Vectors, right: Vectors, count: int, rows: slice) -> NDArray[np.int64]:
    left = left[rows]
    indices, scores = np.full((len(left), count), -1), np.full((len(left), count), -np.inf, np.float32)
    for columns in blocks(len(right), 1024):
        for tile in blocks(len(left), 512):
            _keep_best(left[tile] @ right[columns].T, columns.start, indices[tile], scores[tile])
    return indices


@njit(cache=True, nogil=True)
def _keep_best(products: Vectors, first: int, indices: NDArray[np.int64], scores: Vectors) -> None:
    last = scores.shape[1] - 1
    for row in range(products.shape[0]):
        threshold = scores[row, last]
        for column in range(products.shape[1]):
            if products[row, column] > threshold:
                place = last
                while place and scores[row, place - 1] < products[row, column]:
                    scores[row, place], indices[row, place] = scores[row, place - 1], indices[row, place - 1]
                    place -= 1
                scores[row, place], indices[row, place] = products[row, column], first + column
                threshold = scores[row, last]
