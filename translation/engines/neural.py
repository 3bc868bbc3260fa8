"""The two engines of `nmt/`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from .base import Engine, OpenModel

if TYPE_CHECKING:
    from ...core.manifest import Manifest


class _NetworkEngine(Engine):
    training_step = "neural model"
    budget_in_steps = True
    uses_gpu = True

    def open(self, folder: Path, manifest: Manifest, beam: int, device: str, compute_type: str) -> OpenModel:
        from ...nmt.folder import open_engine  # Imports torch.

        return OpenModel(open_engine(folder, manifest, beam, device, compute_type))


class TransformerEngine(_NetworkEngine):
    """A Transformer, trained from scratch."""

    name = "transformer"


class RecurrentEngine(_NetworkEngine):
    """RNMT, an LSTM encoder and decoder with attention, trained from scratch."""

    name = "rnn"
