"""The glossary in a model folder."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..core.atomic import replacing
from ..core.errors import ExonymError
from ..core.manifest import newer_model
from ..corpus.spelling import visible
from ..corpus.tokens import Tokeniser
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
        lexicon = TypeAdapter(_Stored).validate_json(content).glossary
    except (OSError, ValidationError) as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error.strerror
        raise ExonymError(
            f"{path} is damaged or unreadable ({cause}). Write it again with `export model --glossary-only`."
        ) from None
    return _with_visible_keys(lexicon)


def _with_visible_keys(lexicon: Lexicon) -> Lexicon:
    """Version 0.1 kept a name's invisible characters in its key. A term that has the clean key keeps it."""
    key_of = Tokeniser(lexicon.languages[0]).key
    rekeyed = {key_of(term.text): term for key, term in lexicon.terms.items() if visible(key) != key}
    kept = {key: term for key, term in lexicon.terms.items() if visible(key) == key}
    return replace(lexicon, terms=rekeyed | kept)
