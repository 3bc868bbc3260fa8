"""Applying a file's changes to a stored graph.

Nodes, facts and edges each list the files that assert them. A load compares one file with what is
stored and writes the difference, so it can be interrupted and repeated, and it leaves alone whatever
came from other files or from Cypher.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from ...core.fingerprints import fingerprint
from ...core.progress import Step
from ..files.contents import Contents, describe
from ..predicates import assign_types
from ..settings import GraphSettings
from .database import BY_ELEMENT, ENTITIES, GraphDatabase

_FILE = "(f:ExonymFile {project: $project, graph: $graph, path: $path})"
_LISTS = ("files", "fact_predicates", "fact_values", "fact_files")


def loaded_files(database: GraphDatabase, graph: str) -> dict[str, str | None]:
    """Return each file's fingerprint when it was loaded, or None if its load did not finish."""
    query = "MATCH (f:ExonymFile {project: $project, graph: $graph}) RETURN f.path, f.fingerprint"
    return dict(map(tuple, database.stream(query, graph=graph)))


def loaded_sizes(database: GraphDatabase, graph: str) -> dict[str, int]:
    """Return how many statements each file had when it was last loaded whole, or 0 if that is not known."""
    query = "MATCH (f:ExonymFile {project: $project, graph: $graph}) RETURN f.path, coalesce(f.size, 0)"
    return dict(map(tuple, database.stream(query, graph=graph)))


def asserting_files(database: GraphDatabase, graph: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each entity that came from files, with those files."""
    return ((key, files) for key, files in database.per_entity(graph, "[n.id, n.files]") if files)


def load_file(
    database: GraphDatabase,
    graph: str,
    path: str,
    digest: str,
    contents: Contents,
    settings: GraphSettings,
    step: Step,
) -> None:
    database.run(f"MERGE {_FILE} SET f.fingerprint = null", graph=graph, path=path)
    database.for_each(
        step.track(_node_changes(database, graph, path, contents, settings)),
        "MERGE (n:ExonymEntity {project: $project, graph: $graph, id: row.id}) "
        "ON CREATE SET n.in_corpus = false SET n += row",
        graph=graph,
    )
    _apply_edges(database, graph, path, contents, step)
    _delete_orphans(database, graph)
    loaded = {"fingerprint": digest, "size": len(contents)}
    database.run(f"MATCH {_FILE} SET f += $loaded", graph=graph, path=path, loaded=loaded)


def unload_file(database: GraphDatabase, graph: str, path: str, settings: GraphSettings, step: Step) -> None:
    load_file(database, graph, path, "", Contents(), settings, step)
    database.run(f"MATCH {_FILE} DELETE f", graph=graph, path=path)


def _reasserted(files: Iterable[str], path: str, asserted: bool) -> list[str]:
    return sorted({*files, path} if asserted else set(files) - {path})


def _node_changes(
    database: GraphDatabase, graph: str, path: str, contents: Contents, settings: GraphSettings
) -> Iterator[dict[str, Any]]:
    properties = "n {.id, .title, .naming, .files, .fact_predicates, .fact_values, .fact_files}"
    stored = {node["id"]: node for node in database.per_entity(graph, properties)}
    formerly = (identifier for identifier, node in stored.items() if path in (node["files"] or ()))
    for identifier in {*contents.facts, *formerly}:
        old = stored.get(identifier, {})
        files, *columns = (old.get(name) or [] for name in _LISTS)
        asserted = identifier in contents.facts
        facts = {fact for fact in zip(*columns, strict=False) if fact[2] != path}
        facts = sorted(facts | {(*fact, path) for fact in contents.facts.get(identifier, ())})
        title = contents.titles.get(identifier, "") if asserted else old["title"] or ""
        entity = describe(identifier, title, (fact[:2] for fact in facts), settings)
        naming = {
            "name": entity.name or None,
            "qualifier": entity.qualifier or None,
            "aliases": entity.aliases,
        }
        new = {"id": identifier, "title": title, "naming": fingerprint(naming)}
        new |= {"files": _reasserted(files, path, asserted)}
        new |= {name: [fact[place] for fact in facts] for place, name in enumerate(_LISTS[1:])}
        if new != old:
            # A name that was edited in Cypher stands until the files name the entity differently.
            yield new if new["naming"] == old.get("naming") else new | naming


def _apply_edges(database: GraphDatabase, graph: str, path: str, contents: Contents, step: Step) -> None:
    missing, changed, deleted, nodes = set(contents.edges), [], [], {}
    outgoing = (
        "[(n)-[r]->(m:ExonymEntity) WHERE r.files IS NOT NULL | [r.predicate, m.id, r.files, elementId(r)]]"
    )
    for head, node, edges in database.per_entity(graph, f"[n.id, elementId(n), {outgoing}]"):
        nodes[head] = node
        for predicate, tail, files, element in edges:
            edge = (head, predicate, tail)
            missing.discard(edge)
            if (asserted := edge in contents.edges) != (path in files):
                now = _reasserted(files, path, asserted)
                (changed if now else deleted).append({"element": element, "files": now})
    database.for_each(changed, BY_ELEMENT + "SET r.files = row.files")
    database.for_each(deleted, BY_ELEMENT + "DELETE r")

    types = _relationship_types(database, graph, {predicate for _, predicate, _ in missing})
    step.done, step.total = 0, len(missing)
    # By element id, since two index look-ups would take longer than making the edge.
    database.for_each(
        step.track([nodes[head], types[p], p, nodes[tail]] for head, p, tail in sorted(missing)),
        "MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[3] "
        "CREATE (a)-[:$(row[1]) {predicate: row[2], files: [$path]}]->(b)",
        path=path,
    )
    step.count("edges added", len(missing))
    step.count("edges removed", len(deleted))


def stored_types(database: GraphDatabase, graph: str) -> dict[str, str]:
    """Return the relationship type of each predicate."""
    query = "MATCH (r:ExonymRelation {project: $project, graph: $graph}) RETURN r.predicate, r.type"
    return dict(map(tuple, database.stream(query, graph=graph)))


def _relationship_types(database: GraphDatabase, graph: str, predicates: set[str]) -> dict[str, str]:
    known = stored_types(database, graph)
    types = assign_types(predicates, known)
    database.for_each(
        ({"predicate": predicate, "type": types[predicate]} for predicate in types.keys() - known.keys()),
        "CREATE (r:ExonymRelation {project: $project, graph: $graph}) SET r += row",
        graph=graph,
    )
    return types


def _delete_orphans(database: GraphDatabase, graph: str) -> None:
    """Delete the entities that no file mentions any more, unless an edge made in Cypher holds them."""
    database.run(
        ENTITIES + "AND n.files = [] AND NOT EXISTS { (n)-[:!TRANSLATES_TO]-() } "
        "CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 10000 ROWS",
        graph=graph,
    )
