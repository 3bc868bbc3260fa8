"""The items of a name: its words, its letters, its sound in Latin letters and its numbers."""

import re

from anyascii import anyascii

from ...corpus.folding import fold
from ...corpus.tokens import Tokeniser

_WIDE = 0x2E80  # From here on, scripts spend one character on a syllable or a word.


def words(name: str, tokeniser: Tokeniser) -> list[str]:
    return [word for word in tokeniser.tokenise(name).words if word.isalnum() or len(word) > 1]


def letter_grams(name: str) -> list[str]:
    """Return n-grams of about a syllable or two, in the name's own script."""
    grams = []
    for word in re.split(r"[\s,.・·\-]+", fold(name)):
        if word and ord(max(word)) >= _WIDE:
            grams += [*word, *_grams(f" {word} ", 2)]
        elif word:
            grams += _grams(f" {word} ", 3)
    return grams


def sound_grams(name: str) -> list[str]:
    """Return n-grams of the name in Latin letters, which any two scripts can share."""
    latin = re.sub(r"(.)\1+", r"\1", re.sub("[^a-z]", "", anyascii(name).lower()))
    return [*_grams(latin, 2), *_grams(latin, 3), *_grams(latin, 4)] or list(latin)


def numbers(name: str) -> list[str]:
    return [anyascii(digits).lstrip("0") or "0" for digits in re.findall(r"\d+", fold(name))]


def _grams(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(len(text) - size + 1)]
