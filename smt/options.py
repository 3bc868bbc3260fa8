"""Translation options: what each span of a sentence may become."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..core.annotation import Name
from . import features as f
from .keys import Keys, rows_of, span_keys
from .model import PhraseModel
from .ngrams import EMPTY, ClassModel, LanguageModel, score_classes, score_words
from .paraphrases import paraphrase_options
from .ragged import Indices, all_spans, best_of_each, expand_ranges, offsets_of
from .sources import Sources
from .words import MARKUP_SIGNS, carry_over, join, spell

_SHORTLIST = 4  # The tuned weights and the language model choose among this many times `translations`.


class SourcePhrases(NamedTuple):
    """The table's source phrases that match spans of the input, directly or as their paraphrases."""

    starts: Indices
    stops: Indices
    keys: Keys
    scores: NDArray[np.float32]
    """(phrases, 2) the paraphrase features, which are below 0 for any paraphrase."""


class Options(NamedTuple):
    """Translation options as columns: each is a source span, a target phrase and their features."""

    starts: Indices
    stops: Indices
    """(options,) the span, as positions in `Sources`."""
    features: NDArray[np.float32]
    """(options, features) with every orientation's score, and the n-gram models' out of context."""
    firsts: Indices
    lasts: Indices
    """(options,) the translation is `words[first:last]`."""
    words: NDArray[np.int32]

    def take(self, rows: Indices) -> "Options":
        return Options._make([*(column[rows] for column in self[:-1]), self.words])


@dataclass(frozen=True)
class TranslationOptions:
    """Every translation option of a batch of sentences, before any is weighted or pruned."""

    options: Options
    offsets: Indices
    """(sentences + 1,) where each starts among the source words."""
    new_words: list[str]
    """Target words outside the model's vocabulary. Their numbers follow the vocabulary's."""

    def ranked(self, weights: NDArray[np.float64], limit: int) -> tuple[Options, NDArray[np.float64]]:
        """Return each span's best options, span by span and best first, with their estimated scores."""
        options = self.options
        features = self.options.features
        weighted = features * weights.astype(np.float32)
        estimates = weighted[:, f.CONTEXT_FREE].sum(axis=1, dtype=np.float64)
        estimates += weighted[:, f.LANGUAGE_MODEL] + weighted[:, f.CLASS_MODEL]
        for side in (f.PREVIOUS, f.NEXT):
            estimates += weighted[:, side : side + 3].max(axis=1)
        spans = options.starts * (self.offsets[-1] + 1) + options.stops
        kept = best_of_each(2 * spans + (features[:, f.PARAPHRASE] < 0), estimates, limit)
        kept = kept[np.lexsort((-estimates[kept], spans[kept]))]
        return options.take(kept), estimates[kept]


def gather_options(model: PhraseModel, sources: Sources) -> TranslationOptions:
    new: dict[str, int] = {}
    options = _respect_markup(model, _from_table(model, sources), sources)
    options = _respect_names(model, options, sources.names)
    convention = model.target.orthography.target
    size = len(model.target.words)

    def number(words: Sequence[str]) -> list[int]:
        known = model.target.numbers
        return [known[word] if word in known else new.setdefault(word, size + len(new)) for word in words]

    settled = np.zeros(len(sources.keys), np.bool_)
    direct = (options.stops - options.starts == 1) & (options.features[:, f.PARAPHRASE] == 0)
    settled[options.starts[direct]] = True
    added = []
    for start, stop, name in sources.names:
        settled[start:stop] = True
        added.append((start, stop, f.NAMES, number(spell(convention, name.text))))
    for at in np.flatnonzero(~settled).tolist():
        words = carry_over(model.target.orthography, sources.written[at], *sources.attached[at : at + 2])
        added.append((at, at + 1, f.UNKNOWN, number(words)))
    options = _extend(options, added)

    features = options.features
    features[:, f.WORDS] = options.lasts - options.firsts
    features[:, f.PHRASES] = 1
    _score_without_context(model.language, model.classes, options)
    return TranslationOptions(options, sources.offsets, list(new))


