"""The graphs as they stand in Neo4j, and their copies in Postgres."""

from collections.abc import Sequence
from functools import partial

from ...core.fingerprints import fingerprint
from ...core.graphs import Graph, PackedGraph
from ...core.parallel import thread_map
from ...core.progress import Step
from ...corpus.names import index_names
from ...graph.neo4j.snapshots import read_snapshot
from ...store.entities import replace_entities
from ...store.steps import record_step, step_fingerprint
from ...store.warm_starts import find_warm_start, keep_warm_start
from ..runtime.workspace import Workspace


def take_snapshots(workspace: Workspace) -> None:
    """Read both graphs from Neo4j, and bring their copies in Postgres up to date."""
    store, database = workspace.store, workspace.graph_database
    with workspace.progress.step("Read the graphs from Neo4j", 2) as step:
        read = partial(read_snapshot, database, settings=workspace.config.graphs, step=step)
        graphs = list(step.track(thread_map(read, workspace.languages)))
        with store.transaction():
            for language, graph in zip(workspace.languages, graphs, strict=True):
                step.count(f"{language} entities", len(graph))
                step.count(f"{language} triples", len(graph.triples))
                step.count("without a name", sum(not entity.names for entity in graph.entities))
                if step_fingerprint(store, f"{language} graph") != graph.fingerprint:
                    replace_entities(store, graph)
                    keep_warm_start(store, f"{language} graph", PackedGraph.of(graph))
                    record_step(store, f"{language} graph", graph.fingerprint, {})
                    record_step(store, f"{language} names", graph.names_fingerprint, {})
            record_step(store, "graphs", fingerprint([graph.fingerprint for graph in graphs]), step.counts)
        _use(workspace, graphs)


def snapshots_are_current(workspace: Workspace) -> bool:
    """Read both graphs from Neo4j, and return whether they equal the last snapshots."""
    read = partial(read_snapshot, workspace.graph_database, settings=workspace.config.graphs, step=Step(""))
    found = [graph.fingerprint for graph in thread_map(read, workspace.languages)]
    return fingerprint(found) == step_fingerprint(workspace.store, "graphs")


def stored_graphs(workspace: Workspace) -> Sequence[Graph]:
    """Return the graphs as of the last snapshots, with their edges and literals."""
    if not workspace.snapshots:
        kept = [
            find_warm_start(workspace.store, f"{code} graph", PackedGraph) for code in workspace.languages
        ]
        if all(kept):
            _use(workspace, [packed.unpack() for packed in kept if packed])
        else:
            take_snapshots(workspace)
    return workspace.snapshots


def names_fingerprints(workspace: Workspace) -> list[str | None]:
    """Of the last snapshots."""
    return [step_fingerprint(workspace.store, f"{language} names") for language in workspace.languages]


def _use(workspace: Workspace, graphs: Sequence[Graph]) -> None:
    workspace.snapshots, workspace.names = graphs, (index_names(graphs[0]), index_names(graphs[1]))
