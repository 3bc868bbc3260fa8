"""Showing the accepted pairs outside Postgres: in Neo4j, and as a digest on disk."""

from collections.abc import Sequence

from ...core.fingerprints import fingerprint
from ...core.pairs import Pair
from ...formats.lines import write_lines
from ...graph.neo4j.write_back import find_pending_writes
from ...store.evidence import mentioned_entities
from ...store.runs import Run, current_run
from ...store.steps import record_step, step_counts, step_fingerprint
from ..runtime.identity import NEO4J_LOCK, graph_version, unedited_since, write_stamped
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
        written_at = str(step_counts(store, "write-back").get("position"))
        if step_fingerprint(store, "write-back") == digest and unedited_since(store, database, written_at):
            return pairs
        with workspace.progress.step("Write the pairs to Neo4j"):
            mentioned = {language: mentioned_entities(store, language) for language in workspace.languages}
            position = graph_version(database)
            if pending := find_pending_writes(database, mentioned, run.id, pairs):
                write_stamped(store, database, pending.apply)
                # The new version may cover another client's write too, so it counts only after a second look.
                after = graph_version(database)
                if not find_pending_writes(database, mentioned, run.id, pairs):
                    position = after
            record_step(store, "write-back", digest, {"position": position})
    return pairs


def record_pairs(workspace: Workspace, run: Run, pairs: Sequence[Pair]) -> str:
    decided = [(pair.source, pair.evidence) for pair in pairs if pair.origin == "review"]
    write_lines(workspace.pairs_digest, [digest := fingerprint(run.id, pairs_fingerprint(pairs), decided)])
    return digest
