"""Step 7: which models a project holds, and when they need training."""

import shutil
from dataclasses import replace
from pathlib import Path

from ..core.errors import ExonymError
from ..core.fingerprints import fingerprint
from ..core.manifest import MANIFEST_FILE, Manifest, read_manifest, write_manifest
from ..nmt.settings import TrainingSettings
from ..store.pseudo_pairs import read_pseudo_texts
from ..store.sentences import read_sentences
from .augmentation import augment
from .config import override
from .induction import induce
from .loading import load_corpus
from .workspace import Workspace


def model_name(baseline: bool) -> str:
    return "baseline" if baseline else "enhanced"


def model_folder(workspace: Workspace, baseline: bool) -> Path:
    return workspace.state / "models" / f"transformer-{model_name(baseline)}"


def trained(workspace: Workspace, baseline: bool) -> Manifest | None:
    folder = model_folder(workspace, baseline)
    return read_manifest(folder) if (folder / MANIFEST_FILE).exists() else None


def require_model(workspace: Workspace, baseline: bool) -> Path:
    """Return a model's folder as it is, with a warning if it is out of date."""
    manifest, command = trained(workspace, baseline), "exonym train" + " --baseline" * baseline
    if manifest is None:
        raise ExonymError(f"The {model_name(baseline)} model has not been trained. Run `{command}` first.")
    if model_is_stale(workspace, manifest, baseline):
        workspace.progress.warn(
            f"The {model_name(baseline)} model is older than its inputs. `{command}` renews it."
        )
    return model_folder(workspace, baseline)


def model_is_stale(workspace: Workspace, manifest: Manifest, baseline: bool) -> bool:
    """Judged without a server, so that translating starts none."""
    try:
        return manifest.provenance.get("files") != _files(workspace, baseline)
    except ExonymError:  # A file has gone, which does not stop anyone using the model.
        return True


def train(workspace: Workspace, baseline: bool, minutes: float | None, workers: int | None) -> Manifest:
    settings = override(workspace.config.training, minutes=minutes, workers=workers)
    if not workspace.config.corpus.train:
        raise ExonymError("This project has no corpus to train on. Name its files as `train` under [corpus].")
    provenance: dict[str, object] = {"corpus": workspace.training_files}
    store, repeat, pseudo = workspace.store, workspace.config.pseudo_pairs.repeat, None
    if baseline:
        workspace.lock()
        load_corpus(workspace)
        rival = trained(workspace, baseline=False)
        if rival and minutes is None and rival.provenance.get("corpus") == workspace.training_files:
            settings = replace(settings, steps=rival.steps, minutes=None, patience=None)
    else:
        run = induce(workspace, None)
        pseudo = augment(workspace, run), repeat
        provenance |= {"run": run.id}
    provenance["files"] = _files(workspace, baseline)

    digest = fingerprint(workspace.training_files, pseudo, _learning(settings))
    title, existing = f"Train the {model_name(baseline)} model", trained(workspace, baseline)
    folder = model_folder(workspace, baseline)
    if existing and existing.fingerprint == digest:
        workspace.progress.skip(title)
        write_manifest(folder, existing := replace(existing, provenance=provenance))
        return existing
    workspace.services.ray()
    work = workspace.state / "training" / folder.name
    from .training import train_model  # Ray may be imported only once it is set up.

    manifest = train_model(
        ((pair.source, pair.target) for pair in read_sentences(store, "train")),
        read_pseudo_texts(store) if pseudo else (),
        [(pair.source, pair.target) for pair in read_sentences(store, "dev")],
        repeat=repeat,
        languages=workspace.languages,
        settings=settings,
        fingerprint=digest,
        provenance=provenance,
        folder=folder,
        work=work,
        title=title,
        progress=workspace.progress,
    )
    shutil.rmtree(work, ignore_errors=True)  # The checkpoints of trainings that were given up.
    return manifest


def _learning(settings: TrainingSettings) -> TrainingSettings:
    """Leave out where training runs, which does not change what it learns."""
    return replace(settings, workers=1, device="auto", storage=None, checkpoint_minutes=1)


def _files(workspace: Workspace, baseline: bool) -> str:
    config = workspace.config
    shared = workspace.training_files, _learning(config.training)
    if baseline:
        return fingerprint(shared)
    pairs = list(filter(Path.exists, [workspace.pairs_digest]))
    return fingerprint(shared, workspace.induction_files, config.embedding, config.pseudo_pairs, pairs)
