"""The paraphrases that a model can use, and the phrases that they lead to in a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.pairs import Paraphrase
from ..core.parallel import batched
from .keys import Keys, join_keys, pair_keys, phrase_keys, rows_of, span_keys
from .ragged import Indices, best_of_each, expand_ranges
from .settings import PhraseSettings

_MAX_ALIASES = 20


class ParaphraseTable(NamedTuple):
    """Pairs of a phrase and a paraphrase, sorted by the phrase's key and then best first."""

    keys: Keys
    others: Keys
    """The paraphrases' keys."""
    lengths: NDArray[np.uint8]
    """The paraphrases' lengths in words."""
    scores: NDArray[np.float32]
    """(paraphrases, 2) log para(paraphrase | phrase) and log para(phrase | paraphrase)."""


class ParaphraseOptions(NamedTuple):
    """The paraphrases of spans: for each, the span's index, the paraphrase's key and its two features."""

    spans: Indices
    keys: Keys
    scores: NDArray[np.float32]


def alias_paraphrases(names: Iterable[Sequence[str]]) -> Iterator[Paraphrase]:
    """Yield each entity's names as paraphrases of one another, with uniform probabilities."""
    for own in names:
        distinct = list(dict.fromkeys(filter(None, own)))[:_MAX_ALIASES]
        yield from (Paraphrase(*pair, *[1 / len(distinct)] * 2) for pair in permutations(distinct, 2))


def encode_paraphrases(given: Iterable[Paraphrase]) -> ParaphraseTable:
    """Return the paraphrases as arrays, in the order given."""
    parts = [_encode([]), *map(_encode, batched(given, 100_000))]
    return ParaphraseTable(*map(np.concatenate, zip(*parts, strict=True)))


def select_paraphrases(given: ParaphraseTable, known: Keys, settings: PhraseSettings) -> ParaphraseTable:
    """Keep each phrase's best paraphrases among the `known` phrases, which have translations."""
    usable = np.less(*rows_of(known, given.others))
    keys, others, lengths, scores = ParaphraseTable._make(column[usable] for column in given)
    distinct = best_of_each(pair_keys(keys, others), scores[:, 0], 1)
    kept = distinct[best_of_each(keys[distinct], scores[distinct, 0], settings.paraphrases)]
    keys, scores = keys[kept], scores[kept]
    if settings.paraphrasing == "lattice":
        ranks = 1 + np.arange(len(keys)) - np.searchsorted(keys, keys)
        scores[:, 0], scores[:, 1] = -np.log(settings.paraphrases + ranks), 0
    return ParaphraseTable(keys, others[kept], lengths[kept], scores)


def paraphrase_options(
    table: ParaphraseTable, words: Keys, starts: Indices, stops: Indices, lattice: bool
) -> ParaphraseOptions:
    """Return the paraphrases of whole spans or, with `lattice`, of any one part of each span."""
    spans, firsts, ends = np.arange(len(starts)), starts, stops
    if lattice:
        firsts, spans = expand_ranges(starts, stops)
        ends, edges = expand_ranges(firsts + 1, stops[spans] + 1)
        spans, firsts = spans[edges], firsts[edges]
    rows, edges = expand_ranges(*rows_of(table.keys, span_keys(words, firsts, ends)))
    before, after = span_keys(words, starts[spans], firsts), span_keys(words, ends, stops[spans])
    keys = join_keys(before[edges], table.others[rows], table.lengths[rows])
    keys = join_keys(keys, after[edges], (stops[spans] - ends)[edges])
    return ParaphraseOptions(spans[edges], keys, table.scores[rows])


def _encode(batch: Sequence[Paraphrase]) -> ParaphraseTable:
    others = [each.paraphrase.split(" ") for each in batch]
    return ParaphraseTable(
        phrase_keys([each.phrase.split(" ") for each in batch]),
        phrase_keys(others),
        np.array([min(len(words), 255) for words in others], np.uint8),
        np.log(np.array([each[2:] for each in batch], np.float32).reshape(-1, 2)),
    )
