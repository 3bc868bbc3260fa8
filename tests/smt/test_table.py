"""The sharded, compiled extraction against the definitions."""

from collections import Counter, defaultdict
from itertools import combinations, product
from math import log

import numpy as np
import pytest

from exonym.corpus.alignment.symmetrisation import Links
from exonym.corpus.encoding import number_words
from exonym.smt import extraction
from exonym.smt.discounts import discount
from exonym.smt.extraction import Extractor
from exonym.smt.keys import phrase_keys
from exonym.smt.lexical import lexical_weights
from exonym.smt.pivoting import MAX_PARAPHRASES, MIN_PROBABILITY, pivot
from exonym.smt.table import PhraseTable, score_phrases

LONGEST = 3


def occurrences(corpus):
    for source, target, links in corpus:
        for here, there in product(*(combinations(range(len(side) + 1), 2) for side in (source, target))):
            inside = [(i in range(*here), j in range(*there)) for i, j in links]
            short = max(here[1] - here[0], there[1] - there[0]) <= LONGEST
            if short and (True, True) in inside and all(a == b for a, b in inside):
                yield (
                    tuple(source[slice(*here)]),
                    tuple(target[slice(*there)]),
                    (source, target, links),
                    there,
                )


def target_given_source(corpus):
    counts = Counter()
    for source, target, links in corpus:
        counts.update((source[i], target[j]) for i, j in links)
        counts.update((None, word) for j, word in enumerate(target) if all(j != k for _, k in links))
        counts.update((word, None) for i, word in enumerate(source) if all(i != k for k, _ in links))

    def weight(source, target, links, j):
        given = [source[i] for i, k in links if k == j] or [None]
        return np.mean(
            [counts[s, target[j]] / sum(n for (g, _), n in counts.items() if g == s) for s in given]
        )

    return weight


def build(source, target, links):
    lexical = lexical_weights(source, target, links), lexical_weights(target, source, links.reversed())
    shards = score_phrases(Extractor.of(source, target, links, LONGEST), lexical)
    table = PhraseTable(*map(np.concatenate, zip(*shards, strict=True)))
    assert np.array_equal(table.keys, np.sort(table.keys))
    words = np.array(target.vocabulary)[target.tokens].tolist()
    return {
        (key, tuple(words[start : start + size])): scores
        for key, start, size, scores in zip(*table, strict=True)
    }


@pytest.mark.parametrize(("seed", "shard_tokens"), [(0, 10**6), (1, 10), (2, 1)])
def test_the_table_holds_every_consistent_pair_with_its_scores(
    random_corpus, seed, shard_tokens, monkeypatch
):
    monkeypatch.setattr(extraction, "_SHARD_TOKENS", shard_tokens)
    corpus, arrays = random_corpus(seed)
    found, weight, lexical = list(occurrences(corpus)), target_given_source(corpus), defaultdict(list)
    for s, t, sentence, span in found:
        lexical[s, t].append(sum(log(weight(*sentence, j)) for j in range(*span)))
    by_count = np.bincount([len(each) for each in lexical.values()], minlength=5)[1:5]
    sources, targets, table = Counter(f[0] for f in found), Counter(f[1] for f in found), build(*arrays)
    assert len(table) == len(lexical) > 20
    for (s, t), weights in lexical.items():
        kept = len(weights) - discount(np.array(len(weights)), by_count)
        wanted = log(kept / targets[t]), log(kept / sources[s]), max(weights)
        assert table[phrase_keys([s])[0], t][[0, 1, 3]] == pytest.approx(wanted, abs=0.01)


def test_orientations_look_past_unaligned_words():
    source, target = number_words(["abcd"]), number_words(["AxCBD"])
    table = build(
        source, target, Links(np.array([(0, 0), (1, 3), (2, 2), (3, 4)], np.int16), np.array([0, 4]))
    )
    seen = {
        word: table[phrase_keys([word])[0], (word.upper(),)][4:].reshape(2, 3).argmax(1) for word in "abcd"
    }
    assert ["".join("msd"[turn] for turn in seen[word]) for word in "abcd"] == ["md", "sd", "ds", "dm"]


@pytest.mark.parametrize("seed", range(3))
def test_pivoting_sums_over_the_shared_translations(random_corpus, seed):
    corpus, (source, target, links) = random_corpus(seed)
    pairs = [(" ".join(e), f) for e, f, *_ in occurrences(corpus)]
    both, phrases, pivots = Counter(pairs), Counter(e for e, _ in pairs), Counter(f for _, f in pairs)

    def para(given, other):
        return sum(both[other, f] / pivots[f] * both[given, f] / phrases[given] for f in pivots)

    found = list(pivot(Extractor.of(source, target, links, LONGEST), source))
    for phrase in phrases:
        others = [other for other in phrases if other not in phrase and phrase not in other]
        wanted = sorted((para(phrase, other) for other in others), reverse=True)[:MAX_PARAPHRASES]
        assert [p.forward for p in found if p.phrase == phrase] == pytest.approx(
            [p for p in wanted if p >= MIN_PROBABILITY]
        )
    assert [p.backward for p in found] == pytest.approx([para(p.paraphrase, p.phrase) for p in found])
    assert len(found) > 20
