"""A training's data, saved beside its checkpoints, so that it resumes on the same data after a refresh."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ...core.atomic import replacing
from ...core.bundles import read_bundle, write_bundle
from ...glossary.lexicon import Lexicon
from ...glossary.lexicon_files import LEXICON_FILE, read_lexicon, write_lexicon
from ...nmt.dataset import Pairs, Sentences
from ...nmt.preparation import TrainingData
from ...nmt.relations import EncodedRelations
from ...nmt.settings import TrainingSettings

_FILE = "pin.npz"


@dataclass(frozen=True)
class FrozenDataset:
    """The encoded corpus of one training, with the settings and provenance that it started with."""

    FORMER_NAMES: ClassVar = {"Pin": "FrozenDataset"}

    fingerprint: str
    settings: TrainingSettings
    provenance: dict[str, Any]
    subwords: np.ndarray
    """The bytes of the SentencePiece model."""
    data: TrainingData


def write_frozen_dataset(folder: Path, dataset: FrozenDataset, lexicon: Lexicon | None) -> None:
    (folder / LEXICON_FILE).unlink(missing_ok=True)
    if lexicon:
        write_lexicon(folder / LEXICON_FILE, lexicon)
    with replacing(folder / _FILE) as scratch, scratch.open("wb") as file:
        write_bundle(file, dataset)


def read_frozen_dataset(folder: Path) -> tuple[FrozenDataset, Lexicon | None] | None:
    if not (folder / _FILE).exists():
        return None
    with (folder / _FILE).open("rb") as file:
        dataset = read_bundle(
            file, FrozenDataset, TrainingSettings, TrainingData, Pairs, Sentences, EncodedRelations
        )
    return dataset, read_lexicon(folder / LEXICON_FILE) if (folder / LEXICON_FILE).exists() else None
