"""What an engine says about itself. Other code asks these attributes, and never tests its name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

if TYPE_CHECKING:
    from ...core.manifest import Decoder, Manifest
    from ...corpus.convention import Convention


class OpenModel(NamedTuple):
    decoder: Decoder
    convention: Convention | None = None
    """How its target side is written, from an engine that `takes_names_untrained`."""


class Engine(ABC):
    """One way to translate."""

    name: ClassVar[str]
    """As in `--engine` and in a model's manifest."""
    training_step: ClassVar[str | None] = None
    """The step of `jobs/runtime/steps.py` that trains it, or None if it cannot be trained."""
    budget_in_steps: ClassVar[bool] = False
    """Whether a fair baseline trains for as many steps as the enhanced model, and not as many minutes."""
    takes_names_untrained: ClassVar[bool] = False
    """Whether every model can use a glossary, and not only one that has learnt to copy names."""
    one_sentence_at_a_time: ClassVar[bool] = False
    """Whether a line must be split into sentences even when it is short enough."""
    has_phrase_table: ClassVar[bool] = False
    """Whether its models hold a phrase table and an n-gram model, to measure and to export."""
    uses_gpu: ClassVar[bool] = False

    @abstractmethod
    def open(self, folder: Path, manifest: Manifest, beam: int, device: str, compute_type: str) -> OpenModel:
        """Read a model folder. The last three arguments are `Translator`'s."""
