"""Opening a project's trained models with the current glossary. Nothing is written, not even a cache."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.errors import ExonymError
from ...core.manifest import Manifest
from ...glossary.lexicon import Lexicon
from ..pairing.glossary import current_lexicon, postgres_is_shared
from ..pairing.induction import Induce, require_run
from ..pairing.published import pairs_digest, published_digest
from ..pairing.results import accepted_pairs
from ..runtime.steps import Staleness
from ..runtime.workspace import Workspace
from .model_job import glossary_provenance, model_staleness
from .models import Model

if TYPE_CHECKING:
    from ...translation.translator import Translator


@dataclass(frozen=True)
class CurrentModel:
    """A model's folder, and the glossary to use with it."""

    folder: Path
    lexicon: Lexicon | None = None
    """The project's glossary, if it is newer than the one in the folder."""

    def translator(self, **options: Any) -> "Translator":
        from ...translation.translator import Translator

        return Translator._with_lexicon(self.folder, self.lexicon, **options)


def current_model(model: Model) -> CurrentModel:
    """Find a trained model and the current glossary, and warn if the weights are out of date."""
    manifest = require_manifest(model)
    workspace = model.workspace
    if not manifest.takes_names or _glossary_is_current(workspace, manifest):
        return CurrentModel(model.folder)
    lexicon = current_lexicon(workspace)
    if lexicon is None:
        method = Induce(workspace).result().method
        workspace.progress.warn(f"Most pairs from `{method}` are wrong, so the model keeps its glossary.")
    return CurrentModel(model.folder, lexicon)


def require_manifest(model: Model) -> Manifest:
    """Return the manifest of a trained model, with a warning if it is out of date."""
    manifest = model.manifest()
    if manifest is None:
        raise ExonymError(f"The {model.name} model has not been trained. Run `{model.command}` first.")
    if reason := model_staleness(model, manifest):
        upgraded = reason is Staleness.UPGRADE
        cause = "is from an earlier version of Exonym" if upgraded else "is older than its inputs"
        model.workspace.progress.warn(f"The {model.name} model {cause}. `{model.command}` renews it.")
    return manifest


def _glossary_is_current(workspace: Workspace, manifest: Manifest) -> bool:
    """Ask Postgres only if other machines may have used it."""
    if not manifest.provenance.items() >= glossary_provenance(workspace).items():
        return False
    if not postgres_is_shared(workspace):
        return True
    run = require_run(workspace)
    return pairs_digest(run, accepted_pairs(workspace, run)) == published_digest(workspace.inputs)
