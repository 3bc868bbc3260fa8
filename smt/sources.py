"""Tokenising the sentences to translate, and finding the spans in them that must be kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..core.annotation import Link, Name, Sentence
from ..core.fingerprints import short_hashes
from ..corpus.folding import unescape
from ..corpus.tokens import Tokeniser
from ..corpus.verbatim import ADDRESS, NUMBER
from .keys import Keys
from .ragged import Indices, offsets_of

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\ufeff"))


@dataclass(frozen=True)
class Sources:
    """A batch of tokenised source sentences. Positions count words through all the sentences."""

    keys: Keys
    """(words,) the hash of each folded word."""
    written: list[str]
    """(words,) as each stood in the text."""
    attached: list[bool]
    """(words + 1,) whether no space came between a word and the one before."""
    offsets: Indices
    names: list[tuple[int, int, Name]]
    """The start and stop of each link, address and number."""


def read_sources(tokeniser: Tokeniser, sentences: Sequence[Sentence]) -> Sources:
    words, written, attached, lengths, names = [], [], [], [], []
    for sentence in sentences:
        text = sentence.text
        links = _with_verbatim(sentence)
        first = len(words)
        last = -1
        cuts = [0, *(cut for link in links for cut in (link.start, link.stop)), len(text)]
        for piece, (start, stop) in enumerate(pairwise(cuts)):
            tokens = tokeniser.tokenise(part := text[start:stop].translate(_INVISIBLE))
            if piece % 2:
                names.append((len(words), len(words) + len(tokens.words), links[piece // 2].name))
            words += tokens.words
            spans = tokens.spans()
            for place, (left, right) in enumerate(spans):
                # One character, such as ½, may have folded into several words.
                shared = start + left < last or any(
                    later < right for later, _ in spans[place + 1 : place + 2]
                )
                written.append(tokens.words[place] if shared else unescape(part[left:right]))
                attached.append(start + left <= last)
                last = start + right
        lengths.append(len(words) - first)
    return Sources(short_hashes(words), written, [*attached, False], offsets_of(lengths), names)


def _with_verbatim(sentence: Sentence) -> list[Link]:
    """Return the links, plus one to its own text for each address and number, so that it is copied."""
    links = list(sentence.links)
    for match in (*ADDRESS.finditer(sentence.text), *NUMBER.finditer(sentence.text)):
        if all(link.stop <= match.start() or match.end() <= link.start for link in links):
            pattern = "".join(map(_variants, text := unescape(match[0])))
            links.append(Link(*match.span(), Name(text, text, rf"(?<!\d){pattern}(?!\d)")))
    return sorted(links, key=lambda link: link.start)


def _variants(character: str) -> str:
    if character.isdigit():
        return f"[{character}{'０１２３４５６７８９'[int(character)]}]"
    return "[.,]" if character in ".," else re.escape(character)
