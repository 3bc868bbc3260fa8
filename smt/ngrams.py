"""Scoring with an n-gram model. A history is the number of the longest known n-gram that ends the text."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

UNKNOWN, END, BEGIN = range(3)
"""Added to the size of the vocabulary, the numbers of <unk>, </s> and <s>."""

EMPTY = 0
"""The history of no words."""

NGRAM = np.dtype([("key", "<i8"), ("score", "<f4"), ("history", "<i4")])
HISTORY = np.dtype([("backoff", "<f4"), ("shorter", "<i4")])


class LanguageModel(NamedTuple):
    """A backoff n-gram model. Its scores are natural logarithms."""

    ngrams: NDArray[np.void]
    """A hash table of `NGRAM`. A key is a history and a word, 32 bits each, or -1."""
    histories: NDArray[np.void]
    """An array of `HISTORY`: the empty one, then those of one word, of two, and so on."""
    vocabulary: int


class ClassModel(NamedTuple):
    classes: NDArray[np.int32]
    """(vocabulary + 1,) each word's class, and last that of any unknown word."""
    language: LanguageModel


@njit(forceinline=True)
def slot_of(ngrams: NDArray, key: int) -> int:
    """Return where a key is, or the free place where it would be."""
    mixed = np.uint64(key ^ (key >> 29)) * np.uint64(0xBF58476D1CE4E5B9)
    slot = np.int64((mixed >> np.uint64(32)) * np.uint64(len(ngrams)) >> np.uint64(32))
    while ngrams[slot].key != key and ngrams[slot].key >= 0:
        slot = slot + 1 if slot + 1 < len(ngrams) else 0
    return slot  # pyright: ignore[reportReturnType]


@njit(forceinline=True)
def score_word(model: LanguageModel, history: int, word: int) -> tuple[float, int]:
    """Return a word's score, and the history after it."""
    score = 0.0
    while True:
        ngram = model.ngrams[slot_of(model.ngrams, history << 32 | word)]
        if ngram.key >= 0:
            return score + ngram.score, ngram.history
        score += model.histories[history].backoff
        history = model.histories[history].shorter


@njit(cache=True, nogil=True)
def score_words(model: LanguageModel, history: int, words: NDArray[np.int32]) -> tuple[float, int]:
    """Return the words' summed score, and the history after them. Any beyond the vocabulary is unknown."""
    total = 0.0
    for word in words:
        score, history = score_word(model, history, min(word, model.vocabulary + UNKNOWN))
        total += score
    return total, history


@njit(cache=True, nogil=True)
def score_classes(model: ClassModel, history: int, words: NDArray[np.int32]) -> tuple[float, int]:
    total = 0.0
    for word in words:
        own = int(model.classes[min(word, len(model.classes) - 1)])
        score, history = score_word(model.language, history, own)
        total += score
    return total, history


@njit(cache=True, nogil=True)
def start_history(model: LanguageModel) -> int:
    return score_word(model, EMPTY, model.vocabulary + BEGIN)[1]


@njit(cache=True, nogil=True)
def score_end(model: LanguageModel, history: int) -> float:
    return score_word(model, history, model.vocabulary + END)[0]
