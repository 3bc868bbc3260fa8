"""`exonym load`: the files into Neo4j and Postgres."""

from ...store.steps import step_counts
from ..runtime.graph_copies import GRAPHS
from ..runtime.steps import run_stage
from ..runtime.workspace import Workspace
from .corpus import LoadCorpus
from .graph_changes import GraphChanges, Sizes
from .graphs import LoadGraphs, pending_changes
from .snapshots import SnapshotGraphs


def load(workspace: Workspace) -> None:
    """Bring both databases up to date. Every file is read to its end before any is kept."""
    _ = workspace.inputs.graph_files  # A missing file is reported before any server starts.
    workspace.servers.services.warm_neo4j()
    with workspace.locked():
        changes = pending_changes(workspace)
        run_stage(workspace, "load", LoadGraphs(workspace, changes), SnapshotGraphs(workspace, changes))


def load_into_postgres(workspace: Workspace, changes: GraphChanges | None) -> None:
    """Store what `load` would store in Postgres, and leave Neo4j as it is."""
    run_stage(workspace, "load", SnapshotGraphs(workspace, changes, preview=True), without=LoadGraphs.step)


def input_sizes(workspace: Workspace) -> Sizes:
    """Return the sizes of the stored graphs and corpus."""
    database = workspace.servers.postgres()
    counts = step_counts(database, GRAPHS) | step_counts(database, LoadCorpus.step)
    wanted = [*(f"{language} triples" for language in workspace.languages), "train pairs"]
    return {what: counts.get(what, 0) for what in wanted}
