"""Training a model folder from streams of sentence pairs. Import this only once Ray is attached."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pyarrow.fs import FileSystem, LocalFileSystem  # pyright: ignore[reportPrivateImportUsage]

from ..core.errors import ExonymError
from ..core.manifest import Manifest
from ..core.progress import Progress
from ..nmt.folder import ENGINE, write_model
from ..nmt.preparation import prepare
from ..nmt.presets import recipe_for
from ..nmt.settings import TrainingSettings
from .training_resources import attached_nodes, place_workers
from .training_run import run_training


def train_model(
    pairs: Iterable[tuple[str, str]],
    pseudo_pairs: Iterable[tuple[str, str]],
    dev: Sequence[tuple[str, str]],
    *,
    repeat: int,
    languages: tuple[str, str],
    settings: TrainingSettings,
    fingerprint: str,
    provenance: dict[str, Any],
    folder: Path,
    work: Path,
    title: str,
    progress: Progress,
) -> Manifest:
    """Train on `pairs` plus `repeat` times `pseudo_pairs`, and replace `folder` with the model.

    Called again with the same fingerprint and text after an interruption, it resumes.
    """
    placement = place_workers(settings, attached_nodes(), work)
    recipe = recipe_for(settings)
    work.mkdir(parents=True, exist_ok=True)
    filesystem, root = _open_storage(placement.storage)
    with progress.step(f"{title}: subwords") as step:
        subwords, data = prepare(
            pairs, pseudo_pairs, dev, repeat=repeat, recipe=recipe, scratch=work, step=step
        )

    # Ray Train resumes any run of this name, and weights fit only their own subwords and architecture.
    shape = hashlib.sha256(subwords.model + repr(recipe.architecture).encode()).hexdigest()[:8]
    name = f"{fingerprint}-{shape}"
    with progress.step(title, total=100) as step:
        final = run_training(name, data, recipe, settings, placement, work, step)
        step.done = 100
        step.count("steps", final.position.steps)

    manifest = Manifest(
        engine=ENGINE,
        source_language=languages[0],
        target_language=languages[1],
        steps=final.position.steps,
        minutes=round(final.position.seconds / 60, 3),
        fingerprint=fingerprint,
        architecture=asdict(recipe.architecture),
        provenance=provenance,
    )
    with _replacing_folder(folder) as staging:
        write_model(staging, manifest, final.kept_weights, subwords)
    filesystem.delete_dir(f"{root}/{name}")
    return manifest


def _open_storage(storage: str) -> tuple[Any, str]:
    try:
        filesystem, root = FileSystem.from_uri(storage) if "://" in storage else (LocalFileSystem(), storage)
        filesystem.create_dir(root)
    except (OSError, ValueError) as error:
        raise ExonymError(f"Cannot keep checkpoints in {storage} ({error}). Check `storage`.") from error
    return filesystem, root


@contextmanager
def _replacing_folder(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, which takes the place of `folder` if the block succeeds."""
    new, old = (folder.with_name(f".{folder.name}.{age}") for age in ("new", "old"))
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    yield new
    # No portable call swaps two folders. A crash between these leaves the checkpoint to finish from.
    with suppress(FileNotFoundError):
        folder.rename(old)
    new.rename(folder)
    shutil.rmtree(old, ignore_errors=True)
