"""What a user may choose about the pretrained engine."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class PretrainedSettings:
    base_model: str | None = None
    """A name on the Hugging Face Hub, or a folder. By default, one that suits the languages."""

    def base_model_in(self, project: Path) -> str | None:
        """Return `base_model`, where a folder is relative to the project's."""
        if self.base_model and (folder := project / Path(self.base_model).expanduser()).is_dir():
            return str(folder)
        return self.base_model
