"""The decoder and the oracle against exhaustive search."""

from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from exonym.corpus.encoding import number_words
from exonym.smt import features as f
from exonym.smt.decoder import Search
from exonym.smt.kneser_ney import estimate
from exonym.smt.nbest import best_translations
from exonym.smt.ngrams import ClassModel, score_end, score_words, start_history
from exonym.smt.options import Options, TranslationOptions
from exonym.smt.oracle import matched_characters


def derivations(options, length, limit, path=(), covered=frozenset()):
    if len(covered) == length:
        yield path
    for option, (start, stop) in enumerate(zip(options.starts, options.stops, strict=True)):
        gap, last = min(set(range(length + 1)) - covered), options.stops[path[-1]] if path else 0
        near = abs(start - last) <= limit and (start == gap or stop - gap <= limit)
        if near and covered.isdisjoint(range(start, stop)):
            yield from derivations(options, length, limit, (*path, option), covered | {*range(start, stop)})


def describe(options, models, length, path):
    words = np.concatenate([options.words[options.firsts[option] : options.lasts[option]] for option in path])
    features = options.features[list(path)].sum(axis=0, dtype=float) * f.CONTEXT_FREE
    language, (classes, coarse) = models
    for feature, model, text in (
        (f.LANGUAGE_MODEL, language, words),
        (f.CLASS_MODEL, coarse, classes[np.minimum(words, len(classes) - 1)]),
    ):
        total, history = score_words(model, start_history(model), text)
        features[feature] = total + score_end(model, history)
    spans = [
        (-1, 0),
        *((options.starts[option], options.stops[option]) for option in path),
        (length, length + 1),
    ]
    for place, (before, after) in enumerate(pairwise(spans)):
        turn = 0 if before[1] == after[0] else 1 if after[1] == before[0] else 2
        if place:
            features[f.NEXT + turn] += options.features[path[place - 1], f.NEXT + turn]
        if place < len(path):
            features[f.PREVIOUS + turn] += options.features[path[place], f.PREVIOUS + turn]
            features[f.DISTORTION] -= abs(after[0] - before[1])
    return tuple(words), features


@pytest.mark.parametrize("seed", range(40))
def test_the_decoder_finds_the_best_translations_in_order(seed):
    random = np.random.default_rng(seed)
    length, limit = int(random.integers(1, 6)), int(random.integers(0, 6))
    language, coarse = (estimate(number_words(random.integers(n, size=(30, 5)).tolist()), 3) for n in (6, 3))
    models = language, ClassModel(classes := random.integers(3, size=7, dtype=np.int32), coarse)
    for array in (*language[:2], *coarse[:2], classes):
        array.flags.writeable = False  # As when they are mapped.
    spans = [
        (i, j) for i, j in combinations(range(length + 1), 2) for _ in range(random.integers(j - i == 1, 3))
    ]
    offsets = np.cumsum([0, *random.integers(1, 3, len(spans))])
    features = -random.integers(4, size=(len(spans), f.FEATURES)).astype(np.float32)
    features[:, f.NEXT : f.NEXT + 3] //= 3  # So that different options recombine.
    given = Options(
        *np.array(spans).T, features, offsets[:-1], offsets[1:], random.integers(8, size=99, dtype=np.int32)
    )
    weights = random.normal(0.3, 0.4, f.FEATURES)
    options, estimates = TranslationOptions(given, np.array([0, length]), []).ranked(weights, 20)

    best = {}
    for path in derivations(options, length, limit):
        words, features = describe(options, models, length, path)
        best[words] = max(best.get(words, -np.inf), features @ weights)
    search = Search(options, estimates, *models, weights, 5000, limit)
    for wanted in (1, 10):
        found = best_translations(search, 0, length, wanted)
        assert found.features @ weights == pytest.approx(sorted(best.values(), reverse=True)[:wanted])
    for features, path in zip(found.features, np.split(found.steps, found.offsets[1:-1]), strict=True):
        assert features == pytest.approx(describe(options, models, length, path)[1])
    narrow = best_translations(search._replace(stack=1), 0, length, 1)
    assert tuple(narrow.steps) in set(derivations(options, length, limit))


@pytest.mark.parametrize("seed", range(60))
def test_the_oracle_follows_its_recurrence(seed):
    random = np.random.default_rng(seed)
    n, m = random.integers(1, 7, 2).tolist()
    spans = product(combinations(range(n + 1), 2), combinations(range(m + 1), 2))
    pairs = [(*s, *t) for s, t in spans if max(s[1] - s[0], t[1] - t[0]) <= 2 and random.random() < 0.1]
    lengths, source_drops, drops = random.integers(1, 9, m), random.random(n) < 0.4, random.random(m) < 0.4

    @cache
    def best(i, j, k, end):
        if i == j or k == end:
            return 0
        ways = [lengths[k:end].sum() if (i, j, k, end) in pairs else 0]
        for x, y in product(range(i + 1, j), range(k + 1, end)):
            ways += [best(i, x, k, y) + best(x, j, y, end), best(i, x, y, end) + best(x, j, k, y)]
        ways += [best(i + 1, j, k, end) * source_drops[i], best(i, j - 1, k, end) * source_drops[j - 1]]
        return max(*ways, best(i, j, k + 1, end) * drops[k], best(i, j, k, end - 1) * drops[end - 1])

    given = np.array(pairs, np.int64).reshape(-1, 4)
    assert matched_characters(given, lengths, source_drops, drops) == best(0, n, 0, m)
