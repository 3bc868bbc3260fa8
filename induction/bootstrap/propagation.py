"""One vector space for both graphs, after LightEA (Mao et al., EMNLP 2022).

Each pair gets a random vector, shared by its two entities, and the vectors spread along the edges.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...core.graphs import Graph
from .arrays import Floats, Sides
from .marginals import Marginals
from .parameters import PARAMETERS


@dataclass(frozen=True)
class Spread:
    """What reaches each entity. Each is (entities, dimension), of unit length or zero."""

    one_hop: Floats
    two_hops: Floats


def adjacency_of(graph: Graph) -> sparse.csr_array:
    """Return (entities, entities), with 1 where an edge joins two different entities in either direction."""
    heads, _, tails = graph.triples[graph.triples[:, 0] != graph.triples[:, 2]].T
    edges = sparse.csr_array((np.ones(len(heads), np.float32), (heads, tails)), (len(graph), len(graph)))
    return sparse.csr_array((edges + edges.T) > 0, dtype=np.float32)


def anchors(marginals: Marginals) -> Sides[Floats]:
    """Return (entities, dimension) for each graph: the vector of each one's pair, times its probability."""
    shape = (marginals.shape[0], PARAMETERS.path_dimension)
    labels = np.random.default_rng(0).integers(-1, 2, shape, np.int8).astype(np.float32)
    matrix = marginals.matrix(marginals.probability)
    return Sides(labels * matrix.sum(axis=1)[:, None], matrix.T @ labels)


def spread(adjacency: sparse.csr_array, vectors: Floats) -> Spread:
    """Pass vectors along the edges. Hubs are damped, and an entity's own vector does not come back to it."""
    degrees = np.maximum(adjacency.sum(axis=1), 1).astype(np.float32)
    vectors = vectors * (degrees**-PARAMETERS.origin_damping)[:, None]
    relay = degrees**-PARAMETERS.relay_damping
    one_hop = adjacency @ vectors
    two_hops = adjacency @ (one_hop * relay[:, None]) - vectors * (adjacency @ relay)[:, None]
    return Spread(_unit(one_hop), _unit(two_hops))


def shared_space(adjacency: Sides[sparse.csr_array], marginals: Marginals) -> Sides[Floats]:
    """Return a unit vector for each entity of each graph, made of its own pair and those within two hops."""

    def vectors(edges: sparse.csr_array, own: Floats) -> Floats:
        near = spread(edges, own)
        return _unit(_unit(own) + near.one_hop + near.two_hops)

    return Sides(*map(vectors, adjacency, anchors(marginals)))


def _unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    shortest = PARAMETERS.min_vector_length
    return vectors * np.where(lengths > shortest, 1 / np.maximum(lengths, shortest), 0)[:, None]
