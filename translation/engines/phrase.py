"""The engine of `smt/`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from .base import Engine, OpenModel

if TYPE_CHECKING:
    from ...core.manifest import Manifest


class PhraseBasedEngine(Engine):
    """Phrase-based statistical translation."""

    name = "phrase"
    training_step = "phrase model"
    takes_names_untrained = True
    # Phrases would move from one sentence into the next, and only a line's first gets its capital.
    one_sentence_at_a_time = True
    has_phrase_table = True

    def open(self, folder: Path, manifest: Manifest, beam: int, device: str, compute_type: str) -> OpenModel:
        from ...smt.folder import open_engine  # Imports Numba.

        decoder = open_engine(folder, manifest, beam, device, compute_type)
        return OpenModel(decoder, decoder.convention)
