"""How a project's graph files, and the user's own nodes, differ from what Neo4j has loaded."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...core.fingerprints import fingerprint
from ...core.progress import Step
from ...graph.files.contents import Contents
from ...graph.neo4j.loading import asserting_files, loaded_files, loaded_sizes
from ...graph.neo4j.user_nodes import SOURCE_NAME, read_user_nodes
from ..runtime.identity import graph_version
from ..runtime.steps import version_of, versioned
from ..runtime.workspace import Workspace
from .graph_files import GraphReader

Sizes = Mapping[str, int]
"""Counts by what is counted, such as `{"en triples": 9}`."""


class Source(NamedTuple):
    """One file of one graph. The user's own nodes count as a file called `SOURCE_NAME`."""

    language: str
    file: str


@dataclass(frozen=True)
class GraphChanges:
    """All that a load has to write, read to its end and not yet written."""

    digests: Mapping[Source, str]
    """The fingerprint of every source, changed or not."""
    changed: dict[Source, Contents]
    removed: Collection[Source]
    read_at: str
    """Neo4j's version before any of it was read."""

    def changed_in(self, language: str) -> dict[str, Contents]:
        return {source.file: new for source, new in self.changed.items() if source.language == language}

    def removed_from(self, language: str) -> list[str]:
        return [source.file for source in self.removed if source.language == language]


def read_changes(workspace: Workspace) -> GraphChanges:
    """Read every source that has changed. Nothing is written."""
    read_at = graph_version(workspace.servers.neo4j())
    loaded = loaded_digests(workspace)
    nodes = {Source(code, SOURCE_NAME): _read_nodes(workspace, code) for code in workspace.inputs.user_nodes}
    digests = file_digests(workspace)
    digests |= {source: nodes_digest(workspace, contents) for source, contents in nodes.items()}
    reader = GraphReader(workspace)
    changed = {
        source: nodes[source] if source in nodes else reader.read(*source)[0]
        for source, digest in digests.items()
        if loaded.get(source) != digest
    }
    return GraphChanges(digests, changed, sorted(loaded.keys() - digests.keys()), read_at)


def file_digests(workspace: Workspace) -> dict[Source, str]:
    """Return the fingerprint that each graph file would be loaded under now."""
    version = version_of("graphs loaded")
    return {Source(*key): versioned(digest, version) for key, digest in workspace.inputs.graph_files.items()}


def nodes_digest(workspace: Workspace, contents: Contents) -> str:
    """Return the fingerprint that the user's own nodes would be loaded under."""
    digest = fingerprint(contents.fingerprint(), workspace.inputs.graph_reading)
    return versioned(digest, version_of("graphs loaded"))


def loaded_digests(workspace: Workspace) -> dict[Source, str | None]:
    """Return the fingerprint that each source was loaded under, or None if its load did not finish."""
    return {
        Source(language, file): digest
        for language in workspace.languages
        for file, digest in loaded_files(workspace.servers.neo4j(), language).items()
    }


def sizes_around(workspace: Workspace, changes: GraphChanges) -> tuple[Sizes, Sizes]:
    """Count each graph's statements before and after the changes, and its entities and those that stay."""
    database = workspace.servers.neo4j()
    before, after = {}, {}
    for language in workspace.languages:
        loaded = loaded_sizes(database, language)
        changed = changes.changed_in(language)
        same = {source.file for source in changes.digests if source.language == language} - changed.keys()
        statements = f"{language} statements"
        before[statements] = sum(loaded.values())
        after[statements] = sum(map(len, changed.values())) + sum(loaded[file] for file in same)
        if same != loaded.keys():
            # A dump with other ids is as large as ever, but none of its entities is an old one.
            stays = [
                not same.isdisjoint(files) or any(key in contents.facts for contents in changed.values())
                for key, files in asserting_files(database, language)
            ]
            before[f"{language} entities"] = len(stays)
            after[f"{language} entities"] = sum(stays)
    return before, after


def source_title(workspace: Workspace, source: Source) -> str:
    if source.file == SOURCE_NAME:
        return f"your {source.language} nodes"
    return workspace.inputs.paths([source.file])[0].name


def read_nodes(workspace: Workspace, language: str, step: Step) -> Contents:
    nodes = workspace.inputs.user_nodes[language]
    return read_user_nodes(workspace.servers.neo4j(), nodes, workspace.config.graphs, step)


def _read_nodes(workspace: Workspace, language: str) -> Contents:
    with workspace.progress.step(f"Read {source_title(workspace, Source(language, SOURCE_NAME))}") as step:
        contents = read_nodes(workspace, language, step)
        step.counts = {"entities": len(contents.facts), "edges": len(contents.edges), **step.counts}
    return contents
