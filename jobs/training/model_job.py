"""What the steps that train a model share. Their record is the model's manifest."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...core.errors import ExonymError
from ...core.manifest import Manifest, read_manifest
from ...servers.flocks import is_locked, locked
from ...store.runs import Run, current_run
from ...store.steps import StepRecord
from ..config.file import override
from ..pairing.guard import LossGuard, load_corpus_guarded
from ..pairing.published import published_fingerprint
from ..runtime.job import Job
from ..runtime.steps import Staleness, ensure, job_class, joint_version, staleness, version_of, versioned
from ..runtime.workspace import Workspace
from .models import Model


@dataclass(frozen=True)
class TrainingRequest:
    """The flags of `train` and `run`."""

    minutes: float | None = None
    workers: int | None = None
    restart: bool = False
    accept_loss: bool = False
    base_model: str | None = None


class ModelJob(Job):
    """`run` gathers the text under the project's lock, and `finish` trains on it without."""

    def __init__(self, model: Model, request: TrainingRequest) -> None:
        super().__init__(model.workspace)
        self.model = model
        self.request = request
        self.settings = override(model.settings, minutes=request.minutes, workers=request.workers)
        self.guard = LossGuard.of(model.workspace, request.accept_loss)

    @abstractmethod
    def files_behind(self, takes_names: bool) -> str:
        """Return a fingerprint of the files and settings that such a model's weights depend on."""

    def is_enhanced(self) -> bool:
        """Whether it learns from more than the corpus, so that a baseline would differ from it."""
        return not self.model.baseline

    @property
    def work(self) -> Path:
        """The folder for whatever an interrupted training goes on from."""
        return self.workspace.inputs.state / "training" / self.model.folder.name

    def stored(self) -> StepRecord | None:
        if self.request.restart or not (manifest := self.model.manifest()):
            return None
        provenance = manifest.provenance
        return StepRecord(manifest.fingerprint, provenance.get("version", 1), files=provenance.get("files"))

    def version(self) -> int:
        return joint_version("corpus", self.step) if self.model.baseline else super().version()

    def files_fingerprint(self) -> str:
        return self.files_behind(read_manifest(self.model.folder).takes_names)

    def provenance(self, run: Run | None, takes_names: bool) -> dict[str, Any]:
        """Say what a model trained now is made from, in terms that a reader can check without a server.

        Call this and `glossary_provenance` before reading the pairs. A review takes no project lock, and one
        made in between must leave the model looking older than it is, never newer.
        """
        inputs = self.workspace.inputs
        made_from = {
            "version": self.version(),
            "corpus": inputs.training_files,
            "files": self.files_behind(takes_names),
            "pairs": published_fingerprint(inputs),
        }
        return made_from | {"run": run.id} if run else made_from

    def load_corpus(self) -> None:
        """Load the corpus alone. It may shrink freely until something has been made from it."""
        in_use = self.model.folder.exists() or current_run(self.workspace.servers.postgres())
        load_corpus_guarded(self.workspace, self.guard if in_use else LossGuard(max_lost=1))


def train(model: Model, request: TrainingRequest) -> Manifest:
    """Bring a model, and all that it learns from, up to date."""
    workspace = model.workspace
    job = _job_of(model, request)
    if not workspace.config.corpus.train:
        raise ExonymError("This project has no corpus to train on. Name its files as `train` under [corpus].")
    lock = job.work.with_suffix(".lock")
    lock.parent.mkdir(parents=True, exist_ok=True)
    if is_locked(lock):
        workspace.progress.warn(f"Waiting for another training of the {model.name} model to finish.")
    with locked(lock):
        ensure(job, force=request.restart)
        return read_manifest(model.folder)


def train_both(enhanced: Model, request: TrainingRequest) -> None:
    """Train the enhanced model, and then its baseline with the same budget."""
    train(enhanced, request)
    if not _job_of(enhanced, request).is_enhanced():
        return
    # Without minutes of its own, such a baseline takes as many steps as its rival, however long they last.
    train(enhanced.rival, replace(request, minutes=None) if enhanced.engine.budget_in_steps else request)


def model_staleness(model: Model, manifest: Manifest) -> Staleness | None:
    """Say why a model is out of date, without a server. New pairs leave one that takes names up to date."""
    if reason := staleness(_job_of(model, TrainingRequest()), files_only=True):
        return reason
    learnt_the_pairs = not (model.baseline or manifest.takes_names)
    if learnt_the_pairs and manifest.provenance.get("pairs") != published_fingerprint(model.workspace.inputs):
        return Staleness.INPUTS
    return None


def glossary_provenance(workspace: Workspace) -> dict[str, str]:
    """Say what a glossary built now is made from. A model's own serves while its manifest says the same."""
    made_from = {"glossary": versioned(published_fingerprint(workspace.inputs), version_of("glossary"))}
    with suppress(ExonymError):  # A file has gone, which does not stop anyone using the model.
        made_from["induction"] = workspace.inputs.induction_files
    return made_from


def _job_of(model: Model, request: TrainingRequest) -> ModelJob:
    if not model.engine.training_step:
        name = model.engine.name
        raise ExonymError(
            f"The engine `{name}` cannot be trained. It translates as it is: run `exonym induce` if the "
            f"project has graphs, and then `exonym translate --engine {name}`."
        )
    if request.base_model is not None and not model.engine.translates_untrained:
        raise ExonymError(
            f"--base-model does not go with the engine `{model.engine.name}`. Choose an --engine."
        )
    return job_class(model.engine.training_step)(model, request)
