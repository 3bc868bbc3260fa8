"""Building the views of both graphs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ...core.graphs import SAME_AS, Entity, Graph
from ...core.parallel import Map
from ...corpus.tokens import Tokeniser
from . import spelling
from .bags import Bags, View, pack
from .values import value_items

ROLES = 1536
"""Role 0 is no relation. The commonest relations and predicates have their own; the rarest share."""
_RELATIONS, _PREDICATES = 640, 254
_MOST_NAMES = 8


@dataclass(frozen=True)
class Profile:
    """One graph, as induction sees it."""

    size: int
    views: dict[str, View]
    labels: dict[str, Sequence[str]]
    """What each item stands for, in the views whose items are text."""
    bags: Bags


def profile_graphs(graphs: Sequence[Graph], use_names: bool, map: Map) -> tuple[Profile, Profile]:
    """Leave out any kind of evidence that one of the graphs lacks."""
    use_names &= all(any(entity.names for entity in graph.entities) for graph in graphs)
    use_values = all(any(p != SAME_AS for e in graph.entities for p, _ in e.literals) for graph in graphs)
    source, target = map(partial(_profile, use_names, use_values), graphs)
    return source, target


def _profile(use_names: bool, use_values: bool, graph: Graph) -> Profile:
    neighbours = _neighbours(graph)
    held = np.unique(neighbours.bag.astype(np.int64) * ROLES + neighbours.role)
    views = {
        "neighbours": neighbours,
        "relations": View(ROLES, neighbours.owner, held // ROLES, held % ROLES, held * 0),
    }
    labels = {}
    if use_values:
        views["values"], labels["values"] = _values(graph)
    if use_names:
        tokeniser = Tokeniser(graph.language)
        spellings: dict[str, Callable[[str], Iterable[list[str]]]] = {
            "words": lambda name: [spelling.words(name, tokeniser)],
            "letters": lambda name: [spelling.letter_grams(name)],
            "sound": lambda name: [
                spelling.sound_grams(form) for form in dict.fromkeys((name, tokeniser.reading(name)))
            ],
            "numbers": lambda name: [spelling.numbers(name)],
        }
        for view, spell in spellings.items():
            bags = (
                (n, bag)
                for n, e in enumerate(graph.entities)
                for name in _names(e, view)
                for bag in spell(name)
            )
            views[view], labels[view] = _text_view(bags)
    return Profile(len(graph), views, labels, pack(list(views.values()), len(graph)))


def _names(entity: Entity, view: str) -> Sequence[str]:
    names = entity.names[:_MOST_NAMES]
    return [*names, f"{entity.name} {entity.qualifier}"] if entity.qualifier and view != "sound" else names


def _neighbours(graph: Graph) -> View:
    heads, relations, tails = graph.triples[graph.triples[:, 0] != graph.triples[:, 2]].T
    forward = 1 + 2 * _ranks(relations, _RELATIONS)
    entries = np.concatenate([[heads, tails, forward], [tails, heads, forward + 1]], axis=1)
    return View(len(graph), np.arange(len(graph)), *np.unique(entries, axis=1))


def _values(graph: Graph) -> tuple[View, list[str]]:
    items, predicates = defaultdict(count().__next__), defaultdict(count().__next__)
    entries = [
        (number, items[item], predicates[predicate])
        for number, entity in enumerate(graph.entities)
        for predicate, value in entity.literals
        if predicate != SAME_AS
        for item in value_items(value)
    ]
    bag, item, predicate = np.unique(np.array(entries, int).reshape(-1, 3), axis=0).T
    role = 1 + 2 * _RELATIONS + _ranks(predicate, _PREDICATES)
    return View(len(items), np.arange(len(graph)), bag, item, role), list(items)


def _ranks(kinds: NDArray, limit: int) -> NDArray:
    """Number kinds by how common they are, with all beyond the limit as one."""
    return np.minimum(np.argsort(np.argsort(-np.bincount(kinds), kind="stable")), limit - 1)[kinds]


def _text_view(bags: Iterable[tuple[int, list[str]]]) -> tuple[View, list[str]]:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    owners, sizes, items = [], [], []
    for owner, texts in dict.fromkeys((owner, tuple(texts)) for owner, texts in bags):
        if distinct := dict.fromkeys(texts):
            owners.append(owner)
            sizes.append(len(distinct))
            items += map(numbers.__getitem__, distinct)
    bag = np.repeat(np.arange(len(sizes)), sizes)
    return View(len(numbers), np.array(owners, int), bag, np.array(items, int), bag * 0), list(numbers)
