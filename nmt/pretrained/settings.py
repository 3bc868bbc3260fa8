"""What a user may choose about the pretrained engine."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PretrainedSettings:
    base_model: str | None = None
    """A name on the Hugging Face Hub, or a folder. By default, one that suits the languages."""
