"""The files of a converted model. They can share a flat folder with the Hugging Face files of the model."""

import json
from dataclasses import dataclass
from pathlib import Path

from .families import Profile

SERVING_FILE = "serving.json"
CTRANSLATE2_PREFIX = "ctranslate2."
"""Comes before the name of each of CTranslate2's files, one of which is another `config.json`."""
TOKENIZERS_FILE = "subwords.json"
SENTENCEPIECE_FILE = "subwords.model"
"""A model has its subwords in one of these two."""


@dataclass(frozen=True)
class ServingInfo:
    profile: Profile
    end: str
    """The token that ends a sentence."""
    controls: list[str]
    """The tokens that are not text."""
    positions: int
    """The most tokens that the model can read or write."""


def read_serving_info(folder: Path) -> ServingInfo:
    stored = json.loads((folder / SERVING_FILE).read_bytes())
    return ServingInfo(Profile(**stored["profile"]), stored["end"], stored["controls"], stored["positions"])
