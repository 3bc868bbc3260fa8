"""Step 5: from seeds to a stored run."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from ..core.errors import ExonymError
from ..core.fingerprints import fingerprint
from ..core.graphs import Graph
from ..core.pairs import Seed
from ..glossary.decisions import Verdicts
from ..graph.predicates import relations_named
from ..graph.settings import EmbeddingSettings
from ..graph.write_back import mark_in_corpus
from ..induction.bootstrap.method import Clues, induce_bootstrap
from ..induction.linear import induce_linear
from ..induction.outcome import Outcome
from ..induction.seeds import merge_seeds, mine_seeds, read_seeds, stated_pairs
from ..induction.settings import InductionSettings
from ..store import runs, tables
from ..store.evidence import mentioned_entities, read_translations
from ..store.runs import Provenance, Run
from ..store.steps import step_fingerprint
from ..store.vectors import attach_spaces, store_space
from .analysis import analyse_corpus
from .embedding import Embedded, embed_graphs
from .loading import load, stored_graphs
from .results import current_verdicts, files_and_edits, write_back
from .workspace import Workspace


@dataclass(frozen=True)
class Found:
    seeds: Sequence[Seed]
    outcome: Outcome
    embedded: Embedded | None


def induce(workspace: Workspace, settings: InductionSettings | None) -> Run:
    """Bring the current run up to date. Without settings, any run made from the same inputs will do."""
    inputs, config, store = prepare_inputs(workspace), workspace.config, workspace.store
    decided, files = current_verdicts(workspace), files_and_edits(workspace, workspace.induction_files)
    wanted = settings or config.induction
    embedding = config.embedding if wanted.method == "linear" else None
    request = fingerprint(wanted, embedding, decided.approved, sorted(decided.rejected))
    run = runs.current_run(store)
    if (
        run
        and run.provenance.inputs == inputs
        and (run.provenance.request == request if settings else _holds(workspace, run, decided))
    ):
        workspace.progress.skip("Induce pairs")
        runs.confirm_files(store, run, files)
    else:
        run = _new_run(workspace, wanted, decided, Provenance(files, inputs, request))
    write_back(workspace, run)
    return run


def prepare_inputs(workspace: Workspace) -> str:
    """Load and analyse whatever has changed, and return a fingerprint of all that an induction reads."""
    if not workspace.config.graphs.source:
        raise ExonymError("This project has no graphs. Name them as `source` and `target` under [graphs].")
    setup = workspace.induction_setup  # A missing file is reported before any server starts.
    load(workspace)
    analysis = analyse_corpus(workspace)
    for language in workspace.languages:
        mark_in_corpus(workspace.graph_database, language, mentioned_entities(workspace.store, language))
    return fingerprint(step_fingerprint(workspace.store, "graphs"), analysis, setup)


def _holds(workspace: Workspace, run: Run, decided: Verdicts) -> bool:
    """Whether every approval that a run built on still stands. Newer decisions need no new run."""
    approved = {(pair.source_id, pair.target_id) for pair in decided.approved}
    return runs.seeds_from(workspace.store, run.id, "review") <= approved


def find_pairs(
    workspace: Workspace, settings: InductionSettings, embedding: EmbeddingSettings, decided: Verdicts
) -> Found:
    """Induce from the prepared inputs, and store no run."""
    store, graphs = workspace.store, stored_graphs(workspace)
    seeds = _gather_seeds(workspace, graphs, decided)
    embedded = embed_graphs(workspace, graphs, embedding) if settings.method == "linear" else None
    parallel = workspace.map
    with workspace.progress.step(f"Induce pairs ({settings.method})") as step:
        if embedded:
            source, target = (_in_corpus(workspace, graph) for graph in graphs)
            outcome = induce_linear(graphs, embedded.vectors, seeds, (source, target), settings, parallel)
        else:
            rejected = _numbered(graphs, sorted(decided.rejected))
            source, target = (relations_named(graph, settings.alias_relations) for graph in graphs)
            clues = Clues(
                seeds, rejected, read_translations(store, tables.word_translations), (source, target)
            )
            outcome = induce_bootstrap(graphs, clues, settings, step, parallel)
        step.count("pairs accepted", sum(pair.accepted for pair in outcome.pairs))
        step.count("left for review", sum(not pair.accepted for pair in outcome.pairs))
    for warning in outcome.warnings:
        workspace.progress.warn(warning)
    return Found(seeds, outcome, embedded)


def _new_run(workspace: Workspace, settings: InductionSettings, decided: Verdicts, origin: Provenance) -> Run:
    store, graphs = workspace.store, stored_graphs(workspace)
    found = find_pairs(workspace, settings, workspace.config.embedding, decided)
    with workspace.progress.step("Store the run"), store.transaction():
        summary = {"seeds": len(found.seeds), **found.outcome.summary, "warnings": found.outcome.warnings}
        run = runs.start_run(store, settings.method, origin, asdict(settings), summary)
        runs.store_seeds(store, run.id, graphs, found.seeds)
        _store_outcome(workspace, run, graphs, found.outcome)
        if found.embedded:
            attach_spaces(store, run.id, "graph", workspace.languages, found.embedded.spaces)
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


def _gather_seeds(workspace: Workspace, graphs: Sequence[Graph], decided: Verdicts) -> list[Seed]:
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
