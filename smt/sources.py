"""Tokenising the sentences to translate, and finding the spans in them that must be kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..core.annotation import BLANK, Link, Markup, Name, Sentence
from ..core.fingerprints import short_hashes
from ..corpus.clitics import with_clitics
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
    tags: list[list[tuple[int, Markup]]]
    """Each sentence's placeholders that are no words, with the position of the word after each."""


def read_sources(tokeniser: Tokeniser, sentences: Sequence[Sentence]) -> Sources:
    words, written, attached, lengths, names, tags = [], [], [], [], [], []
    for sentence in sentences:
        text = sentence.text
        kept = _kept_spans(sentence)
        tags.append([])
        first = len(words)
        last = -1
        cuts = [0, *(cut for span in kept for cut in (span.start, span.stop)), len(text)]
        for piece, (start, stop) in enumerate(pairwise(cuts)):
            span = kept[piece // 2] if piece % 2 else None
            if isinstance(span, Markup):
                tags[-1].append((len(words), span))
                last = stop if start <= last + 1 else last
                continue
            tokens = tokeniser.tokenise(part := text[start:stop].translate(_INVISIBLE))
            if span:
                names.append((len(words), len(words) + len(tokens.words), span.name))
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
    return Sources(short_hashes(words), written, [*attached, False], offsets_of(lengths), names, tags)


def _kept_spans(sentence: Sentence) -> list[Link | Markup]:
    """Return the tags and the links, with a link to its own text for each placeholder, address and number."""
    links: list[Link | Markup] = [_whole_words(sentence.text, link) for link in sentence.links]
    for mark in sentence.markup:
        name = Name(mark.text, mark.text, rf"\b{re.escape(mark.text)}\b")
        links.append(mark if mark.kind in BLANK else Link(mark.start, mark.stop, name))
    for match in (*ADDRESS.finditer(sentence.text), *NUMBER.finditer(sentence.text)):
        if all(link.stop <= match.start() or match.end() <= link.start for link in links):
            pattern = "".join(map(_variants, text := unescape(match[0])))
            links.append(Link(*match.span(), Name(text, text, rf"(?<!\d){pattern}(?!\d)")))
    return sorted(links, key=lambda link: link.start)


def _whole_words(text: str, link: Link) -> Link:
    """The phrase table knows 서울에서 as one word, and would copy a particle that stood alone."""
    start, stop = with_clitics(text, link.start, link.stop)
    return replace(link, start=start, stop=stop)


def _variants(character: str) -> str:
    if character.isdigit():
        return f"[{character}{'０１２３４５６７８９'[int(character)]}]"
    return "[.,]" if character in ".," else re.escape(character)
