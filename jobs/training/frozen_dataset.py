"""All that a training learns from, kept beside its checkpoints, so that later refreshes cannot change it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...core.atomic import replacing
from ...core.bundles import read_bundle, write_bundle
from ...glossary.lexicon import Lexicon
from ...glossary.lexicon_files import LEXICON_FILE, read_lexicon, write_lexicon
from ...nmt.dataset import Pairs, Sentences
from ...nmt.preparation import TrainingData
from ...nmt.relations import EncodedRelations
from ...nmt.settings import TrainingSettings


@dataclass(frozen=True)
class Pin:
    fingerprint: str
    settings: TrainingSettings
    provenance: dict[str, Any]
    subwords: np.ndarray
    """The bytes of their model."""
    data: TrainingData


def write_pin(folder: Path, pin: Pin, lexicon: Lexicon | None) -> None:
    (folder / LEXICON_FILE).unlink(missing_ok=True)
    if lexicon:
        write_lexicon(folder / LEXICON_FILE, lexicon)
    with replacing(folder / "pin.npz") as scratch, scratch.open("wb") as file:
        write_bundle(file, pin)


def read_pin(folder: Path) -> tuple[Pin, Lexicon | None] | None:
    if not (folder / "pin.npz").exists():
        return None
    with (folder / "pin.npz").open("rb") as file:
        pin = read_bundle(file, Pin, TrainingSettings, TrainingData, Pairs, Sentences, EncodedRelations)
    return pin, read_lexicon(folder / LEXICON_FILE) if (folder / LEXICON_FILE).exists() else None
