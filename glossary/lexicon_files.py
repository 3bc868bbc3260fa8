"""The glossary in a model folder."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..core.atomic import replacing
from ..core.errors import ExonymError
from ..core.manifest import newer_model
from .lexicon import Lexicon

LEXICON_FILE = "glossary.json"
_FORMAT = 1


@dataclass(frozen=True)
class _Stored:
    """The fields of `Lexicon`, and of all that it holds, are the file's keys: rename none."""

    format: int
    glossary: Lexicon


@dataclass(frozen=True)
class _Version:
    format: int


def write_lexicon(path: Path, lexicon: Lexicon) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(TypeAdapter(_Stored).dump_json(_Stored(_FORMAT, lexicon)))


def read_lexicon(path: Path) -> Lexicon:
    try:
        content = path.read_bytes()
        if (version := TypeAdapter(_Version).validate_json(content).format) > _FORMAT:
            raise newer_model(path.parent, f"glossary format {version}")
        return TypeAdapter(_Stored).validate_json(content).glossary
    except (OSError, ValidationError) as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error.strerror
        raise ExonymError(
            f"{path} is damaged or unreadable ({cause}). Write it again with `export model --glossary-only`."
        ) from None
