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
from .ragged import Indices, all_spans, best_of_each, offsets_of, spread
from .sources import Sources
from .words import carry_over, join, spell

_SHORTLIST = 4  # The tuned weights and the language model choose among this many times `translations`.


class Readings(NamedTuple):
    """The phrases of the table that spans may be read as: themselves, or their paraphrases."""

    starts: Indices
    stops: Indices
    keys: Keys
    scores: NDArray[np.float32]
    """(readings, 2) the paraphrase features, which are below 0 for any paraphrase."""


class Options(NamedTuple):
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
    """All that a batch of sentences may use, whatever the weights."""

    options: Options
    offsets: Indices
    """(sentences + 1,) where each starts among the source words."""
    new_words: list[str]
    """Those that the model does not know, numbered on from its own."""

    def ranked(self, weights: NDArray[np.float64], limit: int) -> tuple[Options, NDArray[np.float64]]:
        """Return each span's best options, span by span and best first, with their estimated scores."""
        options, features = self.options, self.options.features
        weighted = features * weights.astype(np.float32)
        estimates = weighted[:, f.OWN].sum(axis=1, dtype=np.float64)
        estimates += weighted[:, f.LANGUAGE_MODEL] + weighted[:, f.CLASS_MODEL]
        for side in (f.PREVIOUS, f.NEXT):
            estimates += weighted[:, side : side + 3].max(axis=1)
        spans = options.starts * (self.offsets[-1] + 1) + options.stops
        kept = best_of_each(2 * spans + (features[:, f.PARAPHRASE] < 0), estimates, limit)
        kept = kept[np.lexsort((-estimates[kept], spans[kept]))]
        return options.take(kept), estimates[kept]


def gather_options(model: PhraseModel, sources: Sources) -> TranslationOptions:
    new: dict[str, int] = {}
    options = _respect_names(model, _from_table(model, sources), sources.names)
    convention, size = model.target.orthography.target, len(model.target.words)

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
    features[:, f.WORDS], features[:, f.PHRASES] = options.lasts - options.firsts, 1
    _score_alone(model.language, model.classes, options)
    return TranslationOptions(options, sources.offsets, list(new))


def readings_of(model: PhraseModel, sources: Sources) -> Readings:
    starts, stops = all_spans(sources.offsets, model.settings.longest)
    paraphrased = paraphrase_options(
        model.paraphrases, sources.keys, starts, stops, model.settings.paraphrasing == "lattice"
    )
    spans = np.concatenate([np.arange(len(starts)), paraphrased.spans])
    keys = np.concatenate([span_keys(sources.keys, starts, stops), paraphrased.keys])
    scores = np.concatenate([np.zeros((len(starts), 2), np.float32), paraphrased.scores])
    known = np.less(*rows_of(model.table.keys, keys))
    return Readings(starts[spans[known]], stops[spans[known]], keys[known], scores[known])


def _from_table(model: PhraseModel, sources: Sources) -> Options:
    readings, wanted = readings_of(model, sources), model.settings.translations
    firsts, lasts = rows_of(model.table.keys, readings.keys)
    most = np.where(readings.scores[:, 0] < 0, -(-wanted // _SHORTLIST), wanted * _SHORTLIST)
    rows, ways = spread(firsts, np.minimum(lasts, firsts + most))
    starts, stops, paraphrased = readings.starts[ways], readings.stops[ways], readings.scores[ways]
    features = np.zeros((len(rows), f.FEATURES), np.float32)
    features[:, : f.TABLE_FEATURES], features[:, f.PARAPHRASE :] = model.table.scores[rows], paraphrased
    places, lengths = model.table.starts[rows].astype(np.int64), model.table.lengths[rows]
    offsets = offsets_of(lengths)
    return Options(
        starts, stops, features, offsets[:-1], offsets[1:], model.text[spread(places, places + lengths)[0]]
    )


def _respect_names(model: PhraseModel, options: Options, names: Sequence[tuple[int, int, Name]]) -> Options:
    """A phrase may touch a name only if it covers all of it and holds it, perhaps inflected."""
    order = np.argsort(options.starts, kind="stable")
    starts, keep, target = options.starts[order], np.ones(len(order), np.bool_), model.target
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
    """Add options that are each a span, a feature to count and words. Nothing is known of their order."""
    starts, stops, counted = np.array([each[:3] for each in added], np.int64).reshape(-1, 3).T
    features = np.zeros((len(added), f.FEATURES), np.float32)
    features[:, f.PREVIOUS : f.NEXT + 3], features[np.arange(len(added)), counted] = np.log(1 / 3), 1
    offsets = len(options.words) + offsets_of([len(each[3]) for each in added])
    words = np.array([word for each in added for word in each[3]], np.int32)
    more = starts, stops, features, offsets[:-1], offsets[1:], words
    return Options._make(map(np.concatenate, zip(options, more, strict=True)))


@njit(cache=True, nogil=True)
def _score_alone(language: LanguageModel, classes: ClassModel, options: Options) -> None:
    for row, features in enumerate(options.features):
        phrase = options.words[options.firsts[row] : options.lasts[row]]
        features[f.LANGUAGE_MODEL] = score_words(language, EMPTY, phrase)[0]
        features[f.CLASS_MODEL] = score_classes(classes, EMPTY, phrase)[0]
