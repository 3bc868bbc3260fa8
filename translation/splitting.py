"""Splitting a line that is too long for a model, and joining the translated pieces."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

import regex

from ..core.annotation import BLANK, Kind, Sentence
from ..core.languages import CHINESE, base_language

_SENTENCE = re.compile(r""".+?(?:[.!?…।؟]["'”’»)\]]*\s+|[。！？]+[」』）”]*|\Z)""", re.DOTALL)
# Not after an initial, an ordinal, or what may be an abbreviation such as "Mr." or "e.g.".
_SURE_END = regex.compile(r"(?:(?<!\b(?:\p{Lu}\p{Ll}{0,3}|\w|\d+|vs))\.|[!?])\s+(?=\p{Lu})|。(?=\p{L})")
_CLAUSE_END = re.compile(r"[,;:،]\s|[、，；：]")
_WORD_END = re.compile(r"\s")
_ANYWHERE = re.compile(".", re.DOTALL)
_WRITTEN_WITHOUT_SPACES = {"ja", *CHINESE}


def split_line(line: Sentence, fits: Callable[[Sentence], bool]) -> list[Sentence]:
    """Return pieces that each fit, and that together hold all of the line but spaces at the cuts."""
    text = line.text
    if not text.strip():
        return []
    line = line.part(len(text) - len(text.lstrip()), len(text.rstrip()))
    text = line.text
    if fits(line):
        return [line]
    if len(text) == 1:
        return [Sentence(text)]
    # Models learn from single sentences, and given several they tend to leave some out.
    cuts = _allowed(line, [match.end() for match in _SENTENCE.finditer(_prose(line))][:-1])
    bounds = [0, *(cuts or [_cut_near_middle(line)]), len(text)]
    return [piece for start, stop in pairwise(bounds) for piece in split_line(line.part(start, stop), fits)]


def split_sentences(line: Sentence) -> list[Sentence]:
    """Cut only where a sentence surely ends."""
    cuts = _allowed(line, [match.end() for match in _SURE_END.finditer(_prose(line))])
    return [line.part(start, stop) for start, stop in pairwise([0, *cuts, len(line.text)])]


def join_pieces(pieces: Iterable[str], language: str) -> str:
    """Make one line of translated pieces, whatever line breaks a model has put in them."""
    separator = "" if base_language(language) in _WRITTEN_WITHOUT_SPACES else " "
    return separator.join(" ".join(piece.splitlines()).strip() for piece in pieces)


def _cut_near_middle(sentence: Sentence) -> int:
    text = _prose(sentence)
    middle = len(text) // 2
    margin = len(text) // 8
    for boundary in (_CLAUSE_END, _WORD_END, _ANYWHERE):
        found = [match.end() for match in boundary.finditer(text, margin, len(text) - margin - 1)]
        if cuts := _allowed(sentence, found):
            return min(cuts, key=lambda cut: abs(cut - middle))
    return next((m.start or m.stop for m in sentence.markup if m.start < middle < m.stop), middle)


def _prose(sentence: Sentence) -> str:
    """Return the text at the same length, with spaces for its tags and letters for its other markup."""
    characters = list(sentence.text)
    for mark in sentence.markup:
        characters[mark.start : mark.stop] = (" " if mark.kind in BLANK else "X") * len(mark.text)
    return "".join(characters)


def _allowed(sentence: Sentence, cuts: list[int]) -> list[int]:
    """Keep the cuts that are outside names and markup. A tag stays with the words that it encloses."""
    spans = (*sentence.links, *sentence.markup)
    inside = {place for span in spans for place in range(span.start + 1, span.stop)}
    moves: dict[int, int] = {}
    for mark in sentence.markup:
        if mark.kind is Kind.OPENING:
            moves[mark.stop] = moves.get(mark.start, mark.start)
    for mark in reversed(sentence.markup):
        if mark.kind is Kind.CLOSING:
            moves[mark.start] = moves.get(mark.stop, mark.stop)
    moved = {moves.get(cut, cut) for cut in cuts}
    return sorted(moved - inside - {0, len(sentence.text)})
