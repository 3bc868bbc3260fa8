"""A pretrained model with terms: its translations of a test set, or its speed beside bare CTranslate2.

`terms` reads JSON lines with a `source` and its `terms`, and prints one translation a line.

`speed` fills a glossary up to 100,000 terms with made-up names. Bare CTranslate2 has the same weights, beam,
cores, sentences and limit on an output's length, and the best of three batch sizes, but no terms and no
markup. Loading is timed apart.
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from exonym import Translator
from exonym.core.annotation import Segment, Sentence
from exonym.formats.lines import read_lines, write_lines
from exonym.nmt.batches import batches_by_length
from exonym.nmt.pretrained.serving import Searcher
from exonym.translation.engines.pretrained import converted_model
from exonym.translation.splitting import split_sentences

BEAM = 4
BATCHES = (256, 512, 1024)
"""Source tokens."""
TERMS = 100_000


def bare(search: Searcher, batch: int, lines: list[str]) -> list[str]:
    sentences = [sentence.text for line in lines for sentence in split_sentences(Sentence(line))]
    sources = list(map(search.source_tokens, sentences))
    pending = []
    for rows in reversed(batches_by_length(list(map(len, sources)), batch)):
        pending += search.translator.translate_batch(
            [sources[row] for row in rows],
            [search.target_start] * len(rows) if search.target_start else None,
            asynchronous=True,
            beam_size=BEAM,
            max_decoding_length=search.output_limit(sources[rows[-1]]),
        )
    return [search.subwords.join(result.result().hypotheses[0]) for result in pending]


def timed(translate: Callable[[list[str]], Iterable], lines: list[str]) -> tuple[float, float, list]:
    """Return the seconds on the clock and of the processors, and the results."""
    started, used = time.perf_counter(), time.process_time()
    results = list(translate(lines))
    return time.perf_counter() - started, time.process_time() - used, results


def padded_glossary(glossary: Path) -> list[str]:
    rows = list(read_lines(glossary))
    generator = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    names: set[str] = set()
    while len(rows) + len(names) < TERMS:
        words = ("".join(generator.choices(syllables, k=4)) for _ in range(generator.randint(1, 3)))
        names.add(" ".join(words).title())
    return rows + [f"{name}\t{name}n" for name in sorted(names)]


def print_speed(given: argparse.Namespace, translator: Callable[..., Translator]) -> None:
    lines = list(read_lines(given.file))[: given.lines]
    languages = tuple(given.languages)
    folder = converted_model(given.base_model, languages)
    with tempfile.TemporaryDirectory() as scratch:
        glossary = Path(scratch, "terms.tsv")
        write_lines(glossary, padded_glossary(given.glossary))
        started = time.perf_counter()
        ours = translator(glossary=glossary)
        loading = time.perf_counter() - started
    seconds, cpu_seconds, results = timed(ours.explain, lines)
    search = Searcher(folder, languages, given.base_model, BEAM, "cpu", given.compute_type)
    runs = [timed(partial(bare, search, batch), lines) for batch in BATCHES]
    figures = {
        "lines with a term": sum(bool(result["names"]) for result in results) / len(lines),
        "seconds to load": loading,
        "lines a second": len(lines) / seconds,
        "bare lines a second": len(lines) / min(run[0] for run in runs),
        "ratio by the clock": min(run[0] for run in runs) / seconds,
        "ratio by CPU time": min(run[1] for run in runs) / cpu_seconds,
    }
    for name, figure in figures.items():
        print(f"{name}: {figure:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("terms", "speed"))
    parser.add_argument("file", type=Path, help="JSON lines for `terms`, plain lines for `speed`")
    parser.add_argument("--glossary", type=Path, help="for `speed`: real terms, in two tab-separated columns")
    parser.add_argument("--base-model", default="google-t5/t5-small")
    parser.add_argument("--languages", nargs=2, default=["en", "de"])
    parser.add_argument("--compute-type", default="float32")
    parser.add_argument("--lines", type=int)
    given = parser.parse_args()
    options = {
        "base_model": given.base_model,
        "beam": BEAM,
        "device": "cpu",
        "compute_type": given.compute_type,
    }
    translator = partial(Translator.untrained, "pretrained", given.languages, **options)
    if given.what == "speed":
        print_speed(given, translator)
        return
    rows = list(map(json.loads, read_lines(given.file)))[: given.lines]
    for translation in translator().translate(Segment(row["source"], row["terms"]) for row in rows):
        print(translation)


if __name__ == "__main__":
    main()
