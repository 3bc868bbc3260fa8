"""Making one phrase-based system from the tables that all share, for `train` and for `experiment`."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...core.annotation import Sentence
from ...core.fingerprints import fingerprint
from ...core.identifiers import relations_named
from ...core.manifest import Manifest, write_manifest
from ...core.pairs import Paraphrase
from ...glossary.lexicon import Lexicon
from ...glossary.lexicon_files import LEXICON_FILE, write_lexicon
from ...glossary.linking import Linker
from ...induction.bootstrap.aliases import alias_clusters
from ...smt.bitext import Bitext, read_bitext
from ...smt.folder import describe
from ...smt.paraphrases import ParaphraseTable, alias_paraphrases, encode_paraphrases
from ...smt.settings import PhraseSettings
from ...smt.training import build_endings, tune_system
from ...store.paraphrases import read_paraphrases
from ...store.sentences import read_sentences
from ...translation.engines.phrase import PhraseBasedEngine
from ..ingest.corpus import conventions
from ..ingest.snapshots import stored_graphs
from ..runtime.steps import ensure, joint_version, versioned
from ..runtime.workspace import Workspace
from .paraphrasing import FindParaphrases, phrase_of

_MAX_LINKED_PAIRS = 200_000


@dataclass(frozen=True)
class Recipe:
    """All that one system is made from, besides the tables."""

    title: str
    settings: PhraseSettings
    minutes: float | None
    paraphrases: ParaphraseTable
    names: Lexicon | None
    dev: Sequence[tuple[str, str]]

    @property
    def inflects_names(self) -> bool:
        """Whether the corpus changes the endings of the target's names."""
        return bool(self.names and self.names.inflections[1].changes)


def gather_recipe(
    workspace: Workspace,
    title: str,
    settings: PhraseSettings,
    minutes: float | None,
    names: Lexicon | None,
    aliases: bool,
) -> Recipe:
    """Read the dev set and the paraphrases, with the source graph's `aliases` among them if asked."""
    given: Iterable[Paraphrase] = ()
    if settings.paraphrasing != "none":
        ensure(FindParaphrases(workspace))
        given = chain(
            _aliases_as_paraphrases(workspace) if aliases else (),
            read_paraphrases(workspace.servers.postgres()),
        )
    dev = [pair.texts for pair in read_sentences(workspace.servers.postgres(), "dev")]
    if settings.rounds and not dev:
        workspace.progress.warn("There is no dev set to tune on, so the weights are the starting ones.")
    return Recipe(title, settings, minutes, encode_paraphrases(given), names, dev)


def tables_digest(workspace: Workspace) -> str:
    """Return a fingerprint of all that the phrase table and the language model depend on."""
    phrase = workspace.config.phrase
    digest = fingerprint(workspace.inputs.training_files, phrase.longest, phrase.order)
    return versioned(digest, joint_version("corpus", "phrase model"))


def read_corpus(workspace: Workspace) -> Bitext:
    with workspace.progress.step("Read the corpus for the phrase table") as step:
        pairs = step.track(pair.texts for pair in read_sentences(workspace.servers.postgres(), "train"))
        return read_bitext(
            pairs, workspace.inputs.tokenisers[0], conventions(workspace)[1], workspace.servers.ray_map()
        )


def make_system(
    workspace: Workspace,
    folder: Path,
    recipe: Recipe,
    started: float,
    digest: str,
    provenance: dict[str, Any],
) -> Manifest:
    """Make a model of a folder that holds the tables. The budget counts from `started`, in monotonic time."""
    link = Linker(recipe.names).link if recipe.names else Sentence
    dev = [(link(source), reference) for source, reference in recipe.dev]
    with workspace.progress.step(recipe.title) as step:
        deadline = started + 60 * (recipe.minutes or float("inf"))
        tuned = tune_system(folder, recipe.settings, recipe.paraphrases, dev, deadline, step)
    if recipe.inflects_names:
        with workspace.progress.step("Learn the endings of names") as step:
            texts = (pair.texts for pair in read_sentences(workspace.servers.postgres(), "train"))
            linked = (
                (link(source), reference) for source, reference in list(islice(texts, _MAX_LINKED_PAIRS))
            )
            build_endings(folder, recipe.settings, (pair for pair in linked if pair[0].links), step)
    manifest = Manifest(
        engine=PhraseBasedEngine.name,
        source_language=workspace.languages[0],
        target_language=workspace.languages[1],
        steps=tuned.rounds,
        minutes=round((time.monotonic() - started) / 60, 3),
        fingerprint=digest,
        architecture=describe(folder, recipe.settings, tuned.weights),
        takes_names=recipe.names is not None,
        provenance=provenance,
    )
    return write_system(folder, manifest, recipe.names)


def write_system(folder: Path, manifest: Manifest, names: Lexicon | None) -> Manifest:
    """Write the glossary and then the manifest, which makes the folder a model."""
    if names:
        write_lexicon(folder / LEXICON_FILE, names)
    write_manifest(folder, manifest)
    return manifest


def _aliases_as_paraphrases(workspace: Workspace) -> Iterator[Paraphrase]:
    index = stored_graphs(workspace).names[0]
    graph = index.graph
    clusters = alias_clusters(graph, relations_named(graph, workspace.config.induction.alias_relations))
    names: defaultdict[str, list[str]] = defaultdict(list)
    for entity in graph.entities:
        names[clusters.get(entity.id, [entity.id])[0]] += entity.names
    several = (own for own in names.values() if len(own) > 1)
    return alias_paraphrases([phrase_of(workspace, index.term(name)) for name in own] for own in several)
