"""Bringing one of a project's models up to date."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...core.errors import ExonymError
from ...core.fingerprints import fingerprint
from ...core.manifest import Manifest, write_manifest
from ...glossary.lexicon import Lexicon
from ...nmt.settings import TrainingSettings
from ...servers.flocks import is_locked, locked
from ...store.pseudo_pairs import read_pseudo_texts
from ..config.file import override
from ..ingest.loading import load_corpus
from ..pairing.induction import induce
from ..pairing.results import accepted_pairs, lexicon
from .augmentation import augment
from .corpus import compose_corpus
from .models import Model, files_behind, glossary_inputs, pairs_digest

if TYPE_CHECKING:
    from .frozen_dataset import FrozenDataset
    from .ray.trainer import Training


def train(model: Model, minutes: float | None, workers: int | None, restart: bool = False) -> Manifest:
    workspace, settings = model.workspace, override(model.settings, minutes=minutes, workers=workers)
    trainings = workspace.state / "training" / model.folder.name
    if not workspace.config.corpus.train:
        raise ExonymError("This project has no corpus to train on. Name its files as `train` under [corpus].")
    trainings.parent.mkdir(parents=True, exist_ok=True)
    if is_locked(lock := trainings.with_suffix(".lock")):
        workspace.progress.warn(f"Waiting for another training of the {model.name} model to finish.")
    with locked(lock):
        if model.engine == "phrase":
            from .phrase import train_phrase_model  # Imports Numba and SciPy.

            return train_phrase_model(model, settings.minutes, restart)
        if restart:
            shutil.rmtree(trainings, ignore_errors=True)
        manifest = _train_network(model, settings, trainings, restart, match_rival=minutes is None)
        shutil.rmtree(trainings, ignore_errors=True)  # With the checkpoints of trainings that were given up.
    return manifest


def _train_network(
    model: Model, settings: TrainingSettings, trainings: Path, restart: bool, match_rival: bool
) -> Manifest:
    """Train, or go on with the interrupted training that had these settings, on what that one pinned."""
    from .frozen_dataset import read_frozen_dataset  # Imports torch.

    workspace, config = model.workspace, model.workspace.config
    work = trainings / fingerprint(
        settings.learning(), model.baseline or (config.embedding, config.pseudo_pairs)
    )
    if pinned := read_frozen_dataset(work):
        run = pinned[0].provenance.get("run")
        workspace.progress.say(
            f"Going on with the interrupted training, on the corpus{f' and run {run}' * bool(run)} "
            "that it started with. `exonym train --restart` starts again from what is there now."
        )
    else:
        pinned = _pin(model, settings, work, restart, match_rival)
        workspace.unlock()
    return pinned if isinstance(pinned, Manifest) else _train_pinned(model, settings, work, restart, *pinned)


def _pin(
    model: Model, settings: TrainingSettings, work: Path, restart: bool, match_rival: bool
) -> "tuple[FrozenDataset, Lexicon | None] | Manifest":
    """Gather what to train on, or return the model's manifest if it has learnt just that."""
    workspace = model.workspace
    provenance: dict[str, object] = {"corpus": workspace.training_files}
    repeat, run, taught = workspace.config.pseudo_pairs.repeat, None, None
    if model.baseline:
        workspace.lock()
        load_corpus(workspace)
        rival = replace(model, baseline=False).manifest()
        if rival and match_rival and rival.provenance.get("corpus") == workspace.training_files:
            settings = settings.for_steps(rival.steps)
    else:
        run = induce(workspace, None)
        taught = augment(workspace, run), repeat
        provenance |= {"run": run.id, "pairs": pairs_digest(workspace)}
    # The published method has pseudo pairs alone, and its pairs are too often wrong to be forced on a search.
    copies = bool(run and run.method != "linear" and settings.copy_share)
    provenance["files"] = files_behind(model, copies)

    digest = fingerprint(workspace.training_files, taught, settings.learning())
    existing = None if restart else model.manifest()
    if existing and existing.fingerprint == digest:
        workspace.progress.skip(_title(model))
        write_manifest(
            model.folder, existing := replace(existing, provenance=existing.provenance | provenance)
        )
        return existing
    names = lexicon(workspace, accepted_pairs(workspace, run)) if run and copies else None
    training = _training(model, settings, digest, work)
    from .frozen_dataset import FrozenDataset, write_frozen_dataset
    from .ray.trainer import prepare_corpus

    corpus = compose_corpus(
        workspace, settings, read_pseudo_texts(workspace.store) if run else (), repeat, names
    )
    subwords, data = prepare_corpus(training, corpus)
    provenance |= glossary_inputs(workspace) if names else {}
    write_frozen_dataset(
        work,
        pin := FrozenDataset(digest, settings, provenance, np.frombuffer(subwords.model, np.uint8), data),
        names,
    )
    return pin, names


def _train_pinned(
    model: Model,
    asked: TrainingSettings,
    work: Path,
    restart: bool,
    pin: "FrozenDataset",
    names: Lexicon | None,
) -> Manifest:
    budget = {name: getattr(pin.settings, name) for name in ("minutes", "steps", "epochs", "patience")}
    training = replace(_training(model, replace(asked, **budget), pin.fingerprint, work), restart=restart)
    from ...nmt.subwords import Subwords
    from .ray.trainer import Prepared, train_model

    prepared = Prepared(Subwords(pin.subwords.tobytes()), pin.data)
    return train_model(training, prepared, model.workspace.languages, pin.provenance, names)


def _training(model: Model, settings: TrainingSettings, digest: str, work: Path) -> "Training":
    model.workspace.services.ray()
    from .ray.trainer import Training  # Ray may be imported only once it is set up.

    return Training(_title(model), settings, digest, model.folder, work.parent, model.workspace.progress)


def _title(model: Model) -> str:
    return f"Train the {model.name} model"
