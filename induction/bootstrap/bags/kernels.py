"""The compiled loops: proposing partners for each query entity, and measuring how well it explains them.

Numba's cache would keep the old value of a parameter, so parameters are passed as arguments. Indices are cast
to unsigned in the inner loops, which spares Numba's check for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .packing import Bags

# What `measure` finds of a bag of the index entity.
EXPLAINED = 0  # The weight that the query entity explains.
EXPLAINABLE = 1  # The weight that a perfect partner could explain.
TOTAL = 2  # The weight of all its entries.
RARE = 3  # As EXPLAINED, with each entry's rarity in place of its weight.
UNTYPED = 4  # As EXPLAINED, if all relation types agreed.
STRONGEST = 5  # The most that one item explains.
MEASURES = 6

_COST_CLASSES = 32  # An item's class is the binary logarithm of its postings over its strength.


class Dictionary(NamedTuple):
    """How the items of the query graph translate into those of the index graph."""

    starts: Ints
    """(query items + 1,) where each item's translations start."""
    item: Ints
    strength: Floats
    cavity: Floats
    """(translations,) the strength without what the query entity's own pair has added to it."""
    agreement: Floats
    """(query relation types, index relation types) how well two relations correspond."""
    index_explainable: Floats
    """(index bags,) the weight that a perfect partner could explain."""
    query_explainable: Floats
    partner: Ints
    """(query entities,) the likeliest partner so far, or -1."""
    partner_weight: Floats
    """(query entities,) how far that pair is left out: 1 if it is probable, or else its probability."""


class Translations(NamedTuple):
    """Scratch space: the translations of one query entity's items, as a linked list for each index item."""

    head: Ints
    """(index items,) the item's last translation, or -1."""
    in_partner_of: Ints
    """(index items,) the last query entity whose partner has the item."""
    item: Ints
    previous: Ints
    relation_type: Ints
    bag: Ints
    strength: Floats


def new_translations(query: Bags, index: Bags, dictionary: Dictionary) -> Translations:
    running = np.concatenate([[0], np.cumsum(np.diff(dictionary.starts)[query.item])])
    capacity = int(np.diff(running[query.entries_of[query.bags_of]]).max(initial=0))
    head, in_partner_of = np.full((2, len(index.postings_of)), -1, np.int32)
    item, previous, relation_type, bag = np.empty((4, capacity), np.int32)
    return Translations(
        head, in_partner_of, item, previous, relation_type, bag, np.empty(capacity, np.float32)
    )


@njit(cache=True, nogil=True)
def _translate(entity: int, query: Bags, index: Bags, dictionary: Dictionary, scratch: Translations) -> int:
    """Fill `scratch` with the translations of an entity's items, and return how many there are."""
    head, in_partner_of, items, previous, types, bags, strengths = scratch
    partner = dictionary.partner[entity]
    partner_weight = dictionary.partner_weight[entity]
    if partner >= 0:
        for entry in range(
            index.entries_of[index.bags_of[partner]], index.entries_of[index.bags_of[partner + 1]]
        ):
            in_partner_of[index.item[entry]] = entity
    size = 0
    for bag in range(query.bags_of[entity], query.bags_of[entity + 1]):
        for entry in range(query.entries_of[bag], query.entries_of[bag + 1]):
            relation_type = query.relation_type[entry]
            for k in range(dictionary.starts[query.item[entry]], dictionary.starts[query.item[entry] + 1]):
                item = dictionary.item[k]
                strength = dictionary.strength[k]
                if in_partner_of[item] == entity:  # The entity's own pair has helped to learn this one.
                    strength += partner_weight * (dictionary.cavity[k] - strength)
                if head[item] >= 0 and types[head[item]] == relation_type:
                    strengths[head[item]] = max(strength, strengths[head[item]])
                elif strength > 0:
                    items[size] = item
                    types[size] = relation_type
                    bags[size] = bag
                    strengths[size] = strength
                    previous[size] = head[item]
                    head[item] = size
                    size += 1
    return size


