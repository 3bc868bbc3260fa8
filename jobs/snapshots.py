"""The graphs as they stand in Neo4j, and the copy of their names in Postgres."""

from functools import partial

from ..core.fingerprints import fingerprint
from ..core.graphs import Graph
from ..core.parallel import thread_map
from ..corpus.names import Names, index_names
from ..graph.snapshots import read_snapshot
from ..store.entities import replace_entities
from ..store.steps import record_step, step_fingerprint
from .workspace import Workspace


def take_snapshots(workspace: Workspace) -> Names:
    """Read both graphs from Neo4j, once a command, and copy their names to Postgres."""
    if workspace.snapshots:
        return workspace.snapshots
    store, read = (
        workspace.store,
        partial(read_snapshot, workspace.graph_database, settings=workspace.config.graphs),
    )
    with workspace.progress.step("Read the graphs from Neo4j", 2) as step:
        graphs = list(step.track(thread_map(read, workspace.languages)))
        with store.transaction():
            for language, graph in zip(workspace.languages, graphs, strict=True):
                step.count(f"{language} entities", len(graph))
                step.count(f"{language} triples", len(graph.triples))
                step.count("without a name", sum(not entity.names for entity in graph.entities))
                if step_fingerprint(store, f"{language} entities") != graph.fingerprint:
                    replace_entities(store, graph)
                    record_step(store, f"{language} entities", graph.fingerprint, {})
                    record_step(store, f"{language} names", graph.names_fingerprint, {})
            record_step(store, "graphs", fingerprint([graph.fingerprint for graph in graphs]), step.counts)
        workspace.names = workspace.snapshots = index_names(graphs[0]), index_names(graphs[1])
    return workspace.names


def stored_graphs(workspace: Workspace) -> list[Graph]:
    return [index.graph for index in take_snapshots(workspace)]


def names_fingerprints(workspace: Workspace) -> list[str | None]:
    """Of the last snapshots."""
    return [step_fingerprint(workspace.store, f"{language} names") for language in workspace.languages]
