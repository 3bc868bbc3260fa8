"""Building the views of both graphs."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ...core.graphs import SAME_AS, Entity, Graph, unique_rows
from ...core.parallel import Map
from ...corpus.tokens import Tokeniser
from . import spelling
from .bags import Bags, Ints, View, pack
from .values import value_items

ROLES = 1536
"""Role 0 is no relation. The commonest relations and predicates have their own; the rarest share."""
_RELATIONS, _PREDICATES = 640, 254
_MOST_NAMES = 8


@dataclass(frozen=True)
class Spellings:
    """The views of the names, which take longest to make and seldom change."""

    views: dict[str, View]
    labels: dict[str, Sequence[str]]


Spelt = tuple[Spellings, Ints]
"""Earlier spellings, and each entity's number among them or -1."""


@dataclass(frozen=True)
class Profile:
    """One graph, as induction sees it."""

    size: int
    views: dict[str, View]
    labels: dict[str, Sequence[str]]
    """What each item stands for, in the views whose items are text."""
    bags: Bags
    spellings: Spellings


def profile_graphs(
    graphs: Sequence[Graph], use_names: bool, map: Map, spelt: Sequence[Spelt | None] = (None, None)
) -> tuple[Profile, Profile]:
    """Leave out any kind of evidence that one of the graphs lacks."""
    use_names &= all(any(entity.names for entity in graph.entities) for graph in graphs)
    use_values = all(any(p != SAME_AS for e in graph.entities for p, _ in e.literals) for graph in graphs)
    source, target = map(partial(_profile, use_names, use_values), zip(graphs, spelt, strict=True))
    return source, target


def _profile(use_names: bool, use_values: bool, work: tuple[Graph, Spelt | None]) -> Profile:
    graph, spelt = work
    neighbours = _neighbours(graph)
    held = np.unique(neighbours.bag.astype(np.int64) * ROLES + neighbours.role)
    views = {
        "neighbours": neighbours,
        "relations": View(ROLES, neighbours.owner, held // ROLES, held % ROLES, held * 0),
    }
    labels = {}
    if use_values:
        views["values"], labels["values"] = _values(graph)
    spellings = _spell(graph, spelt) if use_names else Spellings({}, {})
    views |= spellings.views
    return Profile(
        len(graph), views, labels | spellings.labels, pack(list(views.values()), len(graph)), spellings
    )


def _spell(graph: Graph, spelt: Spelt | None) -> Spellings:
    tokeniser = Tokeniser(graph.language)
    ways: dict[str, Callable[[str], Iterable[list[str]]]] = {
        "words": lambda name: [spelling.words(name, tokeniser)],
        "letters": lambda name: [spelling.letter_grams(name)],
        "sound": lambda name: [
            spelling.sound_grams(form) for form in dict.fromkeys((name, tokeniser.reading(name)))
        ],
        "numbers": lambda name: [spelling.numbers(name)],
    }
    earlier, same_as = spelt if spelt and spelt[0].views else (Spellings({}, {}), np.full(len(graph), -1))
    new, made = np.flatnonzero(same_as < 0).tolist(), Spellings({}, {})
    for name, spell in ways.items():
        bags = ((n, bag) for n in new for text in _names(graph.entities[n], name) for bag in spell(text))
        view, made.labels[name] = _text_view(bags, earlier.labels.get(name, ()))
        made.views[name] = _with_earlier(view, earlier.views[name], same_as) if earlier.views else view
    return made


def _with_earlier(view: View, earlier: View, same_as: Ints) -> View:
    """Add the earlier bags of the entities that have not changed."""
    now = np.full(max(earlier.owner.max(initial=0), same_as.max()) + 1, -1)
    now[same_as[same_as >= 0]] = np.flatnonzero(same_as >= 0)
    kept = now[earlier.owner] >= 0
    entries, number = kept[earlier.bag], len(view.owner) + np.cumsum(kept) - 1
    bag = np.concatenate([view.bag, number[earlier.bag[entries]]], dtype=np.int32)
    item = np.concatenate([view.item, earlier.item[entries]])
    owner = np.concatenate([view.owner, now[earlier.owner[kept]]])
    return View(view.size, owner, bag, item, np.zeros(len(bag), np.int8))


def _names(entity: Entity, view: str) -> Sequence[str]:
    names = entity.names[:_MOST_NAMES]
    return [*names, f"{entity.name} {entity.qualifier}"] if entity.qualifier and view != "sound" else names


def _neighbours(graph: Graph) -> View:
    heads, relations, tails = graph.triples[graph.triples[:, 0] != graph.triples[:, 2]].T
    forward = 1 + 2 * _ranks(relations, _RELATIONS)
    entries = np.concatenate([[heads, tails, forward], [tails, heads, forward + 1]], axis=1)
    return View(len(graph), np.arange(len(graph)), *unique_rows(entries.T).T)


def _values(graph: Graph) -> tuple[View, list[str]]:
    items, predicates = defaultdict(count().__next__), defaultdict(count().__next__)
    entries = [
        (number, items[item], predicates[predicate])
        for number, entity in enumerate(graph.entities)
        for predicate, value in entity.literals
        if predicate != SAME_AS
        for item in value_items(value)
    ]
    bag, item, predicate = unique_rows(np.array(entries, int).reshape(-1, 3)).T
    role = 1 + 2 * _RELATIONS + _ranks(predicate, _PREDICATES)
    return View(len(items), np.arange(len(graph)), bag, item, role), list(items)


def _ranks(kinds: NDArray, limit: int) -> NDArray:
    """Number kinds by how common they are, with all beyond the limit as one."""
    return np.minimum(np.argsort(np.argsort(-np.bincount(kinds), kind="stable")), limit - 1)[kinds]


def _text_view(bags: Iterable[tuple[int, list[str]]], labels: Sequence[str]) -> tuple[View, list[str]]:
    """Items that are among the `labels` keep their numbers."""
    numbers = defaultdict(count(len(labels)).__next__, zip(labels, count()))
    owners, sizes, items = [], [], array("i")
    for owner, group in groupby(bags, key=itemgetter(0)):
        for texts in dict.fromkeys(tuple(texts) for _, texts in group):
            if distinct := dict.fromkeys(texts):
                owners.append(owner)
                sizes.append(len(distinct))
                items.extend(map(numbers.__getitem__, distinct))
    bag = np.repeat(np.arange(len(sizes), dtype=np.int32), np.array(sizes, int))
    view = View(
        len(numbers), np.array(owners, int), bag, np.array(items, np.int32), np.zeros(len(bag), np.int8)
    )
    return view, list(numbers)
