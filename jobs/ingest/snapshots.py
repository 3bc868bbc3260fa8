"""The step that reads both graphs from Neo4j, edits included, and keeps copies of them in Postgres."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ...core.fingerprints import fingerprint
from ...core.graphs import Graph
from ...core.parallel import thread_map
from ...core.progress import Step
from ...graph.neo4j.preview import preview_snapshot
from ...graph.neo4j.snapshots import read_snapshot
from ...graph.neo4j.user_nodes import SOURCE_NAME
from ...store.steps import StepRecord, step_counts
from ..runtime.graph_copies import Snapshot
from ..runtime.identity import confirm_unedited, graph_version, unedited_since
from ..runtime.job import PostgresJob
from ..runtime.workspace import Workspace
from .graph_changes import GraphChanges, Source, file_digests, loaded_digests, nodes_digest, read_nodes


@dataclass(frozen=True)
class _Reading:
    graphs: Sequence[Graph]
    counts: Mapping[str, int]
    read_at: str
    """Neo4j's version. While it stays the same, nobody has edited the graphs."""


class SnapshotGraphs(PostgresJob[_Reading]):
    """Runs when the files have changed, or anyone has written to Neo4j."""

    step = "graphs read"
    title = "Load the graphs"

    def __init__(
        self, workspace: Workspace, changes: GraphChanges | None = None, preview: bool = False
    ) -> None:
        """With `preview`, Neo4j lacks the `changes` yet, and is read as if it had them."""
        super().__init__(workspace)
        self._preview = preview
        self._changes = changes

    def inputs(self) -> Sequence[object]:
        inputs = self.workspace.inputs
        return sorted(inputs.graph_files.items()), inputs.user_nodes, inputs.languages

    def is_current(self, stored: StepRecord) -> bool:
        return super().is_current(stored) and unedited_since_snapshot(self.workspace)

    def compute(self) -> _Reading:
        workspace = self.workspace
        read_at = graph_version(workspace.servers.neo4j())
        if self._changes and workspace.inputs.user_nodes:
            # An edit to those since they were read must not pass for part of the load.
            read_at = self._changes.read_at
        with workspace.progress.step("Read the graphs from Neo4j", 2) as step:
            graphs = list(step.track(thread_map(partial(self._read, step), workspace.languages)))
            for graph in graphs:
                step.count(f"{graph.language} entities", len(graph))
                step.count(f"{graph.language} triples", len(graph.triples))
                step.count("without a name", sum(not entity.names for entity in graph.entities))
        return _Reading(graphs, step.counts, read_at)

    def store(self, result: _Reading) -> Mapping[str, str]:
        self.workspace.graphs.replace(result.graphs, result.counts)
        return {"position": result.read_at}

    def _read(self, step: Step, language: str) -> Graph:
        database = self.workspace.servers.neo4j()
        settings = self.workspace.config.graphs
        if self._preview and self._changes:
            changed = self._changes.changed_in(language)
            removed = self._changes.removed_from(language)
            if changed or removed:
                return preview_snapshot(database, language, changed, removed, settings, step)
        return read_snapshot(database, language, settings, step)


def stored_graphs(workspace: Workspace) -> Snapshot:
    """Return the graphs as they were last read, with their edges and literals."""
    if snapshot := workspace.graphs.whole():
        return snapshot
    reading = SnapshotGraphs(workspace).compute()  # Early schemas kept only the names.
    return workspace.graphs.replace(reading.graphs, reading.counts)


def unedited_since_snapshot(workspace: Workspace) -> bool:
    servers = workspace.servers
    return unedited_since(servers.postgres(), servers.neo4j(), _version_read(workspace))


def confirm_snapshot(workspace: Workspace) -> None:
    """Read the graphs once more after Exonym's own writes, so that the next command need not."""
    servers = workspace.servers
    holds = partial(_reads_the_same, workspace)
    confirm_unedited(servers.postgres(), servers.neo4j(), _version_read(workspace), holds)


def _reads_the_same(workspace: Workspace) -> bool:
    nodes = {
        Source(language, SOURCE_NAME): nodes_digest(workspace, read_nodes(workspace, language, Step("")))
        for language in workspace.inputs.user_nodes
    }
    if loaded_digests(workspace) != file_digests(workspace) | nodes:
        return False
    read = partial(read_snapshot, workspace.servers.neo4j(), settings=workspace.config.graphs, step=Step(""))
    found = [graph.fingerprint for graph in thread_map(read, workspace.languages)]
    return fingerprint(found) == workspace.graphs.fingerprint()


def _version_read(workspace: Workspace) -> str:
    return str(step_counts(workspace.servers.postgres(), SnapshotGraphs.step).get("position"))
