"""Translating text with a phrase-based model."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from ..core.annotation import Placeholders, Sentence
from ..core.parallel import thread_map
from .decoder import Search
from .features import FEATURES, NAMES
from .model import PhraseModel
from .nbest import Translations, best_translations
from .options import Options, TranslationOptions, gather_options
from .sources import Sources, read_sources
from .writing import Phrase, write_translation

STACK = 200
MAX_SENTENCE_WORDS = 120

_CHARACTERS_AT_ONCE = 10_000  # Their options take some 50 MB.


class PhraseEngine:
    """Translates sentences with a phrase-based model and one vector of feature weights."""

    placeholders = Placeholders()
    """It needs no links for them: it copies each, and places the tags by its phrases."""

    def __init__(self, model: PhraseModel, weights: NDArray[np.float64], stack: int = STACK) -> None:
        self._model = model
        self._weights = weights
        self._stack = stack
        self._orthography = model.target.orthography
        self.convention = model.target.orthography.target

    def fits(self, sentence: Sentence) -> bool:
        return len(self._orthography.source.tokenise(sentence.text).words) <= MAX_SENTENCE_WORDS

    def translate(self, sentences: Sequence[Sentence]) -> list[str]:
        sizes = accumulate(len(sentence.text) for sentence in sentences)
        groups = groupby(zip(sizes, sentences, strict=True), lambda item: item[0] // _CHARACTERS_AT_ONCE)
        batches = [[sentence for _, sentence in group] for _, group in groups]
        sources = (read_sources(self._orthography.source, batch) for batch in batches)
        # One batch is searched while the next one's options are gathered, which takes only one core.
        with ThreadPoolExecutor(2) as pool:
            return list(chain.from_iterable(pool.map(self._translate, batches, sources)))

    def search(self, batch: TranslationOptions, wanted: int) -> tuple[Options, list[Translations]]:
        """Return each sentence's best translations, and the options that they refer to."""
        settings = self._model.settings
        options, estimates = batch.ranked(self._weights, settings.translations)
        search = Search(
            options,
            estimates,
            self._model.language,
            self._model.classes,
            self._weights,
            self._stack,
            settings.distortion_limit,
        )

        def translate(span: tuple[int, int]) -> Translations:
            if span[0] == span[1]:
                return Translations(np.zeros((1, FEATURES)), np.empty(0, np.int64), np.zeros(2, np.int64))
            return best_translations(search, *span, wanted)

        return options, list(thread_map(translate, pairwise(batch.offsets.tolist())))

    def _translate(self, sentences: Sequence[Sentence], sources: Sources) -> list[str]:
        batch = gather_options(self._model, sources)
        options, found = self.search(batch, 1)
        return [
            write_translation(self._model, sources, row, sentence, self._phrases(batch, options, best.steps))
            for row, (sentence, best) in enumerate(zip(sentences, found, strict=True))
        ]

    def _phrases(self, batch: TranslationOptions, options: Options, steps: NDArray[np.int64]) -> list[Phrase]:
        known = self._model.target.words
        phrases = []
        name = ""
        for step in steps.tolist():
            numbers: list[int] = options.words[options.firsts[step] : options.lasts[step]].tolist()
            words = [known[n] if n < len(known) else batch.new_words[n - len(known)] for n in numbers]
            is_name = bool(options.features[step, NAMES])
            # "Dalian" is 大連市, so "Dalian City" would get a second 市.
            doubled = name and not is_name and not self.convention.tokeniser.joiner
            words = words[bool(doubled and words and name.endswith(words[0])) :]
            phrases.append(Phrase(int(options.starts[step]), int(options.stops[step]), words))
            name = words[-1] if is_name and words else ""
        return phrases
