"""From probabilities to the pairs that a user gets."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...core.graphs import Graph
from ...core.pairs import Pair, Ranking
from ..outcome import RANKS
from .beliefs import Beliefs

_WORTH_A_LOOK = 0.01
# Sure pairs leave room under the asked precision, which should not be filled with guesses. So no pair is
# accepted below the precision to this power: 0.12 when 0.9 is asked, and 0.36 for 0.95.
_FLOOR_POWER = 20
_MOST_ALIASES = 100  # A larger cluster is a relation misused, not one thing's names.


def best_matches(beliefs: Beliefs) -> NDArray[np.int64]:
    """Return the indices of one-to-one pairs, likeliest first."""
    order = np.argsort(-beliefs.probability, kind="stable")[: np.sum(beliefs.probability > _WORTH_A_LOOK)]
    sources, targets, chosen = set(), set(), []
    for index, s, t in zip(
        order.tolist(), beliefs.source[order].tolist(), beliefs.target[order].tolist(), strict=True
    ):
        if s not in sources and t not in targets:
            sources.add(s)
            targets.add(t)
            chosen.append(index)
    return np.array(chosen, np.int64)


def how_many(confidences: NDArray, precision: float) -> int:
    """Return the longest run of these falling confidences whose expected precision is as asked."""
    expected = np.cumsum(confidences, dtype=np.float64) / np.arange(1, len(confidences) + 1)
    return int(np.sum((expected >= precision) & (confidences >= precision**_FLOOR_POWER)))


def rank(beliefs: Beliefs, log_odds: NDArray) -> Ranking:
    order = np.lexsort((-log_odds, -beliefs.probability, beliefs.source))
    sources = beliefs.source[order]
    places = np.arange(len(order)) - np.searchsorted(sources, sources)
    shown = places < RANKS
    ranking = Ranking(np.full((beliefs.shape[0], RANKS), -1), np.zeros((beliefs.shape[0], RANKS), np.float32))
    ranking.targets[sources[shown], places[shown]] = beliefs.target[order[shown]]
    ranking.scores[sources[shown], places[shown]] = beliefs.probability[order[shown]]
    return ranking


def extend_to_aliases(
    pairs: Sequence[Pair], graphs: Sequence[Graph], relations: Sequence[Collection[int]]
) -> list[Pair]:
    """Give each other name of a paired thing that pair's partner, in place of any weaker guess of its own."""
    sources, targets = (alias_clusters(graph, own) for graph, own in zip(graphs, relations, strict=True))
    ranked = sorted(pairs, key=lambda pair: (pair.origin == "induced", -(pair.confidence or 0)))
    kept: dict[tuple[str, str], Pair] = {}
    leading: tuple[dict[str, Pair], dict[str, Pair]] = ({}, {})
    for pair in ranked:
        source, target = (
            sources.get(pair.source_id, [pair.source_id]),
            targets.get(pair.target_id, [pair.target_id]),
        )
        leaders = leading[0].get(source[0]), leading[1].get(target[0])
        # Two clusters may be paired name by name, but a cluster has one counterpart.
        if pair.origin != "induced" or (leaders[0] is leaders[1] and (pair.accepted or not leaders[0])):
            kept[pair.source_id, pair.target_id] = pair
            if pair.accepted:
                leading[0].setdefault(source[0], pair)
                leading[1].setdefault(target[0], pair)
    aliases = []
    for side, clusters in enumerate((sources, targets)):
        paired = {ids[side] for ids, pair in kept.items() if pair.accepted}
        for alias, cluster in clusters.items():
            if alias not in paired and (base := leading[side].get(cluster[0])):
                name = graphs[side].find(alias).name
                moved = (
                    replace(base, target_id=alias, target=name)
                    if side
                    else replace(base, source_id=alias, source=name)
                )
                aliases.append(replace(moved, origin="alias", via=base.source_id, evidence={}))
    return list((kept | {(pair.source_id, pair.target_id): pair for pair in aliases}).values())


def alias_clusters(graph: Graph, relations: Collection[int]) -> dict[str, list[str]]:
    """Return, for each entity that has aliases, all the ids of its thing."""
    heads, _, tails = graph.triples[np.isin(graph.triples[:, 1], list(relations))].T
    _, labels = connected_components(
        sparse.csr_array((np.ones(len(heads)), (heads, tails)), (len(graph),) * 2), directed=False
    )
    members: dict[int, list[str]] = {}
    for number in np.union1d(heads, tails):
        members.setdefault(labels[number], []).append(graph.entities[number].id)
    return {key: cluster for cluster in members.values() if len(cluster) <= _MOST_ALIASES for key in cluster}
