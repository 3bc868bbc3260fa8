"""The models that a project can hold."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import ExonymError
from ...core.manifest import MANIFEST_FILE, Manifest, read_manifest
from ...nmt.settings import TrainingSettings
from ...translation.engines import ENGINES, Engine, engine_named
from ..runtime.workspace import Workspace


@dataclass(frozen=True)
class Model:
    """One engine's baseline or enhanced model, trained or not."""

    workspace: Workspace
    engine: Engine
    baseline: bool

    @classmethod
    def of(cls, workspace: Workspace, engine: str | None, baseline: bool) -> "Model":
        """Without an `engine`, take that of the settings."""
        return cls(workspace, engine_named(engine or workspace.config.training.engine), baseline)

    @property
    def name(self) -> str:
        return "baseline" if self.baseline else "enhanced"

    @property
    def folder(self) -> Path:
        return self.workspace.inputs.state / "models" / f"{self.engine.name}-{self.name}"

    @property
    def rival(self) -> "Model":
        """The baseline of an enhanced model, and the other way round."""
        return replace(self, baseline=not self.baseline)

    @property
    def settings(self) -> TrainingSettings:
        settings = replace(self.workspace.config.training, engine=self.engine.name)
        if self.engine.translates_untrained:  # The constraint trains embeddings, which tuning leaves alone.
            settings = replace(settings, relation_constraint=False)
        return replace(settings, copy_share=0, relation_constraint=False) if self.baseline else settings

    @property
    def command(self) -> str:
        """What a user types to train it."""
        words = ["exonym train"]
        if self.engine.name != self.workspace.config.training.engine:
            words.append(f"--engine {self.engine.name}")
        if self.baseline:
            words.append("--baseline")
        return " ".join(words)

    def manifest(self) -> Manifest | None:
        return read_manifest(self.folder) if (self.folder / MANIFEST_FILE).exists() else None

    def takes_names(self) -> bool:
        """Whether it is trained and uses a glossary. A damaged model uses none."""
        with suppress(ExonymError):
            return read_manifest(self.folder).takes_names
        return False


def all_models(workspace: Workspace) -> list[Model]:
    """List the models that could be trained, each baseline before its enhanced model."""
    engines = (engine for engine in ENGINES.values() if engine.training_step)
    return [Model(workspace, engine, baseline) for engine in engines for baseline in (True, False)]


def trained_models(workspace: Workspace) -> list[tuple[Model, Manifest]]:
    return [(model, manifest) for model in all_models(workspace) if (manifest := model.manifest())]
