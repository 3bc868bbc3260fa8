"""The glossary in a model folder, and a user's own terms."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError

from ..core.atomic import replacing
from ..core.errors import ExonymError
from ..core.graphs import Graph
from ..core.manifest import newer_model
from ..core.progress import Progress, Step
from ..corpus.names import index_names
from .decisions import standing, verdicts
from .lexicon import Lexicon
from .review_files import read_review_file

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


def read_terms(path: Path, languages: tuple[str, str], progress: Progress) -> list[tuple[str, str]]:
    """Read the sources and targets of any file that `review` takes, without the graphs."""
    source, target = (index_names(Graph(code, [], [], np.empty((0, 3), np.int32))) for code in languages)
    reviews = standing(read_review_file(path, (source, target), "utf-8", step := Step("")))
    for what, count in step.counts.items():
        progress.warn(f"{path}: {count:,} {what}.")
    terms = [(pair.source, pair.target) for pair in verdicts(reviews, (source, target)).approved]
    if not terms:
        raise ExonymError(f"{path} has no term with a translation, from {' to '.join(languages)}.")
    return [(source, target) for source, target in terms if source and target]
