"""The features of a pair in one direction: how well the query entity explains the index entity's bags."""

import numpy as np

from ..arrays import Floats, Ints
from ..evidence.interface import Features
from ..parameters import PARAMETERS
from . import kernels
from .directions import Direction
from .kernels import EXPLAINABLE, EXPLAINED, RARE, STRONGEST, TOTAL, UNTYPED, Dictionary
from .views import ViewRules


def bag_features(direction: Direction, dictionary: Dictionary, queries: Ints, others: Ints) -> Features:
    """Return the features of the pairs of a query entity in `queries` and an index entity in `others`."""
    order = np.argsort(queries, kind="stable")
    measures = np.zeros((len(queries), len(direction.views), kernels.MEASURES), np.float32)
    scratch = kernels.new_translations(direction.query, direction.index, dictionary)
    kernels.measure(
        direction.query, direction.index, dictionary, scratch, queries[order], others[order], order, measures
    )

    columns = {}
    prior = np.zeros(len(queries), np.float32)
    similarities = []
    for number, view in enumerate(direction.views):
        measured = np.ascontiguousarray(measures[:, number].T)
        columns |= _columns(direction, view.rules, measured)
        prior += _prior(view.rules, measured)
        if view.rules.spelling:
            similarities.append(measured[EXPLAINED] / np.maximum(measured[TOTAL], PARAMETERS.epsilon))

    neighbours = direction.views[0].rules
    with_all = np.ascontiguousarray(measures[:, 0].T)
    without_one = _without_strongest(with_all)
    return Features(
        columns,
        prior,
        cavity_columns=_columns(direction, neighbours, without_one),
        cavity_prior=prior - _prior(neighbours, with_all) + _prior(neighbours, without_one),
        reasons={"name_similarity": np.max(similarities, axis=0)} if similarities else {},
    )


def _without_strongest(measured: Floats) -> Floats:
    """Estimate (MEASURES, pairs) as they would be without the item that explains most."""
    kept = np.maximum(1 - measured[STRONGEST] / np.maximum(measured[EXPLAINED], PARAMETERS.epsilon), 0)
    reduced = measured.copy()
    reduced[[EXPLAINED, UNTYPED]] *= kept
    reduced[RARE] *= kept * kept  # The strongest neighbour tends to be the rarest.
    reduced[EXPLAINABLE] -= np.minimum(measured[UNTYPED] - reduced[UNTYPED], measured[EXPLAINABLE])
    return reduced


def _columns(direction: Direction, rules: ViewRules, measured: Floats) -> dict[str, Floats]:
    explained, explainable, total = measured[[EXPLAINED, EXPLAINABLE, TOTAL]]
    scale = PARAMETERS.feature_range
    columns = {
        "explained": np.log1p(explained),
        "coverage": scale * explained / (total + PARAMETERS.coverage_smoothing),
        "missing": np.log1p(np.maximum(explainable - explained, 0)),
    }
    if rules.typed:
        possible = np.maximum(explainable, explained)
        columns |= {
            "rare": np.sqrt(measured[RARE]),
            "untyped": np.log1p(measured[UNTYPED]),
            "explainable_coverage": scale * explained / (possible + PARAMETERS.explainable_smoothing),
            "size": np.log1p(total) / 2,
        }
    return {f"{direction.index_side}.{rules.name}.{name}": column for name, column in columns.items()}


def _prior(rules: ViewRules, measured: Floats) -> Floats | float:
    """Return log odds that suffice to start the first round, and to rank pairs in very small graphs."""
    explained = measured[EXPLAINED]
    if rules.typed:
        possible = np.maximum(measured[EXPLAINABLE], explained) + PARAMETERS.prior_smoothing
        coverage = PARAMETERS.prior_coverage * explained / possible
        return coverage + PARAMETERS.prior_explained * np.log1p(explained)
    if rules.spelling:
        return PARAMETERS.prior_spelling * explained / (measured[TOTAL] + PARAMETERS.prior_smoothing)
    return 0
