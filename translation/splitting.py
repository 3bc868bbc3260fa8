"""Splitting a line that is too long for a model, and joining the translated pieces."""

import re
from collections.abc import Callable, Iterable

from ..core.languages import base_language

_SENTENCE = re.compile(r""".+?(?:[.!?…।؟]["'”’»)\]]*\s+|[。！？]+[」』）”]*|\Z)""", re.DOTALL)
_CLAUSE_END = re.compile(r"[,;:،]\s|[、，；：]")
_WORD_END = re.compile(r"\s")
_WRITTEN_WITHOUT_SPACES = {"ja", "zh", "yue"}


def split_line(line: str, fits: Callable[[str], bool]) -> list[str]:
    """Pieces that each fit, and that together hold all of the line but spaces at the cuts."""
    line = line.strip()
    if not line:
        return []
    if len(line) == 1 or fits(line):
        return [line]
    # Models learn from single sentences, and given several they tend to leave some out.
    parts = _SENTENCE.findall(line)
    if len(parts) == 1:
        middle = _cut_near_middle(line)
        parts = [line[:middle], line[middle:]]
    return [piece for part in parts for piece in split_line(part, fits)]


def join_pieces(pieces: Iterable[str], language: str) -> str:
    """Make one line of translated pieces, whatever line breaks a model has put in them."""
    separator = "" if base_language(language) in _WRITTEN_WITHOUT_SPACES else " "
    return separator.join(" ".join(piece.splitlines()).strip() for piece in pieces)


def _cut_near_middle(sentence: str) -> int:
    middle, margin = len(sentence) // 2, len(sentence) // 8
    for boundary in (_CLAUSE_END, _WORD_END):
        if cuts := [match.end() for match in boundary.finditer(sentence, margin, len(sentence) - margin - 1)]:
            return min(cuts, key=lambda cut: abs(cut - middle))
    return middle
