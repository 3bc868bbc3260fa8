"""Harder variations of a pair of graphs, to check that no choice fits one benchmark alone."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from exonym.core.graphs import Graph, build_graph

Link = tuple[str, str]


@dataclass(frozen=True)
class Variation:
    removed: float = 0
    """The share of the linked entities taken out of each graph; a different share from each."""
    edges: float = 1
    """The share of the edges kept."""
    seeds: int | None = None
    wrong_seeds: float = 0
    names: bool = True


def vary(
    graphs: Sequence[Graph], gold: Collection[Link], seeds: Collection[Link], variation: Variation
) -> tuple[list[Graph], list[Link]]:
    draw = random.Random(0)
    links, size = draw.sample(sorted(gold), len(gold)), int(variation.removed * len(gold))
    gone = {source for source, _ in links[:size]} | {target for _, target in links[size : 2 * size]}
    varied = []
    for graph in graphs:
        ids = [entity.id for entity in graph.entities]
        triples = [(ids[h], graph.relations[r], ids[t]) for h, r, t in graph.triples.tolist()]
        triples = [t for t in triples if gone.isdisjoint(t) and draw.random() < variation.edges]
        present = {end for triple in triples for end in triple[::2]}
        varied.append(build_graph(graph.language, [e for e in graph.entities if e.id in present], triples))
    kept = [(s, t) for s, t in sorted(seeds) if s in varied[0].index and t in varied[1].index]
    kept = draw.sample(kept, min(variation.seeds or len(kept), len(kept)))
    wrong = int(variation.wrong_seeds * len(kept))
    return varied, [(s, kept[(k + 1) % wrong][1] if k < wrong else t) for k, (s, t) in enumerate(kept)]