def source_phrases(model: PhraseModel, sources: Sources) -> SourcePhrases:
    starts, stops = all_spans(sources.offsets, model.settings.longest)
    paraphrased = paraphrase_options(
        model.paraphrases, sources.keys, starts, stops, model.settings.paraphrasing == "lattice"
    )
    spans = np.concatenate([np.arange(len(starts)), paraphrased.spans])
    keys = np.concatenate([span_keys(sources.keys, starts, stops), paraphrased.keys])
    scores = np.concatenate([np.zeros((len(starts), 2), np.float32), paraphrased.scores])
    known = np.less(*rows_of(model.table.keys, keys))
    return SourcePhrases(starts[spans[known]], stops[spans[known]], keys[known], scores[known])


def _from_table(model: PhraseModel, sources: Sources) -> Options:
    phrases = source_phrases(model, sources)
    wanted = model.settings.translations
    firsts, lasts = rows_of(model.table.keys, phrases.keys)
    limits = np.where(phrases.scores[:, 0] < 0, -(-wanted // _SHORTLIST), wanted * _SHORTLIST)
    rows, owners = expand_ranges(firsts, np.minimum(lasts, firsts + limits))
    starts, stops, paraphrased = phrases.starts[owners], phrases.stops[owners], phrases.scores[owners]
    features = np.zeros((len(rows), f.FEATURES), np.float32)
    features[:, : f.TABLE_FEATURES] = model.table.scores[rows]
    features[:, f.PARAPHRASE :] = paraphrased
    places, lengths = model.table.starts[rows].astype(np.int64), model.table.lengths[rows]
    offsets = offsets_of(lengths)
    return Options(
        starts,
        stops,
        features,
        offsets[:-1],
        offsets[1:],
        model.text[expand_ranges(places, places + lengths)[0]],
    )


def _respect_markup(model: PhraseModel, options: Options, sources: Sources) -> Options:
    """A phrase may not reach across a tag, nor bring along a scrap of the corpus's own markup."""
    places = np.array([place for own in sources.tags for place, _ in own], np.int64)
    crosses = np.searchsorted(places, options.starts, "right") < np.searchsorted(places, options.stops)
    source_signs = offsets_of([word in MARKUP_SIGNS for word in sources.written])
    target_signs = offsets_of(model.target.is_markup[options.words])
    has_signs = target_signs[options.lasts] > target_signs[options.firsts]
    adds_signs = has_signs & (source_signs[options.stops] == source_signs[options.starts])
    return options.take(np.flatnonzero(~crosses & ~adds_signs))


def _respect_names(model: PhraseModel, options: Options, names: Sequence[tuple[int, int, Name]]) -> Options:
    """A phrase may touch a name only if it covers all of it and holds it, perhaps inflected."""
    order = np.argsort(options.starts, kind="stable")
    starts = options.starts[order]
    keep = np.ones(len(order), np.bool_)
    target = model.target
    for start, stop, name in names:
        near = order[slice(*np.searchsorted(starts, [start - model.settings.longest, stop]))]
        for row in near[options.stops[near] > start].tolist():
            numbers: list[int] = options.words[options.firsts[row] : options.lasts[row]].tolist()
            words = (target.words[number] for number in numbers)
            covers = options.starts[row] <= start and stop <= options.stops[row]
            keep[row] &= covers and _holds(join(target.orthography.target, words), name)
    return options.take(np.flatnonzero(keep))


def _holds(text: str, name: Name) -> bool:
    return any(name.is_written_as(text[start:stop]) for start, stop in name.find(text))


def _extend(options: Options, added: Sequence[tuple[int, int, int, list[int]]]) -> Options:
    """Append options, each a start, a stop, a feature to set and words, with uniform reordering scores."""
    starts, stops, counted = np.array([each[:3] for each in added], np.int64).reshape(-1, 3).T
    features = np.zeros((len(added), f.FEATURES), np.float32)
    features[:, f.PREVIOUS : f.NEXT + 3] = np.log(1 / 3)
    features[np.arange(len(added)), counted] = 1
    offsets = len(options.words) + offsets_of([len(each[3]) for each in added])
    words = np.array([word for each in added for word in each[3]], np.int32)
    more = starts, stops, features, offsets[:-1], offsets[1:], words
    return Options._make(map(np.concatenate, zip(options, more, strict=True)))


@njit(cache=True, nogil=True)
def _score_without_context(language: LanguageModel, classes: ClassModel, options: Options) -> None:
    for row, features in enumerate(options.features):
        phrase = options.words[options.firsts[row] : options.lasts[row]]
        features[f.LANGUAGE_MODEL] = score_words(language, EMPTY, phrase)[0]
        features[f.CLASS_MODEL] = score_classes(classes, EMPTY, phrase)[0]
