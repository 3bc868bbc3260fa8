"""Step 6: the pseudo-pair table."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from ..core.evidence import Context
from ..core.fingerprints import fingerprint
from ..core.graphs import Graph
from ..core.pairs import Pair, PseudoPair
from ..core.progress import Step
from ..corpus.convention import observe_convention
from ..induction.kinds import kind_vectors
from ..induction.pseudo import Placed, Transfer, transfer_contexts, usable_contexts
from ..store.evidence import mentioned_entities, read_contexts
from ..store.pseudo_pairs import replace_pseudo_pairs
from ..store.runs import Run
from ..store.sentences import read_sentences
from ..store.steps import record_step, step_fingerprint
from ..store.vectors import attach_spaces
from .analysis import analyse_corpus
from .embedding import Embedded, embed_graphs
from .loading import take_snapshots
from .results import accepted_pairs, glossary, pairs_fingerprint
from .workspace import Workspace

_TITLE = "Generate pseudo pairs"
_CONTEXTS_PER_SEED = 300

Ids = tuple[str, str]


def augment(workspace: Workspace, run: Run) -> str:
    """Build the run's pseudo pairs if they are missing, and return their fingerprint."""
    config, store, pairs = workspace.config, workspace.store, accepted_pairs(workspace, run)
    settings = config.pseudo_pairs
    digest = fingerprint(
        run.id,
        pairs_fingerprint(pairs),
        step_fingerprint(store, "training pairs"),
        (settings.per_pair, settings.context_distance, config.embedding),
    )
    if step_fingerprint(store, "pseudo pairs") == digest:
        workspace.progress.skip(_TITLE)
        return digest
    graphs = [index.graph for index in take_snapshots(workspace)]
    analyse_corpus(workspace)
    embedded, parallel = embed_graphs(workspace, graphs), workspace.map
    with workspace.progress.step(_TITLE) as step:
        transfer = _plan(workspace, run, pairs, graphs, embedded)
        step.total = len(transfer.names)
        step.counts = {"pseudo pairs": 0, "seeds with sentences": len(transfer.contexts), "names taught": 0}
        made = step.track(transfer_contexts(transfer, settings, parallel))
        with store.transaction():
            replace_pseudo_pairs(store, run.id, _counted(made, step))
            step.count("names without a fitting seed", len(transfer.names) - step.counts["names taught"])
            attach_spaces(store, run.id, "graph", workspace.languages, embedded.spaces)
            record_step(store, "pseudo pairs", digest, step.counts)
    if not step.counts["pseudo pairs"]:
        workspace.progress.warn("No pseudo pairs were made: no unseen name has a fitting seed in the corpus.")
    return digest


def _counted(groups: Iterator[list[PseudoPair]], step: Step) -> Iterator[PseudoPair]:
    for group in groups:
        step.count("names taught", bool(group))
        step.count("pseudo pairs", len(group))
        yield from group


def _plan(
    workspace: Workspace, run: Run, pairs: Sequence[Pair], graphs: Sequence[Graph], embedded: Embedded
) -> Transfer:
    """`linear` teaches every induced pair. `bootstrap` teaches the glossary, from seeds of a like kind."""
    if run.method == "linear":
        kinds = None
        lenders = [pair for pair in pairs if pair.origin not in ("induced", "review")]
        taught = [
            (p, p.source, p.target)
            for p in pairs
            if p.origin in ("induced", "review") and p.source and p.target
        ]
    else:
        kinds = [kind_vectors(graph) / np.sqrt(2, dtype=np.float32) for graph in graphs]
        entries = glossary(workspace, pairs, Step(""))
        source, target = (mentioned_entities(workspace.store, language) for language in workspace.languages)
        attested = {(entry.source_id, entry.target_id) for entry in entries if entry.attested}
        lenders = [pair for pair in pairs if (pair.source_id, pair.target_id) in attested]
        taught = [
            (entry, entry.source, entry.target)
            for entry in entries
            if not entry.attested
            and not (entry.mentions and entry.source_id in source and entry.target_id in target)
        ]
    contexts = _contexts(workspace, [(pair.source_id, pair.target_id) for pair in lenders])

    def place(ids: Sequence[Ids]) -> Placed:
        rows = [
            np.array([graph.index.get(pair[side], -1) for pair in ids], int)
            for side, graph in enumerate(graphs)
        ]
        vectors = [table[at] * (at >= 0)[:, None] for table, at in zip(embedded.vectors, rows, strict=True)]
        if kinds is None:
            return Placed(ids, (vectors[0], vectors[1]), None)
        sides = np.hstack([table[at] * (at >= 0)[:, None] for table, at in zip(kinds, rows, strict=True)])
        # A corrected pair may have no target entity, and then its source alone decides the kind.
        return Placed(
            ids, (vectors[0], vectors[1]), sides * np.where(rows[1] < 0, 2, 1).astype(np.float32)[:, None]
        )

    sample = list(islice(read_sentences(workspace.store, "train"), 1000))
    return Transfer(
        borrowers=place([(pair.source_id, pair.target_id) for pair, _, _ in taught]),
        names=[(source, target) for _, source, target in taught],
        lenders=place(list(contexts)),
        contexts=list(contexts.values()),
        conventions=(
            observe_convention(workspace.tokenisers[0], [pair.source for pair in sample]),
            observe_convention(workspace.tokenisers[1], [pair.target for pair in sample]),
        ),
    )


def _contexts(workspace: Workspace, seeds: Sequence[Ids]) -> dict[Ids, list[Context]]:
    source, target = workspace.names
    names = {
        (s, t): sorted(product(source.keys_of(source.graph.find(s)), target.keys_of(target.graph.find(t))))
        for s, t in seeds
    }
    found = read_contexts(
        workspace.store, {pair for group in names.values() for pair in group}, _CONTEXTS_PER_SEED
    )
    usable = {
        ids: usable_contexts([c for pair in group for c in found.get(pair, [])])
        for ids, group in names.items()
    }
    return {ids: contexts for ids, contexts in usable.items() if contexts}
