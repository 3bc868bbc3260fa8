"""KenLM is the peer: it must read the same scores from our ARPA file, and estimate the same from our text."""

import re
import subprocess

import numpy as np
import pytest

from exonym.core.progress import Progress
from exonym.corpus.encoding import number_words
from exonym.corpus.files import write_lines
from exonym.servers.conda import conda_environment
from exonym.smt.arpa import arpa_lines
from exonym.smt.kneser_ney import estimate
from exonym.smt.ngrams import opening, score_end, score_words


@pytest.fixture(scope="module")
def kenlm():
    return conda_environment("kenlm", ["kenlm"], "KenLM", Progress()) / "bin"


def zipfian(seed, lines):
    random = np.random.default_rng(seed)
    return [[f"w{n % 3000}" for n in random.zipf(1.4, random.integers(1, 12))] for _ in range(lines)]


def score(model, numbers):
    total, history = score_words(model, opening(model), np.array(numbers, np.int32))
    return total + score_end(model, history)


@pytest.mark.parametrize("order", [2, 3, 5])
def test_kenlm_agrees(kenlm, tmp_path, order):
    lines = zipfian(0, 4000)
    text, asked = number_words(lines), zipfian(1, 200) + lines[:50]
    model, numbers = estimate(text, order), {word: n for n, word in enumerate(text.vocabulary)}
    ours = [score(model, [numbers.get(word, 10**6) for word in line]) / np.log(10) for line in asked]

    def run(program, lines, *arguments):
        given = "".join(" ".join(line) + "\n" for line in lines)
        return subprocess.run(
            [kenlm / program, *arguments], input=given, text=True, capture_output=True, check=True
        )

    write_lines(tmp_path / "ours.arpa", arpa_lines(model, text.vocabulary))
    run(
        "lmplz",
        lines,
        f"--order={order}",
        "--memory=50M",
        f"--temp_prefix={tmp_path}",
        f"--arpa={tmp_path}/its.arpa",
    )
    for name in ("ours", "its"):
        totals = re.findall(r"Total: (\S+)", run("query", asked, tmp_path / f"{name}.arpa").stdout)
        assert list(map(float, totals)) == pytest.approx(ours, abs=1e-3 if name == "ours" else 0.02)


@pytest.mark.parametrize("order", [1, 2, 6])
@pytest.mark.parametrize("lines", [["a"], ["ab", "ab", "", "bca"]])
def test_even_a_tiny_corpus_gives_probabilities_that_add_up(order, lines):
    text = number_words(lines)
    model = estimate(text, order)
    for start in ([], [0], [0, 1], [9, 0]):
        _, history = score_words(model, opening(model), np.array(start, np.int32))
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