@njit(cache=True, nogil=True, fastmath=True)
def propose(
    query: Bags,
    index: Bags,
    dictionary: Dictionary,
    scratch: Translations,
    factor: Floats,
    queries: NDArray[np.intp],
    budget: int,
    max_postings: int,
    best: Ints,
) -> None:
    """Fill the rows `queries` of `best` (query entities, proposals) with index entities, best first.

    The score is like a cosine, times the index entity's `factor` unless it is the query's partner. A query
    visits its rarest items until it has spent `budget` postings, and at most `max_postings` of any one item.
    """
    head, _, items, _, types, bags, strengths = scratch
    postings_of = index.postings_of
    postings = len(index.posting_bag)
    posting_entity = np.empty(postings, np.int32)
    posting_type = np.empty(postings, np.int32)
    posting_weight = np.empty(postings, np.float32)
    for p in range(postings):
        bag = index.posting_bag[p]
        entry = index.posting_entry[p]
        posting_entity[p] = index.owner[bag]
        posting_type[p] = index.relation_type[entry]
        posting_weight[p] = index.weight[entry] / np.sqrt(dictionary.index_explainable[bag] + 1)
    scores = np.zeros(len(factor), np.float32)
    touched = np.empty(len(factor) + 1, np.int32)
    class_postings = np.empty(_COST_CLASSES, np.int64)
    top = np.empty(best.shape[1], np.float32)
    last = best.shape[1] - 1
    agreement = dictionary.agreement
    for row in queries:
        size = _translate(row, query, index, dictionary, scratch)
        class_postings[:] = 0
        for m in range(size):
            head[items[m]] = -1
            count = postings_of[items[m] + 1] - postings_of[items[m]]
            class_postings[int(np.log2(count / strengths[m] + 1)) & (_COST_CLASSES - 1)] += count
        classes = spent = 0
        while classes < _COST_CLASSES and (spent == 0 or spent + class_postings[classes] <= budget):
            spent += class_postings[classes]
            classes += 1

        found = 0
        for m in range(size):
            start = postings_of[items[m]]
            stop = postings_of[items[m] + 1]
            if (stop - start) / strengths[m] + 1 < 2.0**classes:
                scale = np.float32(strengths[m] / np.sqrt(dictionary.query_explainable[bags[m]] + 1))
                own_type = np.uint32(types[m])
                for p in range(np.uint32(start), np.uint32(min(stop, start + max_postings))):
                    other = np.uint32(posting_entity[p])
                    touched[np.uint32(found)] = other
                    found += scores[other] == 0
                    scores[other] += (
                        scale * posting_weight[p] * agreement[own_type, np.uint32(posting_type[p])]
                    )

        top[:] = 0
        for k in range(found):
            other = touched[k]
            score = scores[other]
            if other != dictionary.partner[row]:
                score *= factor[other]
            scores[other] = 0
            if score > top[last]:
                place = last
                while place and top[place - 1] < score:
                    top[place] = top[place - 1]
                    best[row, place] = best[row, place - 1]
                    place -= 1
                top[place] = score
                best[row, place] = other


@njit(cache=True, nogil=True, fastmath=True)
def measure(
    query: Bags,
    index: Bags,
    dictionary: Dictionary,
    scratch: Translations,
    queries: Ints,
    others: Ints,
    rows: NDArray[np.intp],
    out: Floats,
) -> None:
    """Fill `rows` of `out` (pairs, views, MEASURES) from the best explained bag of each view.

    Pair k is the query entity `queries[k]` and the index entity `others[k]`. `queries` is sorted.
    """
    head, _, items, previous, types, _, strengths = scratch
    bags_of, _, views, entries_of, item, relation_type, share, weight, rarity = index[:9]
    agreement = dictionary.agreement
    size = 0
    for pair in range(len(queries)):
        if pair == 0 or queries[pair] != queries[pair - 1]:
            for m in range(size):
                head[items[m]] = -1
            size = _translate(queries[pair], query, index, dictionary, scratch)
        # A decoy must look as it would if the query entity's partner were not there to be its neighbour.
        # Neighbours are the first view, so their items are entity numbers.
        partner = dictionary.partner[queries[pair]]
        partner_weight = dictionary.partner_weight[queries[pair]]
        for bag in range(bags_of[others[pair]], bags_of[others[pair] + 1]):
            explained = total = rare = untyped = strongest = hidden = np.float32(0)
            for entry in range(np.uint32(entries_of[bag]), np.uint32(entries_of[bag + 1])):
                total += weight[entry]
                if item[entry] == partner:
                    hidden += weight[entry] * partner_weight
                m = head[np.uint32(item[entry])]
                if m >= 0:
                    support = untyped_support = np.float32(0)
                    while m >= 0:
                        support = max(support, strengths[m] * agreement[types[m], relation_type[entry]])
                        untyped_support = max(untyped_support, strengths[m])
                        m = previous[m]
                    explained += support * weight[entry]
                    rare += support * rarity[entry]
                    untyped += untyped_support * weight[entry]
                    strongest = max(strongest, support * weight[entry] / share[entry])
            total -= hidden
            row = rows[pair]
            view = views[bag]
            if explained * (out[row, view, TOTAL] + 1) >= out[row, view, EXPLAINED] * (total + 1):
                out[row, view, EXPLAINED] = explained
                out[row, view, EXPLAINABLE] = max(dictionary.index_explainable[bag] - hidden, 0)
                out[row, view, TOTAL] = total
                out[row, view, RARE] = rare
                out[row, view, UNTYPED] = untyped
                out[row, view, STRONGEST] = strongest
