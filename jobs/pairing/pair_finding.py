"""From seeds to a stored run."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from ...core.errors import ExonymError
from ...core.graphs import Graph
from ...core.pairs import Seed
from ...glossary.decisions import ReviewedPairs
from ...graph.predicates import relations_named
from ...graph.settings import EmbeddingSettings
from ...induction.bootstrap.memory import MEMORY_PARTS, Memory, recall
from ...induction.bootstrap.method import Clues, induce_bootstrap
from ...induction.linear.method import induce_linear
from ...induction.outcome import Outcome
from ...induction.seeds import merge_seeds, mine_seeds, read_seeds, stated_pairs
from ...induction.settings import InductionSettings
from ...store import runs, tables
from ...store.evidence import mentioned_entities, read_translations
from ...store.runs import Provenance, Run
from ...store.steps import record_step, step_fingerprint
from ...store.vectors import attach_spaces, store_space
from ...store.warm_starts import find_warm_start, keep_warm_start
from ..ingest.loading import input_sizes
from ..ingest.snapshots import stored_graphs
from ..runtime.workspace import Workspace
from .embedding import Embedded, embed_graphs

_MEMORY = "bootstrap"


@dataclass(frozen=True)
class Found:
    seeds: Sequence[Seed]
    outcome: Outcome
    embedded: Embedded | None
    memory: Memory | None


def make_run(
    workspace: Workspace,
    settings: InductionSettings,
    decided: ReviewedPairs,
    origin: Provenance,
    earlier: Run | None,
) -> Run:
    """Induce, if possible from where an `earlier` run ended, and make the result current."""
    warm = earlier is not None and step_fingerprint(workspace.store, _MEMORY) == str(earlier.id)
    memory = find_warm_start(workspace.store, _MEMORY, Memory, *MEMORY_PARTS) if warm else None
    found = find_pairs(workspace, settings, workspace.config.embedding, decided, memory)
    return _store_run(workspace, settings, found, origin)


def find_pairs(
    workspace: Workspace,
    settings: InductionSettings,
    embedding: EmbeddingSettings,
    decided: ReviewedPairs,
    memory: Memory | None = None,
) -> Found:
    """Induce from the prepared inputs, and store no run."""
    store, graphs = workspace.store, stored_graphs(workspace)
    seeds = _gather_seeds(workspace, graphs, decided)
    embedded = embed_graphs(workspace, graphs, embedding) if settings.method == "linear" else None
    start = recall(memory, graphs, seeds) if memory and not embedded else None
    parallel, memory = workspace.light_map if start else workspace.map, None
    with workspace.progress.step(
        f"Induce pairs ({settings.method}{', from the last run' * bool(start)})"
    ) as step:
        if embedded:
            source, target = (_in_corpus(workspace, graph) for graph in graphs)
            outcome = induce_linear(graphs, embedded.vectors, seeds, (source, target), settings, parallel)
        else:
            rejected = _numbered(graphs, sorted(decided.rejected))
            source, target = (relations_named(graph, settings.alias_relations) for graph in graphs)
            clues = Clues(
                seeds, rejected, read_translations(store, tables.word_translations), (source, target)
            )
            outcome, memory = induce_bootstrap(graphs, clues, settings, step, parallel, start)
        step.count("pairs accepted", sum(pair.accepted for pair in outcome.pairs))
        step.count("left for review", sum(not pair.accepted for pair in outcome.pairs))
    for warning in outcome.warnings:
        workspace.progress.warn(warning)
    return Found(seeds, outcome, embedded, memory)


def _store_run(workspace: Workspace, settings: InductionSettings, found: Found, origin: Provenance) -> Run:
    store, graphs = workspace.store, stored_graphs(workspace)
    with workspace.progress.step("Store the run"), store.transaction():
        summary = {"seeds": len(found.seeds), **found.outcome.summary, "warnings": found.outcome.warnings}
        run = runs.start_run(
            store, settings.method, origin, asdict(settings), summary, input_sizes(workspace)
        )
        runs.store_seeds(store, run.id, graphs, found.seeds)
        _store_outcome(workspace, run, graphs, found.outcome)
        if found.embedded:
            attach_spaces(store, run.id, "graph", workspace.languages, found.embedded.spaces)
        if found.memory:
            keep_warm_start(store, _MEMORY, found.memory)
            record_step(store, _MEMORY, str(run.id), {})
    return run


def _store_outcome(workspace: Workspace, run: Run, graphs: Sequence[Graph], outcome: Outcome) -> None:
    store = workspace.store
    runs.store_pairs(store, run.id, outcome.pairs)
    runs.store_ranking(store, run.id, graphs, outcome.ranking)
    spaces = [
        store_space(store, uuid.uuid4().hex, run.method, graph, vectors)
        for graph, vectors in zip(graphs, outcome.vectors, strict=True)
    ]
    attach_spaces(store, run.id, "shared", workspace.languages, spaces)


def _gather_seeds(workspace: Workspace, graphs: Sequence[Graph], decided: ReviewedPairs) -> list[Seed]:
    config, names = workspace.config.seeds, workspace.names
    with workspace.progress.step("Gather seeds") as step:
        approved = _numbered(graphs, [(pair.source_id, pair.target_id) for pair in decided.approved])
        given = (
            read_seeds(workspace.paths([config.file])[0], config.encoding, names, step) if config.file else []
        )
        mined = mine_seeds(
            read_translations(workspace.store, tables.name_translations), names, config.least_probability
        )
        merged = merge_seeds(
            [Seed(*pair, 1.0, "review") for pair in approved], stated_pairs(*graphs), given, mined
        )
        rejected = set(_numbered(graphs, sorted(decided.rejected)))
        seeds = [seed for seed in merged if (seed.source, seed.target) not in rejected]
        skipped = ", ".join(f"{count:,} {what}" for what, count in step.counts.items())
        for seed in seeds:
            step.count(f"from {seed.origin}")
    if not seeds:
        causes = [
            "the corpus translates no name of one graph by a name of the other"
            if workspace.config.corpus.train
            else "there is no corpus",
            f"{config.file} has {skipped or 'no rows'}" if config.file else "there is no seeds file",
        ]
        raise ExonymError(
            f"There are no seeds: {', and '.join(causes)}. Check that the graphs, the corpus and the "
            f"seeds' columns are all in the order {', '.join(workspace.languages)}, "
            "or list known pairs in a `file` under [seeds]."
        )
    return seeds


def _numbered(graphs: Sequence[Graph], ids: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
    source, target = (graph.index for graph in graphs)
    return [(source[s], target[t]) for s, t in ids if s in source and t in target]


def _in_corpus(workspace: Workspace, graph: Graph) -> np.ndarray:
    mentioned = mentioned_entities(workspace.store, graph.language)
    return np.array([entity.id in mentioned for entity in graph.entities], np.bool_)
