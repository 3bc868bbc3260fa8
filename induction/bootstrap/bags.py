"""Every entity as bags of items: its neighbours, its values, the words and n-grams of its names.

One mechanism then weighs all the evidence. A dictionary translates the items of one graph into those
of the other, and a pair is the better the more of each entity's bags the other one explains.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]


@dataclass(frozen=True)
class View:
    """One kind of item in one graph. An entity with several names has a bag for each."""

    size: int
    """How many different items there are."""
    owner: Ints
    """(bags,) the entity of each bag."""
    bag: Ints
    item: Ints
    role: Ints
    """(entries,) each entry's bag and item, and the relation that leads to it; 0 if there is none."""

    def incidence(self, entities: int) -> sparse.csr_array:
        """Return (entities, items), with 1 where any of an entity's bags holds the item."""
        held = sparse.csr_array(
            (np.ones(len(self.item), np.float32), (self.owner[self.bag], self.item)), (entities, self.size)
        )
        return sparse.csr_array(held > 0, dtype=np.float32)


class Bags(NamedTuple):
    """All views of one graph, under one numbering of items, laid out for the compiled loops."""

    bags_of: Ints
    """(entities + 1,) where each entity's bags start."""
    view: Ints
    entries_of: Ints
    """(bags + 1,) where each bag's entries start."""
    item: Ints
    role: Ints
    weight: Floats
    """(entries,) the information in an entry: the log of how few entities have it."""
    rarity: Floats
    """(entries,) one over the number of entities that have it."""
    share: Floats
    """(entries,) one over the number of relations from the bag's entity to the item."""
    holders_of: Ints
    """(items + 1,) where each item starts in `holder_entry`."""
    holder_entry: Ints
    holder_bag: Ints
    owner: Ints


def pack(views: Sequence[View], entities: int) -> Bags:
    first_item = np.cumsum([0, *(view.size for view in views)])
    first_bag = np.cumsum([0, *(len(view.owner) for view in views)])
    owner = np.concatenate([view.owner for view in views])
    order = np.argsort(owner, kind="stable")
    bag = np.argsort(order)[
        np.concatenate([view.bag + first for view, first in zip(views, first_bag, strict=False)])
    ]
    item = np.concatenate([view.item + first for view, first in zip(views, first_item, strict=False)])
    role = np.concatenate([view.role for view in views])
    entries = np.argsort(bag, kind="stable")
    bag, item, role, owner = bag[entries], item[entries], role[entries], owner[order]

    holders = _group_sizes(item, role)
    # Two relations to one neighbour are little more evidence than one.
    share = 1 / _group_sizes(bag, item)
    by_item = np.argsort(item, kind="stable")
    view = np.repeat(np.arange(len(views)), np.diff(first_bag))[order]
    return Bags(
        bags_of=_starts(owner, entities),
        view=view.astype(np.int32),
        entries_of=_starts(bag, len(owner)),
        item=item.astype(np.int32),
        role=role.astype(np.int32),
        weight=(share * np.log1p(entities / holders) / np.log1p(entities)).astype(np.float32),
        rarity=(share / holders).astype(np.float32),
        share=share.astype(np.float32),
        holders_of=_starts(item, first_item[-1]),
        holder_entry=by_item.astype(np.int32),
        holder_bag=bag[by_item].astype(np.int32),
        owner=owner.astype(np.int32),
    )


def _starts(groups: NDArray, count: int) -> NDArray:
    return np.concatenate([[0], np.cumsum(np.bincount(groups, minlength=count))]).astype(np.int32)


def _group_sizes(first: NDArray, second: NDArray) -> NDArray:
    _, group, sizes = np.unique(
        first.astype(np.int64) << 32 | second, return_inverse=True, return_counts=True
    )
    return sizes[group]
