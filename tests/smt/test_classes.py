from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy

from exonym.corpus.encoding import number_words
from exonym.smt.classes import count_neighbours, estimate_class_model, exchange


def clustered(sentences, classes, sweeps):
    text = number_words(sentences)
    counts, found = count_neighbours(text), np.arange(len(text.vocabulary)) % classes
    exchange(counts.indptr, counts.indices, counts.data, found, sweeps)
    return dict(zip(text.vocabulary, found.tolist(), strict=True))


def likelihood(sentences, classes):
    """Of each word's two neighbours, given its class."""
    together = Counter(
        (classes[word], side, ["", *words, ""][place + side])
        for words in sentences
        for place, word in enumerate(words)
        for side in (0, 2)
    )
    totals = Counter(own for own, *_ in together.elements())
    return sum(xlogy(n, n / totals[own]) for (own, *_), n in together.items())


def test_words_that_stand_in_different_places_are_parted():
    kinds = ["der", "ein"], ["rote", "alte", "kleine"], ["Hund", "Mann"]
    classes = clustered([[], *product(*kinds)], 4, 6)
    assert all(classes[a] != classes[b] for pair in combinations(kinds, 2) for a, b in product(*pair))


@given(st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=6), min_size=1, max_size=8))
def test_in_the_end_no_move_of_one_word_gains(sentences):
    classes = clustered(sentences, 3, 50)
    for word, other in product(classes, range(min(3, len(classes)))):
        assert likelihood(sentences, classes | {word: other}) <= likelihood(sentences, classes) + 1e-9


def test_words_that_were_never_seen_go_with_the_rare_ones():
    text = number_words(["in", f"town{n}"] for n in range(400))
    text = replace(text, vocabulary=[*text.vocabulary, *(f"Unseen{n}" for n in range(900))])
    classes = estimate_class_model(text, 2).classes
    assert set(classes[401:]) == {np.bincount(classes[1:401]).argmax()}
