"""The two analyses of Su et al.: how much of a test set a model could translate, whatever its weights."""

from collections.abc import Sequence

import numpy as np

from ..core.annotation import Sentence
from ..core.fingerprints import short_hashes
from ..core.parallel import thread_map
from ..corpus.encoding import number_words
from ..evaluation.trials import Coverage
from .keys import Keys, pair_keys, rows_of, span_keys
from .lexical import Droppable
from .model import PhraseModel
from .options import SourcePhrases, source_phrases
from .oracle import matched_characters
from .ragged import all_spans, expand_ranges
from .sources import Sources, read_sources
from .words import plain, spell

_NGRAMS = 7
_MAX_WORDS = 40  # The oracle's time grows with the sixth power of the length.


def measure_coverage(
    model: PhraseModel, droppable: Droppable, lines: Sequence[str], references: Sequence[str]
) -> Coverage:
    sources = read_sources(model.target.orthography.source, [Sentence(line) for line in lines])
    phrases = source_phrases(model, sources)
    return Coverage(_coverage(sources, phrases), *_similarity(model, droppable, sources, phrases, references))


def _coverage(sources: Sources, phrases: SourcePhrases) -> list[float | None]:
    starts, stops = all_spans(sources.offsets, _NGRAMS)
    keys = span_keys(sources.keys, starts, stops)
    covered = span_keys(sources.keys, phrases.starts, phrases.stops)
    distinct = (np.unique(keys[stops - starts == n]) for n in range(1, _NGRAMS + 1))
    return [float(np.isin(ngrams, covered).mean()) if len(ngrams) else None for ngrams in distinct]


def _similarity(
    model: PhraseModel,
    droppable: Droppable,
    sources: Sources,
    phrases: SourcePhrases,
    references: Sequence[str],
) -> tuple[float | None, int]:
    """Return the share of reference characters that the oracle matches, and how many lines it scored."""
    wanted = number_words(
        list(map(plain, spell(model.target.orthography.target, line))) for line in references
    )
    words = short_hashes(wanted.vocabulary)[wanted.tokens]
    lengths = np.array(list(map(len, wanted.vocabulary)), np.int64)[wanted.tokens]
    starts, stops = all_spans(wanted.offsets, model.settings.longest)
    keys = span_keys(words, starts, stops)
    held = _table_pairs(model, phrases, keys)
    drops = (
        np.isin(sources.keys, short_hashes(droppable.source)),
        np.isin(words, short_hashes(droppable.target)),
    )

    def match(line: int) -> tuple[int, int]:
        (s, end_s), (t, end_t) = sources.offsets[line : line + 2], wanted.offsets[line : line + 2]
        here = np.flatnonzero((s <= phrases.starts) & (phrases.starts < end_s))
        there = np.arange(*np.searchsorted(starts, [t, end_t]))
        here, there = np.repeat(here, len(there)), np.tile(there, len(here))
        found = np.less(*rows_of(held, pair_keys(phrases.keys[here], keys[there])))
        pairs = np.column_stack(
            [phrases.starts[here] - s, phrases.stops[here] - s, starts[there] - t, stops[there] - t]
        )
        own = lengths[t:end_t]
        return matched_characters(pairs[found], own, drops[0][s:end_s], drops[1][t:end_t]), int(own.sum())

    short = np.flatnonzero(np.maximum(np.diff(sources.offsets), np.diff(wanted.offsets)) <= _MAX_WORDS)
    matched, total = (
        np.array(list(thread_map(match, short.tolist())), np.int64).reshape(-1, 2).sum(axis=0).tolist()
    )
    return matched / total if total else None, len(short)


def _table_pairs(model: PhraseModel, phrases: SourcePhrases, wanted: Keys) -> Keys:
    """Return the sorted keys of the table's pairs from one of `phrases` to one of the `wanted` targets."""
    table = model.table
    words = short_hashes(map(plain, model.target.words))[model.text]
    rows, _ = expand_ranges(*rows_of(table.keys, np.unique(phrases.keys)))
    starts = table.starts[rows].astype(np.int64)
    targets = span_keys(words, starts, starts + table.lengths[rows])
    return np.sort(pair_keys(table.keys[rows], targets)[np.isin(targets, wanted)])
