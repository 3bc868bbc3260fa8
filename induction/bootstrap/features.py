"""The evidence for each candidate pair, as the scorer takes it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import kernels
from .bags import Floats, Ints
from .dictionaries import Direction
from .kernels import BARE, EXPLAINABLE, EXPLAINED, RARE, STRONGEST, TOTAL, Dictionary

_LINKED = ("neighbours", "values")
_SPELT = ("words", "letters", "sound")


@dataclass(frozen=True)
class Explanation:
    """How well one entity of each pair explains the other. Each array has a row per pair."""

    features: Floats
    prior: Floats
    """Its share of the log odds before any learning."""
    weakened: Floats
    """The leading features, and then the prior, as they would be without the strongest matched neighbour."""
    name_similarity: Floats


def explain(way: Direction, dictionary: Dictionary, asking: Ints, others: Ints) -> Explanation:
    order = np.argsort(asking, kind="stable")
    measures = np.zeros((len(asking), len(way.views), kernels.MEASURES), np.float32)
    marks = kernels.new_marks(way.mine, way.theirs, dictionary)
    kernels.measure(way.mine, way.theirs, dictionary, marks, asking[order], others[order], order, measures)

    columns, prior, similarity = [], np.zeros(len(asking), np.float32), np.zeros(len(asking), np.float32)
    for number, view in enumerate(way.views):
        measured = np.ascontiguousarray(measures[:, number].T)
        columns += _columns(view, measured)
        prior += _prior(view, measured)
        if view in _SPELT:
            similarity = np.maximum(similarity, measured[EXPLAINED] / np.maximum(measured[TOTAL], 1e-6))

    whole = np.ascontiguousarray(measures[:, 0].T)
    fewer, kept = whole.copy(), np.maximum(1 - whole[STRONGEST] / np.maximum(whole[EXPLAINED], 1e-6), 0)
    fewer[[EXPLAINED, BARE]] *= kept
    fewer[RARE] *= kept * kept  # The strongest neighbour tends to be the rarest.
    fewer[EXPLAINABLE] -= np.minimum(whole[BARE] - fewer[BARE], whole[EXPLAINABLE])
    weakened = [
        *_columns("neighbours", fewer),
        prior - _prior("neighbours", whole) + _prior("neighbours", fewer),
    ]
    return Explanation(np.array(columns).T, prior, np.array(weakened).T, similarity)


def _columns(view: str, measured: Floats) -> Sequence[Floats]:
    """Return features that are each about 0 to 2."""
    explained, explainable, total = measured[EXPLAINED], measured[EXPLAINABLE], measured[TOTAL]
    missing = np.maximum(explainable - explained, 0)
    columns = [np.log1p(explained), 2 * explained / (total + 0.2), np.log1p(missing)]
    if view in _LINKED:
        share = 2 * explained / (np.maximum(explainable, explained) + 0.3)
        columns += [np.sqrt(measured[RARE]), np.log1p(measured[BARE]), share, np.log1p(total) / 2]
    return columns


def _prior(view: str, measured: Floats) -> Floats | float:
    """Enough to start the first round, and to rank pairs in graphs too small to learn from."""
    explained = measured[EXPLAINED]
    if view in _LINKED:
        return 3 * explained / (np.maximum(measured[EXPLAINABLE], explained) + 0.5) + 1.5 * np.log1p(
            explained
        )
    return 2 * explained / (measured[TOTAL] + 0.5) if view in _SPELT else 0
