"""Writing results to files."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...core.atomic import replacing
from ...core.errors import ExonymError
from ...core.manifest import Manifest, read_manifest
from ...core.pairs import Pair, Paraphrase
from ...formats.lines import file_format, write_lines
from ...formats.spreadsheets import tsv_line
from ...glossary.formats import write_glossary
from ...glossary.lexicon import translated_terms
from ...glossary.lexicon_files import LEXICON_FILE, read_lexicon, write_lexicon
from ...graph.files.export import write_graph
from ...graph.neo4j.snapshots import read_snapshot
from ...store.paraphrases import read_paraphrases
from ...store.pseudo_pairs import read_pseudo_texts
from ...store.sentences import count_sentences, read_sentences
from ..config.file import override
from ..pairing.results import accepted_pairs, current_verdicts, glossary, lexicon, require_run
from ..review.reviewing import spare_review_file
from ..runtime.workspace import Workspace
from ..training.augmentation import augment
from ..training.models import Model, is_stale, require_model, trained_models
from ..training.paraphrasing import store_paraphrases

_PAIR_COLUMNS = ("source_id", "target_id", "source", "target", "confidence", "origin")


def export_pairs(workspace: Workspace, path: Path) -> int:
    if file_format(path) == ".csv":
        raise ExonymError(f"{path}: pairs are written as TSV. For a spreadsheet, use `exonym export review`.")
    workspace.spare_inputs(path)
    run = require_run(workspace)
    columns = (*_PAIR_COLUMNS, "distance") if run.method == "linear" else _PAIR_COLUMNS

    def line(pair: Pair) -> str:
        values = (getattr(pair, column) for column in columns)
        return tsv_line(f"{value:.4f}" if isinstance(value, float) else value or "" for value in values)

    pairs = sorted(
        (pair for pair in accepted_pairs(workspace, run) if pair.source_id),
        key=lambda pair: (-(pair.confidence or 0), pair.distance or 0),
    )
    return write_lines(path, chain([tsv_line(columns)], map(line, pairs))) - 1


def export_glossary(workspace: Workspace, path: Path, reviewed_only: bool) -> int:
    workspace.spare_inputs(path)
    spare_review_file(workspace, path)
    if reviewed_only:
        pairs = current_verdicts(workspace).approved
    else:
        run = require_run(workspace)
        pairs = accepted_pairs(workspace, run)
        if run.method == "linear":
            workspace.progress.warn("Most pairs from `linear` are wrong. Use `bootstrap` for a glossary.")
    with workspace.progress.step("Build the glossary") as step:
        entries = [e for e in glossary(workspace, pairs, step) if e.origin == "review" or not reviewed_only]
        step.counts["entries"] = write_glossary(path, entries, workspace.languages, step)
    return step.counts["entries"]


def export_graph(workspace: Workspace, language: str, path: Path) -> int:
    if language not in workspace.languages:
        raise ExonymError(f"This project has no `{language}` graph. Name {' or '.join(workspace.languages)}.")
    workspace.spare_inputs(path)
    graph = read_snapshot(workspace.graph_database, language, workspace.config.graphs)
    if not len(graph):
        raise ExonymError(f"The `{language}` graph has not been loaded. Run `exonym load` first.")
    return write_graph(path, graph)


def export_corpus(workspace: Workspace, folder: Path, repeat: int | None) -> int:
    store, repeat = workspace.store, override(workspace.config.pseudo_pairs, repeat=repeat).repeat
    workspace.lock()
    run = require_run(workspace)
    if "train" not in count_sentences(store):
        raise ExonymError("This project has no corpus to augment. Name its files as `train` under [corpus].")
    targets = {
        (split, side): folder / f"{split}.{workspace.languages[side]}"
        for split in ("train", "dev")
        for side in (0, 1)
    }
    workspace.spare_inputs(*targets.values())
    augment(workspace, run)

    def training_lines(side: int) -> Iterator[str]:
        yield from (pair.texts[side] for pair in read_sentences(store, "train"))
        for _ in range(repeat):
            yield from (texts[side] for texts in read_pseudo_texts(store))

    for side in (0, 1):
        write_lines(targets["dev", side], (p.texts[side] for p in read_sentences(store, "dev")))
    return max(write_lines(targets["train", side], training_lines(side)) for side in (0, 1))


def export_paraphrases(workspace: Workspace, path: Path) -> int:
    if not workspace.config.corpus.pivot:
        raise ExonymError("Paraphrases need a pivot corpus. Name its files as `pivot` under [corpus].")
    if file_format(path) == ".csv":
        raise ExonymError(f"{path}: paraphrases are written as TSV. Choose another suffix.")
    workspace.spare_inputs(path)
    store_paraphrases(workspace)
    rows = (
        (*each[:2], f"{each.forward:.6g}", f"{each.backward:.6g}")
        for each in read_paraphrases(workspace.store)
    )
    return write_lines(path, map(tsv_line, chain([Paraphrase._fields], rows))) - 1


def export_arpa(workspace: Workspace, path: Path) -> int:
    from ...smt.arpa import arpa_lines
    from ...smt.folder import read_model

    workspace.spare_inputs(path)
    trained = [(manifest, model) for model, manifest in trained_models(workspace) if model.engine == "phrase"]
    if not trained:
        raise ExonymError("There is no phrase-based model. Run `exonym train --engine phrase` first.")
    manifest, newest = min(trained, key=lambda each: is_stale(each[1], each[0]))
    model, _ = read_model(require_model(newest), manifest)
    return write_lines(path, arpa_lines(model.language, model.target.words))


def export_model(model: Model, folder: Path, glossary_only: bool) -> int:
    """Copy a model with the current glossary, and return the number of terms that it translates."""
    workspace, manifest = model.workspace, None
    with suppress(ExonymError):
        manifest = read_manifest(folder)
    if not glossary_only:
        if not manifest and folder.exists() and any(folder.iterdir()):
            raise ExonymError(f"{folder} is not empty, and is not a model folder. Export to a new folder.")
        return _copy_model(require_model(model), folder, manifest)
    if not (manifest and manifest.takes_names):
        raise ExonymError(
            f"{folder} holds no model that takes a glossary. Export an enhanced one, without --glossary-only."
        )
    if (manifest.source_language, manifest.target_language) != workspace.languages:
        raise ExonymError(f"The model in {folder} is for other languages than this project. Check the path.")
    run = require_run(workspace)
    if run.method == "linear":
        raise ExonymError("Most pairs from `linear` are wrong. Induce with `bootstrap` for a glossary.")
    built = lexicon(workspace, accepted_pairs(workspace, run))
    with suppress(ExonymError):  # Names must be written as the corpus was when these weights were trained.
        built = replace(built, convention=read_lexicon(folder / LEXICON_FILE).convention)
    write_lexicon(folder / LEXICON_FILE, built)
    return translated_terms(built)


def _copy_model(source: Path, folder: Path, earlier: Manifest | None) -> int:
    with ExitStack() as copies:  # An earlier export stays whole until every file has been copied.
        for file in source.iterdir():
            shutil.copyfile(file, copies.enter_context(replacing(folder / file.name)))
    # A phrase-based model holds the corpus, which must not stay behind in a folder that is passed on.
    former = {LEXICON_FILE, *earlier.architecture.get("sizes", ())} if earlier else ()
    for file in folder.iterdir():
        if file.name in former and not (source / file.name).exists():
            file.unlink()
    return translated_terms(read_lexicon(folder / LEXICON_FILE)) if read_manifest(folder).takes_names else 0
