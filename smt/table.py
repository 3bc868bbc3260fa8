"""The phrase table: four translation scores and six of lexicalised reordering for every pair."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.parallel import Map
from .discounts import discount
from .extraction import Extractor, PhraseCounts, count_sources
from .features import NEXT, PREVIOUS, TABLE_FEATURES
from .keys import Keys
from .lexical import LexicalWeights
from .ragged import run_starts

_ORIENTATION_PRIOR = 0.5


class PhraseTable(NamedTuple):
    """Phrase pairs, sorted by the source phrase's key and then roughly best first."""

    keys: Keys
    """(pairs,) the source phrases' keys."""
    starts: NDArray[np.uint32]
    lengths: NDArray[np.uint8]
    """(pairs,) a place where the target side of the corpus has the translation."""
    scores: NDArray[np.float16]
    """(pairs, `TABLE_FEATURES`) log probabilities."""


def score_phrases(
    extractor: Extractor, lexical: tuple[LexicalWeights, LexicalWeights], map: Map = map
) -> Iterator[PhraseTable]:
    """Yield the table shard by shard."""
    return map(
        partial(_score, extractor, lexical, count_sources(extractor.reversed(), map)), extractor.shards
    )


def _score(
    extractor: Extractor, lexical: tuple[LexicalWeights, LexicalWeights], targets: PhraseCounts, shard: int
) -> PhraseTable:
    found, starts = extractor.extract(shard)
    counts = np.diff(starts, append=len(found))
    scores = np.empty((len(starts), TABLE_FEATURES), np.float16)
    for column, side in enumerate(("source", "target")):
        weights = lexical[column].of(found[f"{side}_start"], found[f"{side}_length"])
        scores[:, 2 + column] = np.maximum.reduceat(weights, starts)
    for column, side in ((PREVIOUS, "previous"), (NEXT, "next")):
        for orientation in range(3):
            seen = np.add.reduceat(found[side] == orientation, starts, dtype=np.int32) + _ORIENTATION_PRIOR
            scores[:, column + orientation] = np.log(seen / (counts + 3 * _ORIENTATION_PRIOR))

    order = np.argsort(found["source"][starts], kind="stable")
    pairs, counts, scores = found[starts[order]], counts[order], scores[order]
    firsts = run_starts(pairs["source"])
    phrases = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(pairs)))
    # Undiscounted, a pair that was seen once would look certain (Foster, Kuhn and Johnson, 2006).
    kept = counts - discount(counts, targets.pairs_by_count)
    scores[:, 0] = np.log(kept / targets.of(pairs["target"]))
    scores[:, 1] = np.log(kept / np.bincount(phrases, counts)[phrases])

    order = np.lexsort((-scores[:, :PREVIOUS].sum(axis=1, dtype=np.float32), phrases))
    pairs = pairs[order]
    keys, places, lengths = (pairs[name].copy() for name in ("source", "target_start", "target_length"))
    return PhraseTable(keys, places, lengths, scores[order])
