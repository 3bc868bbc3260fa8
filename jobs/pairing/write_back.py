"""Showing the accepted pairs outside Postgres: in Neo4j, and as a digest on disk."""

from collections.abc import Sequence

from ...core.fingerprints import fingerprint
from ...core.pairs import Pair
from ...formats.lines import write_lines
from ...graph.neo4j.write_back import find_arrears
from ...store.evidence import mentioned_entities
from ...store.runs import Run, current_run
from ...store.steps import record_step, step_fingerprint
from ..runtime.identity import NEO4J_LOCK, still_holds, write_stamped
from ..runtime.workspace import Workspace
from .results import accepted_pairs, pairs_fingerprint


def write_back(workspace: Workspace) -> list[Pair]:
    """Let Neo4j catch up with Postgres, and return the pairs that it then shows.

    It is safe to repeat, so a crash between the two is soon mended.
    """
    store, database = workspace.store, workspace.graph_database
    with store.locked(NEO4J_LOCK):
        if not (run := current_run(store)):
            return []
        pairs = accepted_pairs(workspace, run)
        digest = fingerprint(record_pairs(workspace, run, pairs), step_fingerprint(store, "analysis"))
        if still_holds(store, database, "write-back", digest):
            return pairs
        with workspace.progress.step("Write the pairs to Neo4j"):
            position = database.position()
            mentioned = {language: mentioned_entities(store, language) for language in workspace.languages}
            if arrears := find_arrears(database, mentioned, run.id, pairs):
                write_stamped(store, database, arrears.settle)
            record_step(store, "write-back", digest, {"position": position})
    return pairs


def record_pairs(workspace: Workspace, run: Run, pairs: Sequence[Pair]) -> str:
    decided = [(pair.source, pair.evidence) for pair in pairs if pair.origin == "review"]
    write_lines(workspace.pairs_digest, [digest := fingerprint(run.id, pairs_fingerprint(pairs), decided)])
    return digest
