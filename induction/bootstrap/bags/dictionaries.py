"""Learning from the pairs found so far how the items of the query graph translate into those of the index.

Each translation has a strength and a cavity strength, which leaves one pair out. They are held as the real
and the imaginary part of one sparse matrix, so that they keep the same entries.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Floats, Ints, Keys, pair_keys
from ..marginals import Marginals
from ..parameters import PARAMETERS
from .directions import Direction, ViewPair
from .kernels import Dictionary
from .packing import Bags
from .views import RELATION_TYPES, View


def learn_dictionary(direction: Direction, marginals: Marginals) -> Dictionary:
    """Learn from `marginals`, which have the query graph as their source."""
    partner, probability = marginals.partners()
    probable = probability > PARAMETERS.probable
    paired = np.flatnonzero(probable)
    blocks = []
    for view in direction.views:
        if view.rules.holds_entities:
            blocks.append(marginals.matrix(marginals.probability + 1j * marginals.cavity))
        elif view.rules.learned:
            query_items = direction.query_incidence[view.rules.name][paired]
            index_items = direction.index_incidence[view.rules.name][partner[paired]]
            blocks.append(_associate(query_items, index_items, view.given))
        else:
            blocks.append(view.given * np.complex64(1 + 1j))
    table = sparse.csr_array(sparse.block_diag(blocks, format="csr"))
    cavity = np.imag(table.data).astype(np.float32)
    rows = np.repeat(np.arange(len(table.indptr) - 1), np.diff(table.indptr))
    return Dictionary(
        starts=table.indptr.astype(np.int32),
        item=table.indices.astype(np.int32),
        strength=np.real(table.data).astype(np.float32),
        cavity=cavity,
        agreement=_relation_agreement(direction, np.where(probable, partner, -1)),
        index_explainable=_explainable(direction.index, table.indices, cavity),
        query_explainable=_explainable(direction.query, rows, cavity),
        partner=partner,
        partner_weight=np.where(probable, 1, probability).astype(np.float32),
    )


def _associate(query: sparse.csr_array, index: sparse.csr_array, given: sparse.csr_array) -> sparse.csr_array:
    """Rate items by how often they come together. Row i of `query` and of `index` holds one pair's items."""
    together = (query.T.tocsr() @ index).tocoo()
    repeated = together.data > 1
    rows, columns, counts = (part[repeated] for part in (together.row, together.col, together.data))
    query_counts = query.sum(axis=0)[rows]
    index_counts = index.sum(axis=0)[columns]
    pairs_and_one = len(query.indptr)

    def rate(left_out: int) -> NDArray:
        product = (query_counts - left_out) * (index_counts - left_out)
        beyond_chance = counts - left_out - product / pairs_and_one
        association = np.maximum(beyond_chance - PARAMETERS.association_discount, 0) / np.sqrt(product)
        return np.sqrt(association) * (association > PARAMETERS.min_association)

    strength = rate(left_out=0)
    kept = strength > 0

    def table(values: NDArray) -> sparse.csr_array:
        learned = sparse.csr_array((values[kept], (rows[kept], columns[kept])), together.shape)
        return sparse.csr_array(learned.maximum(given))

    return table(strength) + 1j * table(rate(left_out=1))


def _explainable(bags: Bags, items: NDArray, strengths: Floats) -> Floats:
    """Return (bags,) the weight that the strongest translation of each item would explain."""
    best = np.zeros(len(bags.postings_of), np.float32)
    np.maximum.at(best, items, strengths)
    running = np.concatenate([[0], np.cumsum(best[bags.item] * bags.weight, dtype=np.float64)])
    return np.diff(running[bags.entries_of]).astype(np.float32)


def _relation_agreement(direction: Direction, partner: Ints) -> Floats:
    """Rate each two relation types by how often they lead from paired entities to corresponding items.

    `partner` is each query entity's probable partner, or -1.
    """
    together = sparse.csr_array((RELATION_TYPES, RELATION_TYPES), dtype=np.float32)
    query_counts = np.zeros(RELATION_TYPES, np.float32)
    index_counts = np.zeros(RELATION_TYPES, np.float32)
    for view in direction.views:
        if view.rules.typed:
            query_facts = pair_keys(partner[view.query.bag], _counterparts(view, partner)[view.query.item])
            index_facts = pair_keys(view.index.bag, view.index.item)
            shared = np.intersect1d(query_facts, index_facts)
            query_types = _types_of(shared, query_facts, view.query)
            index_types = _types_of(shared, index_facts, view.index)
            together = together + query_types.T @ index_types
            query_counts += query_types.sum(axis=0)
            index_counts += index_types.sum(axis=0)
    rarer = np.minimum.outer(query_counts, index_counts)
    overlap = (together.toarray() + PARAMETERS.relation_smoothing) / (rarer + 1)
    floor = PARAMETERS.min_relation_agreement
    agreement = floor + (1 - floor) * np.sqrt(overlap)
    agreement[0, 0] = 1  # Items without a relation.
    return agreement.astype(np.float32)


def _counterparts(view: ViewPair, partner: Ints) -> Ints:
    """Return (query items,) the index item that is the same thing, or -1."""
    if view.rules.holds_entities:
        return partner
    given = view.given.tocoo()
    counterparts = np.full(view.query.size, -1)
    counterparts[given.row] = given.col
    return counterparts


def _types_of(shared: Keys, facts: Keys, view: View) -> sparse.csr_array:
    """Return (shared facts, relation types), with 1 where an entry states the fact with that type."""
    place = np.searchsorted(shared, facts)
    found = np.append(shared, np.iinfo(np.int64).min)[place] == facts
    ones = np.ones(found.sum(), np.float32)
    return sparse.csr_array((ones, (place[found], view.relation_type[found])), (len(shared), RELATION_TYPES))
