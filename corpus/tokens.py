"""Splitting text into folded words, with their offsets in the raw text."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import ipadic
import MeCab
import regex

from ..core.languages import CHINESE, LETTERWISE, base_language
from .folding import Origins, fold, fold_with_origins
from .spelling import visible

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")
_LETTER = regex.compile(r"[a-z0-9]+|(?!\s)\X")
_SEGMENTERS_SPACE = regex.compile(r"(?<=\P{ASCII}) | (?=\P{ASCII})")


@dataclass(frozen=True, slots=True)
class Tokens:
    words: list[str]
    text: str
    """The raw text."""
    _folded: str
    _origins: Origins

    def spans(self) -> list[tuple[int, int]]:
        """Return each word's character offsets in the raw text."""
        spans = []
        stop = 0
        for word in self.words:
            start = self._folded.index(word, stop)
            stop = start + len(word)
            spans.append((self._origins.starts[start], self._origins.stops[stop - 1]))
        return spans


@dataclass(frozen=True)
class Tokeniser:
    language: str

    @property
    def joiner(self) -> str:
        """What the language writes between two words."""
        return _joiner(self.language)

    def split(self, text: str) -> list[str]:
        """Split text as it stands, without folding it."""
        return _splitter(self.language)(text)

    def close_up(self, text: str) -> str:
        """Take out the spaces that a segmenter puts between the words of a script that has none."""
        return text if self.joiner else _SEGMENTERS_SPACE.sub("", text)

    def tokenise(self, text: str) -> Tokens:
        folded, origins = fold_with_origins(text)
        return Tokens(self.split(folded), text, folded, origins)

    def reading(self, text: str) -> str:
        """Return the text as it is pronounced, where the segmenter knows: kanji become kana."""
        return _reader().parse(text) if base_language(self.language) == "ja" else text

    def key(self, name: str) -> str:
        """Return the form in which a name is looked up: its folded words, joined."""
        folded = fold(visible(name))
        if folded.isascii() and folded.replace(" ", "").isalnum():
            return self.joiner.join(folded.split())
        return self.joiner.join(self.split(folded) if self.joiner else folded.split())


@cache
def _joiner(language: str) -> str:
    return "" if base_language(language) in {"ja", *CHINESE, *LETTERWISE} else " "


@cache
def _reader() -> MeCab.Tagger:
    # Field 7 of IPAdic is the reading. An unknown word stays as it is written.
    return MeCab.Tagger(f'{ipadic.MECAB_ARGS} -O "" -F %f[7] -U %m -E ""')


@cache
def _splitter(language: str) -> Callable[[str], list[str]]:
    language = base_language(language)
    if language == "ja":
        tagger = MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati")
        return lambda text: tagger.parse(text).split()
    if language in CHINESE:
        import rjieba  # Loads its dictionary on import.

        return lambda text: " ".join(rjieba.cut(text)).split()
    return (_LETTER if language in LETTERWISE else _WORD).findall
