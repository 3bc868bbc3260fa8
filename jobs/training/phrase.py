"""Training the phrase-based engine, which takes minutes and so keeps no checkpoints."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from ...core.annotation import Sentence
from ...core.atomic import replacing_folder
from ...core.errors import ExonymError
from ...core.fingerprints import fingerprint
from ...core.manifest import Manifest, write_manifest
from ...core.pairs import Paraphrase
from ...glossary.lexicon import Lexicon
from ...glossary.lexicon_files import LEXICON_FILE, write_lexicon
from ...glossary.linking import Linker
from ...servers.ray.session import cpus
from ...smt.bitext import Bitext, read_bitext
from ...smt.folder import copy_tables, describe, read_model
from ...smt.paraphrases import ParaphraseTable, encode_paraphrases
from ...smt.settings import PhraseSettings
from ...smt.training import build_tables, tune_system
from ...store.paraphrases import read_paraphrases
from ...store.sentences import read_sentences
from ..ingest.loading import conventions, load_corpus
from ..pairing.induction import induce
from ..pairing.results import accepted_pairs, lexicon
from ..runtime.workspace import Workspace
from .models import Model, files_behind, glossary_inputs, pairs_digest
from .paraphrasing import aliases_as_paraphrases, store_paraphrases


@dataclass(frozen=True)
class Recipe:
    """What makes one system of the tables that all share."""

    title: str
    settings: PhraseSettings
    minutes: float | None
    paraphrases: ParaphraseTable
    names: Lexicon | None
    dev: Sequence[tuple[str, str]]


def train_phrase_model(model: Model, minutes: float | None, restart: bool) -> Manifest:
    workspace, config, settings = model.workspace, model.workspace.config, model.phrase
    started = time.monotonic()
    if not (model.baseline or config.has_graphs or config.corpus.pivot):
        raise ExonymError(
            "The enhanced model needs graphs or a `pivot` corpus, and this project has neither. "
            "Add them, or use --baseline."
        )
    run = induce(workspace, None) if config.has_graphs and not model.baseline else None
    workspace.lock()
    load_corpus(workspace)
    # Most pairs from `linear` are wrong.
    names = lexicon(workspace, accepted_pairs(workspace, run)) if run and run.method != "linear" else None
    recipe = gather_recipe(workspace, f"Tune the {model.name} model", settings, minutes, names, bool(run))
    provenance = {
        "corpus": workspace.training_files,
        "tables": tables_digest(workspace),
        "files": files_behind(model, bool(names)),
        "pairs": pairs_digest(workspace),
        **({"run": run.id} if run else {}),
        **(glossary_inputs(workspace) if names else {}),
    }
    digest = fingerprint(workspace.training_files, settings, minutes, recipe.paraphrases, bool(names))
    if (existing := _whole(model)) and existing.fingerprint == digest and not restart:
        workspace.progress.skip(recipe.title)
        return _finish(model.folder, replace(existing, provenance=provenance), names)

    donor = None if restart else _with_tables(model, provenance["tables"])
    tables = donor or read_corpus(workspace)
    workspace.unlock()
    with replacing_folder(model.folder) as staging:
        if isinstance(tables, Path):
            copy_tables(tables, staging)
        else:
            build_tables(staging, tables, settings, cpus(), workspace.map, workspace.progress)
        del tables
        return make_system(workspace, staging, recipe, started, digest, provenance)


def gather_recipe(
    workspace: Workspace,
    title: str,
    settings: PhraseSettings,
    minutes: float | None,
    names: Lexicon | None,
    aliases: bool,
) -> Recipe:
    given: Iterable[Paraphrase] = ()
    if settings.paraphrasing != "none":
        store_paraphrases(workspace)
        given = chain(aliases_as_paraphrases(workspace) if aliases else (), read_paraphrases(workspace.store))
    dev = [pair.texts for pair in read_sentences(workspace.store, "dev")]
    if settings.rounds and not dev:
        workspace.progress.warn("There is no dev set to tune on, so the weights are the starting ones.")
    return Recipe(title, settings, minutes, encode_paraphrases(given), names, dev)


def tables_digest(workspace: Workspace) -> str:
    return fingerprint(
        workspace.training_files, workspace.config.phrase.longest, workspace.config.phrase.order
    )


def read_corpus(workspace: Workspace) -> Bitext:
    with workspace.progress.step("Read the corpus for the phrase table") as step:
        pairs = step.track(pair.texts for pair in read_sentences(workspace.store, "train"))
        return read_bitext(pairs, workspace.tokenisers[0], conventions(workspace)[1], workspace.map)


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
    manifest = Manifest(
        engine="phrase",
        source_language=workspace.languages[0],
        target_language=workspace.languages[1],
        steps=tuned.rounds,
        minutes=round((time.monotonic() - started) / 60, 3),
        fingerprint=digest,
        architecture=describe(folder, recipe.settings, tuned.weights),
        takes_names=recipe.names is not None,
        provenance=provenance,
    )
    return _finish(folder, manifest, recipe.names)


def _finish(folder: Path, manifest: Manifest, names: Lexicon | None) -> Manifest:
    if names:
        write_lexicon(folder / LEXICON_FILE, names)
    write_manifest(folder, manifest)
    return manifest


def _whole(model: Model) -> Manifest | None:
    """Return the manifest of a model that opens."""
    with suppress(ExonymError):
        if manifest := model.manifest():
            read_model(model.folder, manifest)
        return manifest
    return None


def _with_tables(model: Model, digest: str) -> Path | None:
    """Return the folder of this model or of its rival, if it has the tables that are wanted."""
    for each in (model, replace(model, baseline=not model.baseline)):
        if (manifest := _whole(each)) and manifest.provenance.get("tables") == digest:
            return each.folder
    return None
