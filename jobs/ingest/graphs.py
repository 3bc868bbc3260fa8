"""The step that writes the graph files' changes to Neo4j."""

from collections.abc import Sequence

from ...core.fingerprints import fingerprint
from ...graph.neo4j.loading import load_file, unload_file
from ...graph.neo4j.user_nodes import SOURCE_NAME
from ...store.steps import StepRecord
from ..runtime.job import Job
from ..runtime.steps import staleness
from ..runtime.workspace import Workspace
from .graph_changes import GraphChanges, Source, file_digests, loaded_digests, read_changes, source_title
from .snapshots import unedited_since_snapshot


class LoadGraphs(Job):
    """Its record is in Neo4j: a fingerprint for each file, with the step's version mixed in."""

    step = "graphs loaded"

    def __init__(self, workspace: Workspace, changes: GraphChanges | None = None) -> None:
        """`changes` are from `pending_changes`, if they have been read already."""
        super().__init__(workspace)
        self._changes = changes

    def inputs(self) -> Sequence[object]:
        nodes = {Source(language, SOURCE_NAME): True for language in self.workspace.inputs.user_nodes}
        return sorted((file_digests(self.workspace) | nodes).items())

    def stored(self) -> StepRecord:
        # The user's nodes have a fingerprint only once they are read, so their being loaded must do.
        loaded = {
            source: bool(digest) if source.file == SOURCE_NAME else digest
            for source, digest in loaded_digests(self.workspace).items()
        }
        return StepRecord(fingerprint(*sorted(loaded.items())), self.version())

    def is_current(self, stored: StepRecord) -> bool:
        if self._changes:
            return False
        may_be_edited = self.workspace.inputs.user_nodes and not unedited_since_snapshot(self.workspace)
        return super().is_current(stored) and not may_be_edited

    def run(self, afresh: bool) -> None:
        workspace = self.workspace
        database = workspace.servers.neo4j()
        settings = workspace.config.graphs
        changes = self._changes or read_changes(workspace)
        for source in list(changes.changed):
            with workspace.progress.step(f"Load {source_title(workspace, source)} into Neo4j") as step:
                # Each file's contents are let go once they are written.
                load_file(
                    database, *source, changes.digests[source], changes.changed.pop(source), settings, step
                )
        for source in changes.removed:
            with workspace.progress.step(f"Unload {source_title(workspace, source)}") as step:
                unload_file(database, *source, settings, step)


def pending_changes(workspace: Workspace) -> GraphChanges | None:
    """Read what `LoadGraphs` would write, or return None if it is up to date."""
    return read_changes(workspace) if staleness(LoadGraphs(workspace)) else None
