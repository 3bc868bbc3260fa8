"""Why two entities were paired, in a form that a person can check."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.graphs import SAME_AS, Entity
from .evidence.interface import EvidenceInputs
from .evidence.values import value_items
from .parameters import PARAMETERS
from .rounds import Round


def reasons(inputs: EvidenceInputs, last: Round, rows: NDArray) -> list[dict[str, Any]]:
    """Describe these rows of the last candidates: matched neighbours, rarest first, names and values."""
    source, target = (graph.entities for graph in inputs.graphs)
    chosen = last.marginals.select(rows)
    probable = last.marginals.matrix(last.marginals.probability > PARAMETERS.probable)
    translated = inputs.adjacency.source[chosen.source] @ probable
    shared = translated.multiply(inputs.adjacency.target[chosen.target]).tocsr()
    shared.eliminate_zeros()
    source_of = last.marginals.transposed().partners()[0].tolist()
    figures = _figures(last, rows)
    shown = PARAMETERS.reasons_shown
    described = []
    for row, (start, stop) in enumerate(pairwise(shared.indptr)):
        matched = sorted(shared.indices[start:stop].tolist(), key=lambda n: target[n].degree)
        described.append(
            {
                "matched": len(matched),
                "neighbours": [(source[source_of[n]].id, target[n].id) for n in matched[:shown]],
                "name_similarity": None,
                "literals": _shared_values(source[chosen.source[row]], target[chosen.target[row]])[:shown],
            }
            | {name: round(float(values[row]), 3) for name, values in figures.items()}
        )
    return described


def _figures(last: Round, rows: NDArray) -> dict[str, NDArray]:
    """Return the figures that the kinds of evidence give as reasons, by name."""
    figures = defaultdict(list)
    for group in last.candidates.features:
        for name, values in group.reasons.items():
            figures[name].append(values[rows])
    return {name: np.mean(values, axis=0) for name, values in figures.items()}


def _shared_values(source: Entity, target: Entity) -> list[str]:
    exact_forms = {
        item
        for predicate, value in target.literals
        if predicate != SAME_AS
        for item in value_items(value)[:1]
    }
    return [value for _, value in source.literals if exact_forms.intersection(value_items(value)[:1])]
