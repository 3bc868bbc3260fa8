"""The compiled loops: proposing partners for each entity, and measuring how well it explains them."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .bags import Bags, Floats, Ints

# Of a bag: the weight that is explained, that could be, and in all; the same by rarity; the same whatever
# the relations; and the most that one item explains.
MEASURES = 6
EXPLAINED, EXPLAINABLE, TOTAL, RARE, BARE, STRONGEST = range(MEASURES)

BUDGET = 2500  # Holders that one entity's search may visit. Its rarest items go first.


class Dictionary(NamedTuple):
    """How the items of the asking graph translate into those of the other."""

    starts: Ints
    item: Ints
    strength: Floats
    unaided: Floats
    """The strength without what the asking entity's own pair added, so that no pair vouches for itself."""
    roles: Floats
    """(asking roles, other roles) how well two relations correspond."""
    explainable: Floats
    """(other bags,) the weight that a perfect partner could explain."""
    own_explainable: Floats
    partner: Ints
    belief: Floats
    """(asking entities,) the likeliest partner so far, or -1, and its probability."""


class _Marks(NamedTuple):
    """The translations of one entity's items, as a linked list for each item of the other graph."""

    head: Ints
    partners: Ints
    item: Ints
    previous: Ints
    role: Ints
    bag: Ints
    strength: Floats


def new_marks(mine: Bags, theirs: Bags, dictionary: Dictionary) -> _Marks:
    translations = np.concatenate([[0], np.cumsum(np.diff(dictionary.starts)[mine.item])])
    most = int(np.diff(translations[mine.entries_of[mine.bags_of]]).max(initial=0))
    head, partners = np.full((2, len(theirs.holders_of)), -1, np.int32)
    item, previous, role, bag = np.empty((4, most), np.int32)
    return _Marks(head, partners, item, previous, role, bag, np.empty(most, np.float32))


@njit(cache=True, nogil=True)
def _mark(entity: int, mine: Bags, theirs: Bags, dictionary: Dictionary, marks: _Marks) -> int:
    head, partners, items, previous, roles, bags, strengths = marks
    partner, belief = dictionary.partner[entity], dictionary.belief[entity]
    if partner >= 0:
        for entry in range(
            theirs.entries_of[theirs.bags_of[partner]], theirs.entries_of[theirs.bags_of[partner + 1]]
        ):
            partners[theirs.item[entry]] = entity
    size = 0
    for bag in range(mine.bags_of[entity], mine.bags_of[entity + 1]):
        for entry in range(mine.entries_of[bag], mine.entries_of[bag + 1]):
            role = mine.role[entry]
            for k in range(dictionary.starts[mine.item[entry]], dictionary.starts[mine.item[entry] + 1]):
                item, strength = dictionary.item[k], dictionary.strength[k]
                if partners[item] == entity:
                    strength += belief * (dictionary.unaided[k] - strength)
                if head[item] >= 0 and roles[head[item]] == role:
                    strengths[head[item]] = max(strength, strengths[head[item]])
                elif strength > 0:
                    items[size], roles[size], bags[size], strengths[size] = item, role, bag, strength
                    previous[size], head[item] = head[item], size
                    size += 1
    return size


