"""Reading a stored graph whole, as it stands after any edits in Cypher."""

from sys import intern

from ...core.graphs import Entity, Graph, build_graph
from ...core.progress import Step
from ..curation import curate
from ..files.contents import describe
from ..settings import GraphSettings
from .database import GraphDatabase
from .loading import stored_types

# Write-backs are left out, or induction would feed on its own output.
_ENTITY = (
    "[toString(n.id), toStringOrNull(n.name), toStringOrNull(n.qualifier), "
    "toStringList([] + coalesce(n.aliases, [])), n.fact_predicates, n.fact_values, "
    "[(n)-[r:!TRANSLATES_TO]->(m:ExonymEntity) "
    "WHERE m.project = $project AND m.graph = $graph AND m.id IS NOT NULL | [type(r), toString(m.id)]]]"
)


def read_snapshot(
    database: GraphDatabase, graph: str, settings: GraphSettings, step: Step | None = None
) -> Graph:
    """With a `step` to count in, return only what may be paired."""
    predicates = {name: predicate for predicate, name in stored_types(database, graph).items()}
    entities, triples = [], []
    for identifier, name, qualifier, aliases, *facts, edges in database.per_entity(graph, _ENTITY):
        literals = (
            describe(identifier, "", zip(*facts, strict=False), settings).literals if all(facts) else ()
        )
        entities.append(
            Entity(identifier, name or "", qualifier or "", tuple(filter(None, aliases)), literals)
        )
        triples += [(identifier, predicates.get(kind, kind), intern(tail)) for kind, tail in edges]
    present = {entity.id for entity in entities}  # Someone may be adding nodes while they are read.
    triples = [triple for triple in triples if triple[2] in present]
    return build_graph(graph, *(curate(entities, triples, step) if step else (entities, triples)))
