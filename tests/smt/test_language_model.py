"""KenLM must read our scores from our ARPA file, and a slow estimate must give them too."""

from collections import Counter, defaultdict
from functools import cache

import kenlm
import numpy as np
import pytest

from exonym.corpus.encoding import number_words
from exonym.formats.lines import write_lines
from exonym.smt.arpa import arpa_lines
from exonym.smt.kneser_ney import estimate
from exonym.smt.ngrams import score_end, score_words, start_history


def zipfian(seed, lines):
    random = np.random.default_rng(seed)
    return [[f"w{n % 3000}" for n in random.zipf(1.4, random.integers(1, 12))] for _ in range(lines)]


def score(model, numbers):
    total, history = score_words(model, start_history(model), np.array(numbers, np.int32))
    return total + score_end(model, history)


def slow_kneser_ney(lines, order):
    padded = [("<s>", *line, "</s>") for line in lines]
    seen = Counter(s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1))
    counts = Counter(gram[1:] for gram in seen if len(gram) > 1)
    counts.update({g: c for g, c in seen.items() if len(g) == order or (g[0] == "<s>" and len(g) > 1)})
    often, following = Counter((len(gram), count) for gram, count in counts.items()), defaultdict(list)
    for gram, count in counts.items():
        following[gram[:-1]].append(count)

    @cache
    def discount(n, count):
        k, y = min(count, 3), often[n, 1] / (often[n, 1] + 2 * often[n, 2])
        return count and k - (k + 1) * y * often[n, k + 1] / often[n, k]

    def chance(gram):
        n, rivals = len(gram), following[gram[:-1]]
        lower = chance(gram[1:]) if n > 1 else 1 / (len(rivals) + 1)
        spare = sum(discount(n, count) for count in rivals)
        return (counts[gram] - discount(n, counts[gram]) + spare * lower) / sum(rivals) if rivals else lower

    def total(line):
        s = ("<s>", *line, "</s>")
        return sum(np.log10(chance(s[max(0, stop - order) : stop])) for stop in range(2, len(s) + 1))

    return total


@pytest.mark.parametrize("order", [2, 3, 5])
def test_kenlm_and_a_slow_estimate_agree(tmp_path, order):
    lines = zipfian(0, 4000)
    text, asked = number_words(lines), zipfian(1, 200) + lines[:50]
    model, numbers = estimate(text, order), {word: n for n, word in enumerate(text.vocabulary)}
    ours = [score(model, [numbers.get(word, 10**6) for word in line]) / np.log(10) for line in asked]
    write_lines(tmp_path / "ours.arpa", arpa_lines(model, text.vocabulary))
    peer = kenlm.Model(str(tmp_path / "ours.arpa"))
    assert [peer.score(" ".join(line)) for line in asked] == pytest.approx(ours, abs=1e-3)
    assert list(map(slow_kneser_ney(lines, order), asked)) == pytest.approx(ours, abs=1e-3)


@pytest.mark.parametrize("order", [1, 2, 6])
@pytest.mark.parametrize("lines", [["a"], ["ab", "ab", "", "bca"]])
def test_even_a_tiny_corpus_gives_probabilities_that_add_up(order, lines):
    text = number_words(lines)
    model = estimate(text, order)
    for start in ([], [0], [0, 1], [9, 0]):
        _, history = score_words(model, start_history(model), np.array(start, np.int32))
        scores = [
            score_words(model, history, np.array([n], np.int32))[0] for n in range(len(text.vocabulary) + 1)
        ]
        assert np.exp([*scores, score_end(model, history)]).sum() == pytest.approx(1, abs=1e-5)


def test_marks_and_their_lookalikes_stay_apart_in_arpa():
    text = number_words([["\t.", "￭", ".", "％FFED"]])
    unigrams = [
        line.split("\t")[1] for line in arpa_lines(estimate(text, 1), text.vocabulary) if "\t" in line
    ]
    assert unigrams[:4] == ["￭.", "％FFED", ".", "％FF05FFED"]
