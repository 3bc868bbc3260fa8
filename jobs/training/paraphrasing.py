"""Paraphrases of the source language: from a pivot corpus, and from the graph's aliases."""

from collections import defaultdict
from collections.abc import Iterator

from ...core.errors import ExonymError
from ...core.identifiers import relations_named
from ...core.pairs import Paraphrase
from ...core.progress import Step
from ...corpus.convention import Convention
from ...corpus.folding import fold
from ...corpus.parallel import read_pairs
from ...corpus.tokens import Tokeniser
from ...induction.bootstrap.aliases import alias_clusters
from ...servers.ray.session import cpus
from ...smt.bitext import folded, link_words, read_bitext
from ...smt.extraction import Extractor
from ...smt.paraphrases import alias_paraphrases
from ...smt.pivoting import pivot
from ...store.paraphrases import replace_paraphrases
from ...store.steps import record_step, step_fingerprint
from ..ingest.snapshots import stored_graphs
from ..runtime.workspace import Workspace

PARAPHRASES = "paraphrases"

_TITLE = "Find paraphrases"


def store_paraphrases(workspace: Workspace) -> None:
    """Bring the stored paraphrases up to date with the pivot corpus."""
    digest, store = workspace.pivot_files, workspace.store
    workspace.lock()
    if step_fingerprint(store, PARAPHRASES) == digest:
        if workspace.config.corpus.pivot:
            workspace.progress.skip(_TITLE)
        return
    if not workspace.config.corpus.pivot:
        with store.transaction():
            replace_paraphrases(store, [])
            record_step(store, PARAPHRASES, digest, {})
        return
    with workspace.progress.step(_TITLE) as step:
        found = _pivot(workspace, step)
        with store.transaction():
            step.done, step.total = 0, None
            replace_paraphrases(store, step.track(found))
            step.count("paraphrases", int(step.done))
            record_step(store, PARAPHRASES, digest, step.counts)


def aliases_as_paraphrases(workspace: Workspace) -> Iterator[Paraphrase]:
    graph, index = stored_graphs(workspace)[0], workspace.names[0]
    clusters = alias_clusters(graph, relations_named(graph, workspace.config.induction.alias_relations))
    names: defaultdict[str, list[str]] = defaultdict(list)
    for entity in graph.entities:
        names[clusters.get(entity.id, [entity.id])[0]] += entity.names
    several = (own for own in names.values() if len(own) > 1)
    return alias_paraphrases([phrase_of(workspace, index.term(name)) for name in own] for own in several)


def phrase_of(workspace: Workspace, text: str) -> str:
    """Return source text as the paraphrases have it."""
    return " ".join(workspace.tokenisers[0].split(fold(text)))


def _pivot(workspace: Workspace, step: Step) -> Iterator[Paraphrase]:
    corpus = workspace.config.corpus
    paths, languages = workspace.paths(corpus.pivot), workspace.pivot_languages
    pairs = (pair.texts for pair in read_pairs(paths, languages, corpus.encoding, step))
    convention = Convention(Tokeniser(languages[1]), segmented=False, escaped=False, lower_case=False)
    bitext = read_bitext(pairs, workspace.tokenisers[0], convention, workspace.map)
    if 2 * len(bitext.target.tokens) < len(bitext.source.tokens) and not corpus.pivot_language:
        raise ExonymError(
            f"{paths[-1]} has under half the words of its source, so its language may write no spaces. "
            "Name it as `pivot_language` under [corpus]."
        )
    links = link_words(bitext, cpus(), workspace.map, step)
    extractor = Extractor.of(bitext.source, folded(bitext.target), links, workspace.config.phrase.longest)
    return pivot(extractor, bitext.source, workspace.map)
