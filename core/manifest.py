"""What every model folder says about itself, and what every opened model can do."""

import json
from collections.abc import Sequence
from dataclasses import MISSING, asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Protocol, get_origin, get_type_hints, runtime_checkable

from .annotation import Placeholders, Sentence
from .atomic import replacing
from .errors import ExonymError

FORMAT = 1
"""Raise this only when an older version would misread a folder. Readers ignore extra keys and files."""

MANIFEST_FILE = "manifest.json"


class Decoder(Protocol):
    """An engine's model, opened and ready to translate."""

    def fits(self, sentence: Sentence) -> bool:
        """Whether the sentence is short enough to translate in one piece."""
        ...

    def translate(self, sentences: Sequence[Sentence]) -> list[str]:
        """One translation for each sentence, in order, which holds the name of each of its links."""
        ...


@runtime_checkable
class ChoosesPlaceholders(Protocol):
    """A decoder that says which words it copies best. Any other is given markup as it is given names."""

    @property
    def placeholders(self) -> Placeholders: ...


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format: int = FORMAT
    engine: str
    source_language: str
    target_language: str
    steps: int
    """The updates that training ran. The weights may come from an earlier, better one."""
    minutes: float
    """The part of the time budget that training spent."""
    fingerprint: str
    architecture: dict[str, Any]
    """Whatever the engine needs to rebuild its model."""
    takes_names: bool = False
    """Whether the model has learnt to use the names that a glossary gives it."""
    provenance: dict[str, Any] = field(default_factory=dict)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / MANIFEST_FILE) as scratch:
        text = json.dumps(asdict(manifest), ensure_ascii=False, indent=2)
        scratch.write_text(text + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    try:
        stored = json.loads((folder / MANIFEST_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise ExonymError(
            f"{folder} is not a model folder: it has no {MANIFEST_FILE}. "
            "Make one with `exonym train` and `exonym export model`."
        ) from None
    except (OSError, ValueError) as error:
        raise damaged_model(folder / MANIFEST_FILE, error) from None
    if not isinstance(stored, dict):
        raise damaged_model(folder / MANIFEST_FILE, "it is not a JSON object")
    if isinstance(stored.get("format"), int) and stored["format"] > FORMAT:
        raise newer_model(folder, f"format {stored['format']}")
    hints = get_type_hints(Manifest)
    defaults: dict[str, Any] = {
        f.name: f.default if f.default_factory is MISSING else f.default_factory()
        for f in fields(Manifest)
        if f.name != "format"
    }
    stored = defaults | stored
    for name, hint in hints.items():
        if not isinstance(stored.get(name), (int, float) if hint is float else get_origin(hint) or hint):
            raise damaged_model(folder / MANIFEST_FILE, f"`{name}` is missing or has the wrong type")
    return Manifest(**{name: stored[name] for name in hints})


def damaged_model(path: Path, cause: object) -> ExonymError:
    return ExonymError(
        f"{path} is damaged or unreadable ({cause}). Copy or export it again, or use `train --restart`."
    )


def newer_model(folder: Path, feature: str) -> ExonymError:
    return ExonymError(f"The model in {folder} uses {feature}, which needs a newer version. Upgrade Exonym.")
