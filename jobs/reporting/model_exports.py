"""Writing a trained model, or a part of one, outside the project."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...core.atomic import is_scratch, replacing_together
from ...core.errors import ExonymError
from ...core.manifest import MANIFEST_FILE, Manifest, read_manifest
from ...formats.lines import write_lines
from ...glossary.lexicon import translated_terms
from ...glossary.lexicon_files import LEXICON_FILE, read_lexicon, write_lexicon
from ..pairing.glossary import require_lexicon
from ..runtime.workspace import Workspace
from ..training.model_job import model_staleness
from ..training.models import Model, trained_models
from ..training.opening import CurrentModel, current_model, require_manifest


def export_arpa(workspace: Workspace, path: Path) -> int:
    from ...smt.arpa import arpa_lines
    from ...smt.folder import read_model

    workspace.inputs.refuse_overwrite(path)
    trained = [both for both in trained_models(workspace) if both[0].engine.has_phrase_table]
    if not trained:
        raise ExonymError("There is no phrase-based model. Run `exonym train --engine phrase` first.")
    newest, _ = min(trained, key=lambda both: model_staleness(*both) is not None)
    model, _ = read_model(newest.folder, require_manifest(newest))
    return write_lines(path, arpa_lines(model.language, model.target.words))


def export_model(model: Model, folder: Path, glossary_only: bool) -> int:
    """Copy a model with the current glossary, and return the number of terms that it translates."""
    earlier = None
    with suppress(ExonymError):
        earlier = read_manifest(folder)
    if glossary_only:
        return _renew_glossary(model.workspace, folder, earlier)
    if not earlier and folder.exists() and not all(map(is_scratch, folder.iterdir())):
        raise ExonymError(f"{folder} is not empty, and is not a model folder. Export to a new folder.")
    if folder.resolve() == model.folder.resolve():
        raise ExonymError(f"{folder} is the project's own copy of the model. Export to another folder.")
    return _copy_model(current_model(model), folder, earlier)


def _renew_glossary(workspace: Workspace, folder: Path, manifest: Manifest | None) -> int:
    if not (manifest and manifest.takes_names):
        raise ExonymError(
            f"{folder} holds no model that takes a glossary. Export an enhanced one, without --glossary-only."
        )
    if (manifest.source_language, manifest.target_language) != workspace.languages:
        raise ExonymError(f"The model in {folder} is for other languages than this project. Check the path.")
    lexicon = require_lexicon(workspace)
    with suppress(ExonymError):  # Names must be written as the corpus was when these weights were trained.
        lexicon = replace(lexicon, convention=read_lexicon(folder / LEXICON_FILE).convention)
    write_lexicon(folder / LEXICON_FILE, lexicon)
    return translated_terms(lexicon)


def _copy_model(model: CurrentModel, folder: Path, earlier: Manifest | None) -> int:
    # The manifest comes first, so that an interrupted export is known for a model and can be repeated.
    names = [MANIFEST_FILE, *(file.name for file in model.folder.iterdir() if file.name != MANIFEST_FILE)]
    with replacing_together([folder / name for name in names]) as copies:
        for name, copy in zip(names, copies, strict=True):
            if name == LEXICON_FILE and model.lexicon:
                write_lexicon(copy, model.lexicon)
            else:
                shutil.copyfile(model.folder / name, copy)
    # A phrase-based model holds the corpus, which must not stay behind in a folder that is passed on.
    former = {LEXICON_FILE, *earlier.architecture.get("sizes", ())} if earlier else set()
    for file in folder.iterdir():
        if is_scratch(file) or (file.name in former and file.name not in names):
            file.unlink()
    return translated_terms(read_lexicon(folder / LEXICON_FILE)) if read_manifest(folder).takes_names else 0