@njit(cache=True, nogil=True, fastmath=True)
def propose(
    mine: Bags,
    theirs: Bags,
    dictionary: Dictionary,
    marks: _Marks,
    appeal: Floats,
    asking: NDArray[np.intp],
    budget: int,
    best: Ints,
) -> None:
    """Fill the `asking` rows of `best` (entities, count) by the highest cosine times `appeal`."""
    head, _, items, _, roles, bags, strengths = marks
    holders_of, holder_entry, holder_bag = theirs.holders_of, theirs.holder_entry, theirs.holder_bag
    holder, holder_role = np.empty(len(holder_bag), np.int32), np.empty(len(holder_bag), np.int32)
    holder_weight = np.empty(len(holder_bag), np.float32)
    for h in range(len(holder_bag)):
        holder[h], holder_role[h] = theirs.owner[holder_bag[h]], theirs.role[holder_entry[h]]
        holder_weight[h] = theirs.weight[holder_entry[h]] / np.sqrt(dictionary.explainable[holder_bag[h]] + 1)
    scores, touched = np.zeros(len(appeal), np.float32), np.empty(len(appeal) + 1, np.int32)
    by_size, top, last = np.empty(32, np.int64), np.empty(best.shape[1], np.float32), best.shape[1] - 1
    agreement = dictionary.roles
    for row in asking:
        size = _mark(row, mine, theirs, dictionary, marks)
        by_size[:] = 0
        for m in range(size):
            head[items[m]] = -1
            holders = holders_of[items[m] + 1] - holders_of[items[m]]
            by_size[int(np.log2(holders / strengths[m] + 1)) & 31] += holders
        limit, spent = 0, 0
        while limit < 32 and (spent == 0 or spent + by_size[limit] <= budget):
            spent += by_size[limit]
            limit += 1

        found = 0
        for m in range(size):
            start, stop = holders_of[items[m]], holders_of[items[m] + 1]
            if (stop - start) / strengths[m] + 1 < 2.0**limit:
                scale, role = (
                    np.float32(strengths[m] / np.sqrt(dictionary.own_explainable[bags[m]] + 1)),
                    np.uint32(roles[m]),
                )
                for h in range(np.uint32(start), np.uint32(min(stop, start + 4 * budget))):
                    other = np.uint32(holder[h])
                    touched[np.uint32(found)] = other
                    found += scores[other] == 0
                    scores[other] += scale * holder_weight[h] * agreement[role, np.uint32(holder_role[h])]

        top[:] = 0
        for k in range(found):
            other = touched[k]
            score = scores[other]
            if other != dictionary.partner[row]:
                score *= appeal[other]
            scores[other] = 0
            if score > top[last]:
                place = last
                while place and top[place - 1] < score:
                    top[place], best[row, place] = top[place - 1], best[row, place - 1]
                    place -= 1
                top[place], best[row, place] = score, other


@njit(cache=True, nogil=True, fastmath=True)
def measure(
    mine: Bags,
    theirs: Bags,
    dictionary: Dictionary,
    marks: _Marks,
    asking: Ints,
    others: Ints,
    rows: NDArray[np.intp],
    out: Floats,
) -> None:
    """Fill `rows` of `out` (pairs, views, MEASURES) from each view's best bag. `asking` is sorted."""
    head, _, items, previous, roles, _, strengths = marks
    bags_of, views, entries_of, item, role, weight, rarity, share = theirs[:8]
    agreement, size = dictionary.roles, 0
    for pair in range(len(asking)):
        if pair == 0 or asking[pair] != asking[pair - 1]:
            for m in range(size):
                head[items[m]] = -1
            size = _mark(asking[pair], mine, theirs, dictionary, marks)
        # A decoy must look as it would if the asking entity's partner were not there to be its neighbour.
        # Neighbours are the first view, so their items are entity numbers.
        partner, belief = dictionary.partner[asking[pair]], dictionary.belief[asking[pair]]
        for bag in range(bags_of[others[pair]], bags_of[others[pair] + 1]):
            explained = total = rare = bare = strongest = hidden = np.float32(0)
            for entry in range(np.uint32(entries_of[bag]), np.uint32(entries_of[bag + 1])):
                total += weight[entry]
                if item[entry] == partner:
                    hidden += weight[entry] * belief
                m = head[np.uint32(item[entry])]
                if m >= 0:
                    support = plain = np.float32(0)
                    while m >= 0:
                        support = max(support, strengths[m] * agreement[roles[m], role[entry]])
                        plain, m = max(plain, strengths[m]), previous[m]
                    explained += support * weight[entry]
                    rare += support * rarity[entry]
                    bare += plain * weight[entry]
                    strongest = max(strongest, support * weight[entry] / share[entry])
            total -= hidden
            row, view = rows[pair], views[bag]
            if explained * (out[row, view, TOTAL] + 1) >= out[row, view, EXPLAINED] * (total + 1):
                out[row, view, EXPLAINED] = explained
                out[row, view, EXPLAINABLE] = max(dictionary.explainable[bag] - hidden, 0)
                out[row, view, TOTAL], out[row, view, RARE], out[row, view, BARE] = total, rare, bare
                out[row, view, STRONGEST] = strongest
