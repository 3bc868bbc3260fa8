"""The step that embeds each graph on its own, into pgvector."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...core.fingerprints import fingerprint
from ...core.graphs import Graph
from ...graph.embeddings import Parameters, embed
from ...graph.settings import EmbeddingSettings
from ...store.steps import StepRecord
from ...store.vectors import find_space, read_space, store_space
from ...store.warm_starts import find_warm_start, keep_warm_start
from ..runtime.job import Job
from ..runtime.steps import ensure, versioned
from ..runtime.workspace import Workspace


@dataclass(frozen=True)
class Embedded:
    """The ids of the two graphs' stored spaces, and their (entities, dimension) vectors."""

    spaces: Sequence[int]
    vectors: tuple[NDArray[np.float32], NDArray[np.float32]]


class EmbedGraphs(Job):
    """Each space is stored under the fingerprint of its graph and settings, with the version mixed in."""

    step = "embedding"

    def __init__(self, workspace: Workspace, graphs: Sequence[Graph], settings: EmbeddingSettings) -> None:
        super().__init__(workspace)
        self._graphs = graphs
        self._settings = settings
        self.title = f"Embed the graphs with {settings.model}"

    def inputs(self) -> Sequence[object]:
        return [self._digest(graph) for graph in self._graphs]

    def stored(self) -> StepRecord | None:
        return None if self._missing() else StepRecord(self.fingerprint(), self.version())

    def run(self, afresh: bool) -> None:
        database = self.workspace.servers.postgres()
        missing = self._missing()
        work = [(graph, find_warm_start(database, self._warm_start(graph), Parameters)) for graph in missing]
        parallel = self.workspace.servers.ray_map()
        with self.workspace.progress.step(self.title, len(missing)) as step:
            trained = step.track(parallel(partial(_embed, self._settings), work))
            for graph, (vectors, parameters) in zip(missing, trained, strict=True):
                store_space(database, self._digest(graph), self._settings.model, graph, vectors)
                if parameters:
                    keep_warm_start(database, self._warm_start(graph), parameters)
                embedded = int(vectors.any(axis=1).sum())
                step.count("vectors", embedded)
                step.count("entities without edges", len(graph) - embedded)

    def result(self) -> Embedded:
        database = self.workspace.servers.postgres()
        spaces = [space for graph in self._graphs if (space := self._space(graph)) is not None]
        source, target = (read_space(database, *both) for both in zip(spaces, self._graphs, strict=True))
        return Embedded(spaces, (source, target))

    def _missing(self) -> list[Graph]:
        return [graph for graph in self._graphs if self._space(graph) is None]

    def _space(self, graph: Graph) -> int | None:
        return find_space(self.workspace.servers.postgres(), self._digest(graph))

    def _digest(self, graph: Graph) -> str:
        digest = fingerprint(graph.language, graph.structure_fingerprint, self._settings)
        return versioned(digest, self.version())

    def _warm_start(self, graph: Graph) -> str:
        return f"embedding {versioned(fingerprint(graph.language, self._settings), self.version())}"


def embed_graphs(workspace: Workspace, graphs: Sequence[Graph], settings: EmbeddingSettings) -> Embedded:
    """Return the vectors of both graphs, training only those that are not stored."""
    job = EmbedGraphs(workspace, graphs, settings)
    ensure(job)
    return job.result()


def _embed(
    settings: EmbeddingSettings, work: tuple[Graph, Parameters | None]
) -> tuple[NDArray[np.float32], Parameters | None]:
    return embed(settings, *work)
