"""One project's part of a Neo4j database. Values reach Cypher only as parameters."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, LiteralString

from neo4j import Driver, Record

from ..core.errors import ExonymError
from ..core.parallel import batched

# Without `id IS NOT NULL`, the planner would scan every project's nodes instead of using the index.
ENTITIES: LiteralString = "MATCH (n:ExonymEntity {project: $project, graph: $graph}) WHERE n.id IS NOT NULL "

_SCHEMA: tuple[LiteralString, ...] = (
    "CREATE CONSTRAINT exonym_entity IF NOT EXISTS "
    "FOR (n:ExonymEntity) REQUIRE (n.project, n.graph, n.id) IS UNIQUE",
    "CREATE CONSTRAINT exonym_project IF NOT EXISTS FOR (n:ExonymProject) REQUIRE n.id IS UNIQUE",
    "CREATE INDEX exonym_name IF NOT EXISTS FOR (n:ExonymEntity) ON (n.name)",
)
_FORMAT = 1
_BATCH = 10_000


@dataclass(frozen=True)
class GraphDatabase:
    driver: Driver
    project: str

    def prepare(self) -> None:
        """Record the project, and create the indexes if it is new here."""
        found = list(self.stream("MATCH (p:ExonymProject {id: $project}) RETURN p.format AS format"))
        if not found:
            for statement in _SCHEMA:
                self.run(statement)
            self.run("CALL db.awaitIndex('exonym_entity')")
            self.run("MERGE (p:ExonymProject {id: $project}) SET p.format = $format", format=_FORMAT)
        elif found[0]["format"] != _FORMAT:
            raise ExonymError("The graphs in Neo4j were stored by a newer Exonym. Upgrade Exonym.")

    def stream(self, query: LiteralString, **parameters: Any) -> Iterator[Record]:
        with self.driver.session(fetch_size=_BATCH) as session:
            yield from session.run(query, {"project": self.project, **parameters})

    def run(self, query: LiteralString, **parameters: Any) -> None:
        with self.driver.session() as session:
            session.run(query, {"project": self.project, **parameters}).consume()

    def for_each(self, rows: Iterable[Mapping[str, Any]], query: LiteralString, **parameters: Any) -> None:
        """Run a query on each `row`, a transaction a batch."""
        for batch in batched(rows, _BATCH):
            self.run("UNWIND $rows AS row " + query, rows=batch, **parameters)
