"""What an engine says about itself. Other code asks these attributes, and never tests its name."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ...core.errors import ExonymError

if TYPE_CHECKING:
    from ...core.manifest import Decoder, Manifest
    from ...corpus.convention import Convention
    from ...glossary.lexicon import Lexicon
    from ..memory import TranslationMemory


class OpenModel(NamedTuple):
    decoder: Decoder
    convention: Convention | None = None
    """How its target side is written, from an engine that `takes_names_untrained`."""


@dataclass(frozen=True)
class EngineSetup:
    """All that an engine is given to translate without a model folder."""

    languages: tuple[str, str]
    base_model: str | None
    endpoint: str | None
    beam: int
    device: str
    compute_type: str
    lexicon: Lexicon | None
    memory: TranslationMemory
    settings: Any = None
    """The project's `settings_section`, if there is a project. `base_model` and `endpoint` win over it."""
    project: Path = Path()
    """The folder that paths in `settings` are relative to."""


class Engine:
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
    keeps_markup: ClassVar[bool] = False
    """Whether its decoder is given a line's markup as it stands, and not as placeholders."""
    has_phrase_table: ClassVar[bool] = False
    """Whether its models hold a phrase table and an n-gram model, to measure and to export."""
    uses_gpu: ClassVar[bool] = False
    translates_untrained: ClassVar[bool] = False
    """Whether it has `open_untrained`."""
    settings_section: ClassVar[str | None] = None
    """The section of a project's settings that `open_untrained` is given."""

    def open(self, folder: Path, manifest: Manifest, beam: int, device: str, compute_type: str) -> OpenModel:
        """Read a model folder. The last three arguments are `Translator`'s."""
        raise ExonymError(f"{folder} claims to be a model of `{self.name}`, an engine that has none.")

    def open_untrained(self, setup: EngineSetup) -> Decoder:
        """Get ready to translate with a model that someone else has trained."""
        raise ExonymError(f"`{self.name}` needs a trained model. Run `exonym train --engine {self.name}`.")
