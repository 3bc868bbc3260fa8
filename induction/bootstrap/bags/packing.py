"""All views of one graph under one numbering of items, with an inverted index, for the compiled loops."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from .views import View


class Bags(NamedTuple):
    """Bags are sorted by entity, entries by bag, and postings by item."""

    bags_of: Ints
    """(entities + 1,) where each entity's bags start."""
    owner: Ints
    view: Ints
    """(bags,) each one's entity and view."""
    entries_of: Ints
    """(bags + 1,) where each bag's entries start."""
    item: Ints
    relation_type: Ints
    share: Floats
    """(entries,) one over the number of relations from the bag's entity to the item."""
    weight: Floats
    """(entries,) the share, times the inverse document frequency of the item with this relation type."""
    rarity: Floats
    """(entries,) the share, over the number of bags that have the item with this relation type."""
    postings_of: Ints
    """(items + 1,) where each item's postings start."""
    posting_entry: Ints
    posting_bag: Ints


def pack(views: Sequence[View], entities: int) -> Bags:
    first_item = np.cumsum([0, *(view.size for view in views)])
    first_bag = np.cumsum([0, *(len(view.owner) for view in views)])
    owner = np.concatenate([view.owner for view in views])
    bag = np.concatenate([view.bag + first for view, first in zip(views, first_bag, strict=False)])
    item = np.concatenate([view.item + first for view, first in zip(views, first_item, strict=False)])
    relation_type = np.concatenate([view.relation_type for view in views])

    by_owner = np.argsort(owner, kind="stable")
    owner = owner[by_owner]
    view = np.repeat(np.arange(len(views)), np.diff(first_bag))[by_owner]
    bag = np.argsort(by_owner)[bag]
    by_bag = np.argsort(bag, kind="stable")
    bag, item, relation_type = (column[by_bag] for column in (bag, item, relation_type))

    frequency = _group_sizes(item, relation_type)
    # Two relations to one neighbour are little more evidence than one.
    share = 1 / _group_sizes(bag, item)
    by_item = np.argsort(item, kind="stable")
    return Bags(
        bags_of=_starts(owner, entities),
        owner=owner.astype(np.int32),
        view=view.astype(np.int32),
        entries_of=_starts(bag, len(owner)),
        item=item.astype(np.int32),
        relation_type=relation_type.astype(np.int32),
        share=share.astype(np.float32),
        weight=(share * np.log1p(entities / frequency) / np.log1p(entities)).astype(np.float32),
        rarity=(share / frequency).astype(np.float32),
        postings_of=_starts(item, first_item[-1]),
        posting_entry=by_item.astype(np.int32),
        posting_bag=bag[by_item].astype(np.int32),
    )


def _starts(groups: NDArray, count: int) -> NDArray:
    return np.concatenate([[0], np.cumsum(np.bincount(groups, minlength=count))]).astype(np.int32)


def _group_sizes(first: NDArray, second: NDArray) -> NDArray:
    """Return for each row how many rows have the same two values."""
    _, group, sizes = np.unique(
        first.astype(np.int64) << 32 | second, return_inverse=True, return_counts=True
    )
    return sizes[group]
