"""The language model in the ARPA format, which KenLM, SRILM and Moses read."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.parallel import blocks
from .ngrams import LanguageModel
from .words import MARK

_JOINER = "￭"
_SPELLINGS = str.maketrans({MARK: _JOINER, _JOINER: "％FFED", "％": "％FF05"})


def arpa_lines(model: LanguageModel, vocabulary: Sequence[str]) -> Iterator[str]:
    """Yield the lines of the ARPA file. A word's spacing marks become OpenNMT's joiner."""
    names = np.array([*(word.translate(_SPELLINGS) for word in vocabulary), "<unk>", "</s>", "<s>"], object)
    histories = model.ngrams["key"] >> 32
    orders = []
    bounds = [0, 1]
    while bounds[-2] < len(model.histories):
        orders.append(np.flatnonzero((bounds[-2] <= histories) & (histories < bounds[-1])))
        bounds.append(bounds[-1] + len(orders[-1]))
    yield "\\data\\"
    yield from (f"ngram {n}={len(slots)}" for n, slots in enumerate(orders, start=1))
    words = np.empty((1, 0), np.int32)
    for n, slots in enumerate(orders):
        yield from ("", f"\\{n + 1}-grams:")
        ngrams = np.sort(model.ngrams[slots], order="key")  # Which is also the order of their own histories.
        words = np.column_stack([words[(ngrams["key"] >> 32) - bounds[n]], ngrams["key"].astype(np.int32)])
        for block in blocks(len(ngrams), 100_000):
            columns = [_logs(ngrams["score"][block]), map(" ".join, names[words[block]].tolist())]
            if n + 1 < len(orders):
                columns.append(_logs(model.histories["backoff"][ngrams["history"][block]]))
            yield from map("\t".join, zip(*columns, strict=True))
    yield from ("", "\\end\\")


def _logs(natural: np.ndarray) -> Iterator[str]:
    return map("{:.7g}".format, (natural / np.log(10)).tolist())
