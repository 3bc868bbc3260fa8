"""Lines a second with names, beside bare CTranslate2 with the same weights, beam and cores.

Bare is SentencePiece and `translate_batch` on the whole file, with no linking, annotation or constraint. It
gets Exonym's limit on an output's length, without which a model that repeats itself would slow it far more.
Loading is not timed. Lines too long for the model are left out, since only Exonym would split them.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from exonym import Translator
from exonym.core.manifest import read_manifest
from exonym.formats.lines import read_lines
from exonym.nmt.batches import batches_by_length
from exonym.nmt.folder import read_model
from exonym.nmt.search import max_output_length
from exonym.nmt.serving import load_translator
from exonym.nmt.subwords import Subwords

BEAM = 4
BATCHES = (256, 512, 1024)
"""Source tokens. Bare CTranslate2 is given the best of these."""


def bare(translator: object, subwords: Subwords, batch: int, lines: list[str]) -> list[str]:
    sources = [list(map(str, ids)) for ids in subwords.encode(lines)]
    pending = []
    for rows in reversed(batches_by_length(list(map(len, sources)), batch)):
        limit = max_output_length(len(sources[rows[-1]]))
        pending += translator.translate_batch(
            [sources[row] for row in rows], asynchronous=True, beam_size=BEAM, max_decoding_length=limit
        )
    results = (result.result() for result in pending)
    return [subwords.decode(list(map(int, result.hypotheses[0]))) for result in results]


def speed(translate: Callable, lines: list[str]) -> float:
    started = time.perf_counter()
    return len(list(translate(lines))) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a folder from `exonym export model`")
    parser.add_argument("source", type=Path, help="the lines to translate")
    parser.add_argument("--lines", type=int, default=500)
    arguments = parser.parse_args()
    network, subwords = read_model(arguments.model, read_manifest(arguments.model))
    lines = list(read_lines(arguments.source))
    fits = [len(ids) <= network.shape.max_length for ids in subwords.encode(lines)]
    lines = [line for line, fit in zip(lines, fits, strict=True) if fit][: arguments.lines]
    print("| Compute type | With names | Bare | Ratio |\n|---|---|---|---|")
    for compute_type in ("float32", "int8"):
        ours = speed(
            Translator(arguments.model, beam=BEAM, device="cpu", compute_type=compute_type).translate, lines
        )
        plain = load_translator(network, compute_type)
        theirs = max(speed(partial(bare, plain, subwords, batch), lines) for batch in BATCHES)
        print(f"| {compute_type} | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f}× |")


if __name__ == "__main__":
    main()
