"""What kind of thing an entity is, judged by the relations that it takes part in."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..core.graphs import Graph

_MAX_ROLES = 1024
_MIN_CLASS_SHARE = 0.02  # An object that so large a share of the entities point to, such as City, is a class.


def kind_vectors(graph: Graph) -> NDArray[np.float32]:
    """Return (entities, roles) unit vectors that are close for entities of a like kind.

    An entity's roles are the ends of relations at which it stands. Each role is spread to those that
    usually come with it, so that a city with a `mayor` resembles a city that is a `birthPlace`.
    """
    from sklearn.preprocessing import normalize  # It takes a second to import, and few commands need it.

    heads, relations, tails = graph.triples.T.astype(np.int64)
    _, objects, sizes = np.unique(relations * len(graph) + tails, return_inverse=True, return_counts=True)
    classes = sizes[objects] >= max(_MIN_CLASS_SHARE * len(graph), 3)
    entities = np.concatenate([heads, tails, heads[classes]])
    roles = np.concatenate([2 * relations, 2 * relations + 1, 2 * len(graph.relations) + objects[classes]])
    if not len(roles):
        return np.zeros((len(graph), 1), np.float32)
    counts = sparse.csr_array(
        (np.ones(len(roles), np.float32), (entities, roles)), (len(graph), roles.max() + 1)
    )
    counts.data = np.log1p(counts.data)
    profiles = sparse.csr_array(normalize(counts))
    common = np.argsort(-profiles.sum(axis=0), kind="stable")[:_MAX_ROLES]
    cooccurrence = normalize((profiles.T @ profiles[:, common]).toarray(), norm="l1")
    return np.sqrt(np.asarray(normalize(profiles @ cooccurrence, norm="l1"), np.float32))
