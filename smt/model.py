"""A phrase-based model in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .ngrams import ClassModel, LanguageModel
from .paraphrases import ParaphraseTable
from .settings import PhraseSettings
from .table import PhraseTable
from .words import Orthography


@dataclass(frozen=True)
class Target:
    orthography: Orthography
    words: Sequence[str]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}


@dataclass(frozen=True)
class PhraseModel:
    settings: PhraseSettings
    target: Target
    text: NDArray[np.int32]
    """The target side of the corpus, which the table points into."""
    table: PhraseTable
    language: LanguageModel
    classes: ClassModel
    paraphrases: ParaphraseTable
