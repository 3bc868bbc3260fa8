"""One space for both graphs, after LightEA (Mao et al., EMNLP 2022).

Each pair gets a random vector, shared by its two entities, and the vectors spread along the edges. Two
hops reach what the graphs express differently: by an edge in one, and by a path in the other.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse

from .bags import Floats, Ints
from .beliefs import Beliefs

_DIMENSION = 256


@dataclass(frozen=True)
class Spread:
    """Each is (entities, dimension), of unit length or zero."""

    one_hop: Floats
    two_hops: Floats


def anchors(beliefs: Beliefs, side: int) -> Floats:
    """Return (entities, dimension): the vector of each entity's pair, scaled by its probability."""
    labels = (
        np.random.default_rng(0).integers(-1, 2, (beliefs.shape[0], _DIMENSION), np.int8).astype(np.float32)
    )
    matrix = beliefs.matrix(beliefs.probability)
    return matrix.T @ labels if side else labels * matrix.sum(axis=1)[:, None]


def spread(adjacency: sparse.csr_array, vectors: Floats) -> Spread:
    """Hubs are damped, and an entity's own vector, which comes back after two hops, is taken out."""
    degrees = np.maximum(adjacency.sum(axis=1), 1).astype(np.float32)
    vectors, relay = vectors * (degrees**-0.25)[:, None], degrees**-0.75
    one_hop = adjacency @ vectors
    two_hops = adjacency @ (one_hop * relay[:, None]) - vectors * (adjacency @ relay)[:, None]
    return Spread(unit(one_hop), unit(two_hops))


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors * np.where(lengths > 1e-3, 1 / np.maximum(lengths, 1e-3), 0)[:, None]


def path_features(source: Spread, target: Spread, s: Ints, t: Ints) -> Floats:
    """Return (pairs, 3): the cosines that involve two hops."""
    sides = (
        (source.two_hops, target.two_hops),
        (source.one_hop, target.two_hops),
        (source.two_hops, target.one_hop),
    )
    return 2 * np.column_stack([_row_products(a, b, s, t) for a, b in sides])


@njit(cache=True, nogil=True, fastmath=True)
def _row_products(a: Floats, b: Floats, rows_of_a: Ints, rows_of_b: Ints) -> Floats:
    products = np.empty(len(rows_of_a), np.float32)
    for k in range(len(products)):
        total, i, j = np.float32(0), rows_of_a[k], rows_of_b[k]
        for column in range(a.shape[1]):
            total += a[i, column] * b[j, column]
        products[k] = total
    return products
