"""Learning from the pairs found so far how the items of one graph translate into those of the other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...core.evidence import Translation
from .bags import Bags, Floats, Ints, View
from .beliefs import Beliefs
from .kernels import Dictionary
from .views import ROLES, Profile

_LEAST_STRENGTH = 0.1
_ANY_RELATIONS = 0.15  # What a shared neighbour is worth when the relations to it never correspond.
_LEARNED = ("relations", "words", "letters")


@dataclass(frozen=True)
class Direction:
    """What stays fixed about translating from one graph, which asks, into the other."""

    mine: Bags
    theirs: Bags
    views: dict[str, tuple[View, View]]
    given: dict[str, sparse.csr_array]
    """The translations that need no learning: identical items, and the corpus's word pairs."""
    held: dict[str, tuple[sparse.csr_array, sparse.csr_array]]
    """Which entities hold which items, in this graph and in the other."""


def direction(mine: Profile, theirs: Profile, lexicon: Sequence[tuple[str, str, float]]) -> Direction:
    given = {}
    for name, labels in mine.labels.items():
        own, other = (
            {label: item for item, label in enumerate(side)} for side in (labels, theirs.labels[name])
        )
        entries = (
            {(own[a], other[b]): p for a, b, p in lexicon if a in own and b in other}
            if name == "words"
            else {}
        )
        entries |= {(item, other[label]): 1.0 for label, item in own.items() if label in other}
        places = np.array(list(entries), int).reshape(-1, 2).T
        given[name] = sparse.csr_array(
            (np.array(list(entries.values()), np.float32), places), (len(own), len(other))
        )
    views = {name: (view, theirs.views[name]) for name, view in mine.views.items()}
    held = {
        n: (a.incidence(mine.size), b.incidence(theirs.size))
        for n, (a, b) in views.items()
        if n in ("neighbours", *_LEARNED)
    }
    return Direction(mine.bags, theirs.bags, views, given, held)


def word_strengths(table: Sequence[Translation]) -> list[tuple[str, str, float]]:
    """Rate the corpus's word pairs, with less trust in those seen only once or twice."""
    rated = (
        (t.source, t.target, (max(t.forward, t.backward) * t.count / (t.count + 1)) ** 0.5) for t in table
    )
    return [row for row in rated if row[2] >= _LEAST_STRENGTH**0.5]


def learn_dictionary(way: Direction, beliefs: Beliefs) -> Dictionary:
    """`beliefs` has the asking graph as its source."""
    partner, belief = beliefs.partners()
    sure = np.flatnonzero(belief > 0.5)
    blocks = []  # Complex, to carry each translation's unaided strength beside its strength.
    for name in way.views:
        if name == "neighbours":
            block = beliefs.matrix(beliefs.probability + 1j * beliefs.unaided)
        elif name in _LEARNED:
            mine, theirs = way.held[name]
            block = _associate(mine[sure], theirs[partner[sure]], way.given.get(name))
        else:
            block = way.given[name] * np.complex64(1 + 1j)
        blocks.append(block)
    table = sparse.csr_array(sparse.block_diag(blocks, format="csr"))
    strength, unaided = np.real(table.data).astype(np.float32), np.imag(table.data).astype(np.float32)
    rows = np.repeat(np.arange(len(table.indptr) - 1), np.diff(table.indptr))
    return Dictionary(
        table.indptr.astype(np.int32),
        table.indices.astype(np.int32),
        strength,
        unaided,
        _role_agreement(way, partner, sure),
        _explainable(way.theirs, table.indices, unaided),
        _explainable(way.mine, rows, unaided),
        partner,
        np.where(belief > 0.5, 1, belief).astype(np.float32),
    )


def _associate(
    mine: sparse.csr_array, theirs: sparse.csr_array, given: sparse.csr_array | None
) -> sparse.csr_array:
    """Rate items by how often they come together; row i of each side is one pair's items.

    The imaginary part is the rating with one pair left out.
    """
    together = (mine.T.tocsr() @ theirs).tocoo()
    keep = together.data > 1
    rows, columns, counts = together.row[keep], together.col[keep], together.data[keep]
    own, other, pairs = mine.sum(axis=0)[rows], theirs.sum(axis=0)[columns], len(mine.indptr)

    def rate(left_out: int) -> NDArray:
        beyond_chance = counts - left_out - (own - left_out) * (other - left_out) / pairs
        both = np.maximum(beyond_chance - 0.5, 0) / np.sqrt((own - left_out) * (other - left_out))
        return np.sqrt(both) * (both > _LEAST_STRENGTH)

    strength = rate(0)
    keep = strength > 0
    shape = together.shape
    parts = [sparse.csr_array((r[keep], (rows[keep], columns[keep])), shape) for r in (strength, rate(1))]
    if given is not None:
        parts = [part.maximum(given) for part in parts]
    return parts[0] + 1j * parts[1]


def _explainable(bags: Bags, items: NDArray, strengths: Floats) -> Floats:
    best = np.zeros(len(bags.holders_of), np.float32)
    np.maximum.at(best, items, strengths)
    running = np.concatenate([[0], np.cumsum(best[bags.item] * bags.weight, dtype=np.float64)])
    return np.diff(running[bags.entries_of]).astype(np.float32)


def _role_agreement(way: Direction, partner: Ints, sure: NDArray) -> Floats:
    """Rate two relations by how often they join the same pairs. Unseen ones get the benefit of the doubt."""
    paired = np.full(len(partner), -1)
    paired[sure] = partner[sure]
    counts = sparse.csr_array((ROLES, ROLES), dtype=np.float32)
    own, other = np.zeros(ROLES, np.float32), np.zeros(ROLES, np.float32)
    for name in way.views.keys() & {"neighbours", "values"}:
        mine, theirs = way.views[name]
        if name == "neighbours":
            translated = paired
        else:
            translated, same = np.full(mine.size, -1), way.given[name].tocoo()
            translated[same.row] = same.col
        keys = paired[mine.bag] << 32 | translated[mine.item], theirs.bag.astype(np.int64) << 32 | theirs.item
        shared = np.intersect1d(*keys)
        sides = []
        for key, view in zip(keys, (mine, theirs), strict=True):
            place = np.searchsorted(shared, key)
            found = np.append(shared, -1 << 63)[place] == key
            ones = np.ones(found.sum(), np.float32)
            sides.append(sparse.csr_array((ones, (place[found], view.role[found])), (len(shared), ROLES)))
        counts, own, other = (
            counts + sides[0].T @ sides[1],
            own + sides[0].sum(axis=0),
            other + sides[1].sum(axis=0),
        )
    agreement = (counts.toarray() + 0.5) / (np.minimum.outer(own, other) + 1)
    agreement = _ANY_RELATIONS + (1 - _ANY_RELATIONS) * np.sqrt(agreement)
    agreement[0, 0] = 1
    return agreement.astype(np.float32)
