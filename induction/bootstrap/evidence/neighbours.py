"""Evidence from the edges: an entity's neighbours, and the relations that it takes part in."""

import numpy as np

from ....core.graphs import Graph, unique_rows
from ..bags.views import RELATION_TYPES, BagKind, EarlierViews, View, ViewRules, ViewSet, frequency_ranks
from ..parameters import PARAMETERS


class Neighbours(BagKind):
    name = "neighbours"
    rules = (
        ViewRules("neighbours", holds_entities=True, typed=True),
        ViewRules("relations", learned=True),
    )

    def build(self, graph: Graph, earlier: EarlierViews | None) -> ViewSet:
        heads, relations, tails = graph.triples[graph.triples[:, 0] != graph.triples[:, 2]].T
        outgoing = 1 + 2 * frequency_ranks(relations, PARAMETERS.max_relations)
        incoming = outgoing + 1
        entries = np.concatenate([[heads, tails, outgoing], [tails, heads, incoming]], axis=1)
        entities = np.arange(len(graph))
        neighbours = View(len(graph), entities, *unique_rows(entries.T).T)

        distinct = np.unique(neighbours.bag.astype(np.int64) * RELATION_TYPES + neighbours.relation_type)
        entity, relation_type = np.divmod(distinct, RELATION_TYPES)
        relations = View(RELATION_TYPES, entities, entity, relation_type, np.zeros_like(entity))
        return ViewSet({"neighbours": neighbours, "relations": relations}, labels={})
