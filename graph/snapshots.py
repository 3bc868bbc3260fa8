"""Reading a stored graph whole, as it stands after any edits in Cypher."""

from sys import intern

from ..core.graphs import Entity, Graph, build_graph
from .contents import describe
from .database import ENTITIES, GraphDatabase
from .loading import stored_types
from .settings import GraphSettings

# Write-backs are left out, or induction would feed on its own output.
_QUERY = ENTITIES + (
    "RETURN toString(n.id), toStringOrNull(n.name), toStringOrNull(n.qualifier), "
    "toStringList([] + coalesce(n.aliases, [])), n.fact_predicates, n.fact_values, "
    "COLLECT { MATCH (n)-[r:!TRANSLATES_TO]->(m:ExonymEntity) "
    "WHERE m.project = $project AND m.graph = $graph AND m.id IS NOT NULL "
    "RETURN [type(r), toString(m.id)] }"
)


def read_snapshot(database: GraphDatabase, graph: str, settings: GraphSettings) -> Graph:
    predicates = {name: predicate for predicate, name in stored_types(database, graph).items()}
    entities, triples = [], []
    for identifier, name, qualifier, aliases, *facts, edges in database.stream(_QUERY, graph=graph):
        literals = describe(identifier, "", zip(*(f or () for f in facts), strict=False), settings).literals
        entities.append(
            Entity(identifier, name or "", qualifier or "", tuple(filter(None, aliases)), literals)
        )
        triples += [(identifier, predicates.get(kind, kind), intern(tail)) for kind, tail in edges]
    return build_graph(graph, entities, triples)
