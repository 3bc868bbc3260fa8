"""Which models a project holds, and when they need training."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from ...core.errors import ExonymError
from ...core.fingerprints import fingerprint
from ...core.manifest import MANIFEST_FILE, Manifest, read_manifest, write_manifest
from ...glossary.lexicon_files import LEXICON_FILE, write_lexicon
from ...nmt.settings import EngineName, TrainingSettings
from ...smt.settings import PhraseSettings
from ..config.file import override
from ..pairing.results import accepted_pairs, lexicon, require_run
from ..pairing.results import is_stale as run_is_stale
from ..pairing.write_back import record_pairs
from ..runtime.workspace import Workspace


@dataclass(frozen=True)
class Model:
    """One of the models that a project can hold."""

    workspace: Workspace
    engine: EngineName
    baseline: bool

    @classmethod
    def of(cls, workspace: Workspace, engine: str | None, baseline: bool) -> "Model":
        return cls(workspace, override(workspace.config.training, engine=engine).engine, baseline)

    @property
    def name(self) -> str:
        return "baseline" if self.baseline else "enhanced"

    @property
    def folder(self) -> Path:
        return self.workspace.state / "models" / f"{self.engine}-{self.name}"

    @property
    def settings(self) -> TrainingSettings:
        settings = replace(self.workspace.config.training, engine=self.engine)
        return replace(settings, copy_share=0, relation_constraint=False) if self.baseline else settings

    @property
    def phrase(self) -> PhraseSettings:
        settings = self.workspace.config.phrase
        return replace(settings, paraphrasing="none") if self.baseline else settings

    def manifest(self) -> Manifest | None:
        return read_manifest(self.folder) if (self.folder / MANIFEST_FILE).exists() else None


def trained_models(workspace: Workspace) -> list[tuple[Model, Manifest]]:
    """Each baseline comes before its enhanced model."""
    models = (
        Model(workspace, engine, baseline) for engine in get_args(EngineName) for baseline in (True, False)
    )
    return [(model, manifest) for model in models if (manifest := model.manifest())]


def require_model(model: Model) -> Path:
    """Return a model's folder with the current glossary in it, and warn if the weights are out of date."""
    workspace, manifest = model.workspace, model.manifest()
    engine = f" --engine {model.engine}" * (model.engine != workspace.config.training.engine)
    command = f"exonym train{engine}" + " --baseline" * model.baseline
    if manifest is None:
        raise ExonymError(f"The {model.name} model has not been trained. Run `{command}` first.")
    if is_stale(model, manifest):
        workspace.progress.warn(f"The {model.name} model is older than its inputs. `{command}` renews it.")
    if manifest.takes_names:
        _renew_glossary(model, manifest)
    return model.folder


def _renew_glossary(model: Model, manifest: Manifest) -> None:
    """Start Postgres only if something on this machine has changed, or other machines may have used it."""
    workspace, known = model.workspace, manifest.provenance
    shared = workspace.config.servers.with_environment().postgres_url
    if not shared and known.items() >= glossary_inputs(workspace).items():
        return
    run = require_run(workspace)
    pairs = accepted_pairs(workspace, run)
    record_pairs(workspace, run, pairs)
    inputs = glossary_inputs(workspace)
    if run.method == "linear":
        workspace.progress.warn("Most pairs from `linear` are wrong, so the model keeps its glossary.")
        return
    if known.get("glossary") != inputs["glossary"]:
        write_lexicon(model.folder / LEXICON_FILE, lexicon(workspace, pairs))
    if run_is_stale(workspace, run):
        inputs["induction"] = ""  # So that the warning comes again.
    if not known.items() >= inputs.items():
        write_manifest(model.folder, replace(manifest, provenance=known | inputs))


def glossary_inputs(workspace: Workspace) -> dict[str, str]:
    inputs = {"glossary": pairs_digest(workspace)}
    with suppress(ExonymError):  # A file has gone, which does not stop anyone using the model.
        inputs["induction"] = workspace.induction_files
    return inputs


def is_stale(model: Model, manifest: Manifest) -> bool:
    """Judged without a server, so that translating starts none. New pairs leave a model that copies fresh."""
    if not (model.baseline or manifest.takes_names) and manifest.provenance.get("pairs") != pairs_digest(
        model.workspace
    ):
        return True
    try:
        return manifest.provenance.get("files") != files_behind(model, manifest.takes_names)
    except ExonymError:  # A file has gone, which does not stop anyone using the model.
        return True


def pairs_digest(workspace: Workspace) -> str:
    return fingerprint(list(filter(Path.exists, [workspace.pairs_digest])))


def files_behind(model: Model, copies: bool) -> str:
    workspace, config = model.workspace, model.workspace.config
    if model.engine == "phrase":
        taught = model.baseline or (workspace.pivot_files, copies or workspace.induction_files)
        return fingerprint(workspace.training_files, model.phrase, taught)
    shared = workspace.training_files, model.settings.learning()
    if model.baseline:
        return fingerprint(shared)
    return fingerprint(shared, copies or workspace.induction_files, config.embedding, config.pseudo_pairs)
