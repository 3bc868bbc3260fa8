"""Showing Postgres's results in Neo4j, where they can be queried beside the graphs."""

from collections.abc import Collection, Sequence

from ..core.fingerprints import fingerprint
from ..core.pairs import Pair
from ..core.parallel import batched
from .database import ENTITIES, GraphDatabase


def mark_in_corpus(database: GraphDatabase, graph: str, mentioned: Collection[str]) -> None:
    """Set `in_corpus` on the K+D entities, and clear it on the K−D ones."""
    marked = {key for (key,) in database.stream(ENTITIES + "AND n.in_corpus RETURN n.id", graph=graph)}
    database.for_each(
        ({"id": key, "value": key not in marked} for key in marked.symmetric_difference(mentioned)),
        "MATCH (n:ExonymEntity {project: $project, graph: $graph, id: row.id}) SET n.in_corpus = row.value",
        graph=graph,
    )


def write_pairs(database: GraphDatabase, languages: Sequence[str], run: int, pairs: Sequence[Pair]) -> None:
    """Make the TRANSLATES_TO edges show these pairs, in one transaction, unless they already do."""
    rows = [[p.source_id, p.target_id, p.confidence, p.distance, p.origin] for p in pairs]
    parameters = {"project": database.project, "graph": languages[0], "target": languages[1], "run": run}
    digest = fingerprint(run, rows)
    query = "MATCH (p:ExonymProject {id: $project, pairs: $digest}) RETURN p.id"
    if list(database.stream(query, digest=digest)):
        return
    with database.driver.session() as session, session.begin_transaction() as transaction:
        transaction.run(
            ENTITIES + "MATCH (n)-[r:TRANSLATES_TO]->() WHERE r.run IS NOT NULL DELETE r", parameters
        )
        for batch in batched(rows, 10_000):
            transaction.run(
                "UNWIND $rows AS row "
                "MATCH (a:ExonymEntity {project: $project, graph: $graph, id: row[0]}) "
                "MATCH (b:ExonymEntity {project: $project, graph: $target, id: row[1]}) "
                "CREATE (a)-[:TRANSLATES_TO "
                "{confidence: row[2], distance: row[3], origin: row[4], run: $run}]->(b)",
                parameters,
                rows=batch,
            )
        transaction.run(
            "MATCH (p:ExonymProject {id: $project}) SET p.pairs = $digest", parameters, digest=digest
        )
