"""Whether translations contain the names that they should."""

import unicodedata
from collections.abc import Sequence

from ..core.errors import ExonymError


def name_accuracy(outputs: Sequence[str], names: Sequence[str]) -> float:
    """The share, from 0 to 1, of outputs that contain their reference name, by M-ETA's rule."""
    if len(outputs) != len(names):
        raise ExonymError(f"There are {len(outputs)} translations but {len(names)} names. Give one for each.")
    if not names:
        raise ExonymError("There are no names to score. Give at least one sentence with its name.")
    folded = [_fold(name) for name in names]
    if "" in folded:
        raise ExonymError(f"The reference name of sentence {folded.index('') + 1} is empty. Fill it in.")
    return sum(name in _fold(output) for output, name in zip(outputs, folded, strict=True)) / len(names)


def false_insertions(applied: Sequence[Sequence[str]], references: Sequence[str]) -> float | None:
    """The share of the glossary names applied to some lines that their references do not contain."""
    wrong = [
        _fold(name) not in _fold(reference)
        for names, reference in zip(applied, references, strict=True)
        for name in names
    ]
    return sum(wrong) / len(wrong) if wrong else None


def _fold(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
