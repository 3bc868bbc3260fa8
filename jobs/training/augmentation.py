"""The pseudo-pair table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from ...augmentation.kinds import kind_vectors
from ...augmentation.pseudo import Transfer, embed_pairs, means_the_entity, transfer_contexts, usable_contexts
from ...core.evidence import Context
from ...core.fingerprints import fingerprint
from ...core.pairs import Pair, PseudoPair
from ...core.progress import Step
from ...glossary.entries import Entry
from ...store.evidence import mentioned_entities, read_contexts
from ...store.pseudo_pairs import replace_pseudo_pairs
from ...store.runs import Run
from ...store.steps import record_step, step_fingerprint
from ...store.vectors import attach_spaces
from ..ingest.loading import conventions
from ..ingest.snapshots import stored_graphs
from ..pairing.embedding import Embedded, embed_graphs
from ..pairing.induction import analyse_inputs
from ..pairing.results import accepted_pairs, glossary, pairs_fingerprint
from ..runtime.workspace import Workspace

_TITLE = "Generate pseudo pairs"
_CONTEXTS_PER_SEED = 300
_LOYAL = 1 / 3  # A name that is translated as its partner less often than this mostly means something else.

Ids = tuple[str, str]
Lent = dict[Ids, list[Context]]
"""Each seed's sentences."""


def augment(workspace: Workspace, run: Run) -> str:
    """Build the run's pseudo pairs if they are missing, and return their fingerprint."""
    config, store, pairs = workspace.config, workspace.store, accepted_pairs(workspace, run)
    settings = config.pseudo_pairs
    digest = fingerprint(
        run.id,
        pairs_fingerprint(pairs),
        step_fingerprint(store, "training pairs"),
        (replace(settings, repeat=1), config.embedding),
    )
    if step_fingerprint(store, "pseudo pairs") == digest:
        workspace.progress.skip(_TITLE)
        return digest
    graphs = stored_graphs(workspace)
    analyse_inputs(workspace)
    embedded, parallel = embed_graphs(workspace, graphs, config.embedding), workspace.map
    with workspace.progress.step(_TITLE) as step:
        transfer = plan_transfer(workspace, run.method, pairs, embedded)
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


def plan_transfer(workspace: Workspace, method: str, pairs: Sequence[Pair], embedded: Embedded) -> Transfer:
    """`linear` teaches every induced pair. `bootstrap` teaches the glossary, from seeds of a like kind."""
    linear, graphs = method == "linear", stored_graphs(workspace)
    taught, contexts = (_as_published if linear else _from_the_glossary)(workspace, pairs)
    kinds = None if linear else [kind_vectors(graph) for graph in graphs]
    return Transfer(
        new_pairs=embed_pairs(
            [(item.source_id, item.target_id) for item in taught], graphs, embedded.vectors, kinds
        ),
        names=[(item.source, item.target) for item in taught],
        template_seeds=embed_pairs(list(contexts), graphs, embedded.vectors, kinds),
        contexts=list(contexts.values()),
        conventions=conventions(workspace),
    )


def _as_published(workspace: Workspace, pairs: Sequence[Pair]) -> tuple[Sequence[Pair], Lent]:
    new = ("induced", "review")
    taught = [pair for pair in pairs if pair.origin in new and pair.source and pair.target]
    return taught, _contexts(workspace, [(p.source_id, p.target_id) for p in pairs if p.origin not in new])


def _from_the_glossary(workspace: Workspace, pairs: Sequence[Pair]) -> tuple[Sequence[Entry], Lent]:
    entries, graph = glossary(workspace, pairs, Step("")), workspace.names[0].graph
    source, target = (mentioned_entities(workspace.store, language) for language in workspace.languages)
    taught = [
        entry
        for entry in entries
        if not entry.attested
        and not (entry.mentions and entry.source_id in source and entry.target_id in target)
    ]
    lenders = [
        (e.source_id, e.target_id) for e in entries if e.attested and e.attested >= _LOYAL * e.mentions
    ]
    lent = _contexts(workspace, lenders)
    return taught, {ids: found for ids, found in lent.items() if means_the_entity(graph.find(ids[0]), found)}


def _contexts(workspace: Workspace, seeds: Sequence[Ids]) -> Lent:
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
