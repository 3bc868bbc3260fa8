"""Fuzzy matches: the segments of a translation memory that are closest to a new one.

An inverted index shortlists the segments that share the rarest words with it. Those are then ranked as a CAT
tool ranks them, by the share of their words that match in order.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import count

import numpy as np
import regex

from ..corpus.folding import fold

_MIN_SIMILARITY = 0.3
_SHORTLIST = 30
# A search reads the postings of ever commoner words until it has this many, so a large memory is no slower.
_MAX_POSTINGS = 20_000

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_HAS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_UNSPACED_RUN = regex.compile(f"[{_UNSPACED}]+")
_WORD = regex.compile(r"\w+")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)


@dataclass(frozen=True)
class FuzzyMatch:
    source: str
    target: str
    similarity: float
    """Twice the words that match in order, over the words of both segments: 1 if they are the same."""


class FuzzyIndex:
    """Of several translations of one source, it keeps the last."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._targets = {source: target for source, target in pairs if target.strip()}
        self._sources = list(self._targets)
        self._word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        word_ids = array("i")
        sizes = array("i")
        for source in self._sources:
            words = dict.fromkeys(_words(source))
            word_ids.extend(map(self._word_ids.__getitem__, words))
            sizes.append(len(words))
        self._build_postings(np.asarray(word_ids), np.asarray(sizes))

    def _build_postings(self, word_ids: np.ndarray, sizes: np.ndarray) -> None:
        """`word_ids` holds each segment's distinct words in turn, and `sizes` how many each has."""
        segments = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        frequencies = np.bincount(word_ids, minlength=len(self._word_ids))
        # One sort of packed keys is several times as fast as a stable argsort.
        keys = word_ids.astype(np.int64) << 32 | segments
        keys.sort()
        self._postings = keys.astype(np.int32)
        self._starts = np.concatenate([[0], np.cumsum(frequencies)])
        self._frequencies = frequencies
        self._idf = np.log1p(len(sizes) / frequencies)
        self._segment_weights = np.bincount(segments, self._idf[word_ids], minlength=len(sizes))

    def closest(self, text: str, limit: int) -> list[FuzzyMatch]:
        """Return at most `limit` matches, the closest first."""
        words = _words(text)
        matcher = SequenceMatcher(b=words, autojunk=False)
        matches = []
        for source in self._shortlist(text, words, max(limit, _SHORTLIST)):
            matcher.set_seq1(_words(source))
            matches.append(FuzzyMatch(source, self._targets[source], matcher.ratio()))
        matches.sort(key=lambda match: (match.source != text, -match.similarity))
        return [match for match in matches[:limit] if match.similarity >= _MIN_SIMILARITY]

    def _shortlist(self, text: str, words: list[str], size: int) -> list[str]:
        """Return the sources of the highest IDF-weighted Dice coefficient, and the text if it is one."""
        exact = [text] if text in self._targets else []
        known = [self._word_ids[word] for word in dict.fromkeys(words) if word in self._word_ids]
        if not known:
            return exact
        rarest = np.array(sorted(known, key=self._frequencies.__getitem__))
        affordable = np.searchsorted(np.cumsum(self._frequencies[rarest]), _MAX_POSTINGS, side="right")
        read = rarest[: max(1, int(affordable))]
        postings = [self._postings[self._starts[word] : self._starts[word + 1]] for word in read]
        segments, places = np.unique(np.concatenate(postings), return_inverse=True)
        shared = np.bincount(places, np.repeat(self._idf[read], self._frequencies[read]))
        dice = shared / (self._segment_weights[segments] + self._idf[rarest].sum())
        best = segments[np.argsort(-dice, kind="stable")[:size]]
        return list(dict.fromkeys([*exact, *(self._sources[segment] for segment in best)]))


def _words(text: str) -> list[str]:
    """Return the folded words. Where spaces do not part them, pairs of characters stand in."""
    folded = fold(text)
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    if _HAS_UNSPACED.search(folded):
        folded = _UNSPACED_RUN.sub(_spaced_bigrams, folded)
    return _WORD.findall(folded)


def _spaced_bigrams(run: regex.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(map(str.__add__, text, text[1:])) or text} "
