"""Showing Postgres's results in Neo4j, where they can be queried beside the graphs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, LiteralString

from ...core.pairs import Pair
from ...core.parallel import batched
from .database import BY_ELEMENT, ENTITIES, GraphDatabase

if TYPE_CHECKING:
    from neo4j import Transaction

Rows = Sequence[Mapping[str, Any]]

_MARK = "MATCH (n:ExonymEntity {project: $project, graph: row.graph, id: row.id}) SET n.in_corpus = row.value"
_ADD = (
    "MATCH (a:ExonymEntity {project: $project, graph: $source, id: row.source}) "
    "MATCH (b:ExonymEntity {project: $project, graph: $target, id: row.target}) "
    "CREATE (a)-[r:TRANSLATES_TO]->(b) SET r = row.properties"
)


@dataclass(frozen=True)
class PendingWrites:
    """What Neo4j lacks: queries, each with the rows to run it on."""

    work: Sequence[tuple[LiteralString, Rows]]
    parameters: Mapping[str, str]

    def __bool__(self) -> bool:
        return any(rows for _, rows in self.work)

    def apply(self, transaction: Transaction) -> None:
        for query, rows in self.work:
            for batch in batched(rows, 10_000):
                transaction.run("UNWIND $rows AS row " + query, dict(self.parameters), rows=batch).consume()


def find_pending_writes(
    database: GraphDatabase, mentioned: Mapping[str, Collection[str]], run: int, pairs: Iterable[Pair]
) -> PendingWrites:
    """Compare Neo4j with these pairs, and with the K+D entities of the source and the target language."""
    source, target = mentioned
    wanted = {(p.source_id, p.target_id): _properties(p, run) for p in pairs if p.source_id and p.target_id}
    changed, deleted = [], []
    edges = "[(n)-[r:TRANSLATES_TO]->(m) WHERE r.run IS NOT NULL | [n.id, m.id, elementId(r), properties(r)]]"
    for *ends, element, shown in chain.from_iterable(database.per_entity(source, edges)):
        if (properties := wanted.pop(tuple(ends), None)) is None:
            deleted.append({"element": element})
        elif properties != shown:
            changed.append({"element": element, "properties": properties})
    work: list[tuple[LiteralString, Rows]] = [
        (BY_ELEMENT + "DELETE r", deleted),
        (BY_ELEMENT + "SET r = row.properties", changed),
        (_ADD, [{"source": s, "target": t, "properties": shown} for (s, t), shown in wanted.items()]),
        *((_MARK, _marks(database, graph, ids)) for graph, ids in mentioned.items()),
    ]
    return PendingWrites(work, {"project": database.project, "source": source, "target": target})


def _properties(pair: Pair, run: int) -> dict[str, Any]:
    every = {"confidence": pair.confidence, "distance": pair.distance, "origin": pair.origin, "run": run}
    return {name: value for name, value in every.items() if value is not None}


def _marks(database: GraphDatabase, graph: str, mentioned: Collection[str]) -> Rows:
    ((ids,),) = database.stream(ENTITIES + "AND n.in_corpus RETURN collect(n.id)", graph=graph)
    marked = set(ids)
    return [
        {"graph": graph, "id": k, "value": k not in marked} for k in marked.symmetric_difference(mentioned)
    ]
