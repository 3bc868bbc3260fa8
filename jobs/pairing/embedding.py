"""Each graph embedded on its own, into pgvector."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...core.fingerprints import fingerprint
from ...core.graphs import Graph
from ...graph.embeddings import Parameters, embed
from ...graph.settings import EmbeddingSettings
from ...store.vectors import find_space, read_space, store_space
from ...store.warm_starts import find_warm_start, keep_warm_start
from ..runtime.workspace import Workspace


@dataclass(frozen=True)
class Embedded:
    spaces: Sequence[int]
    vectors: tuple[NDArray[np.float32], NDArray[np.float32]]


def embed_graphs(workspace: Workspace, graphs: Sequence[Graph], settings: EmbeddingSettings) -> Embedded:
    """Return the vectors of both graphs, training only those that are not stored."""
    store = workspace.store
    title = f"Embed the graphs with {settings.model}"
    digests = {
        graph.language: fingerprint(graph.language, graph.structure_fingerprint, settings) for graph in graphs
    }
    spaces = {language: find_space(store, digest) for language, digest in digests.items()}
    if missing := [graph for graph in graphs if spaces[graph.language] is None]:
        with workspace.progress.step(title, len(missing)) as step:
            names = {
                graph.language: f"embedding {fingerprint(graph.language, settings)}" for graph in missing
            }
            work = [(graph, find_warm_start(store, names[graph.language], Parameters)) for graph in missing]
            trained = step.track(workspace.map(partial(_embed, settings), work))
            for graph, (vectors, parameters) in zip(missing, trained, strict=True):
                language, embedded = graph.language, int(vectors.any(axis=1).sum())
                spaces[language] = store_space(store, digests[language], settings.model, graph, vectors)
                if parameters:
                    keep_warm_start(store, names[language], parameters)
                step.count("vectors", embedded)
                step.count("entities without edges", len(graph) - embedded)
    else:
        workspace.progress.skip(title)
    ids = [space for space in spaces.values() if space is not None]
    return Embedded(ids, (read_space(store, ids[0], graphs[0]), read_space(store, ids[1], graphs[1])))


def _embed(
    settings: EmbeddingSettings, work: tuple[Graph, Parameters | None]
) -> tuple[NDArray[np.float32], Parameters | None]:
    return embed(settings, *work)
