"""Why two entities were paired, in a form that a person can check."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.graphs import SAME_AS, Entity, Graph
from .dictionaries import Direction
from .rounds import Round
from .values import value_items

_SHOWN = 5


def reasons(graphs: Sequence[Graph], way: Direction, last: Round, chosen: NDArray) -> list[dict[str, Any]]:
    """Describe some of the last candidates: their matched neighbours, rarest first, names and values."""
    beliefs, (source, target) = last.beliefs, graphs
    s, t = beliefs.source[chosen], beliefs.target[chosen]
    mine, theirs = way.held["neighbours"]
    sure = beliefs.matrix(beliefs.probability > 0.5)
    shared = (mine[s] @ sure).multiply(theirs[t]).tocsr()
    shared.eliminate_zeros()
    partner = beliefs.transposed().partners()[0].tolist()
    similarity = np.mean([side.name_similarity[chosen] for side in last.candidates.explanations], axis=0)
    described = []
    for row, (start, stop) in enumerate(pairwise(shared.indptr)):
        matched = sorted(shared.indices[start:stop].tolist(), key=lambda n: target.entities[n].degree)
        described.append(
            {
                "matched": len(matched),
                "neighbours": [
                    (source.entities[partner[n]].id, target.entities[n].id) for n in matched[:_SHOWN]
                ],
                "name_similarity": round(float(similarity[row]), 3) if "words" in way.views else None,
                "literals": _shared_values(source.entities[s[row]], target.entities[t[row]])[:_SHOWN],
            }
        )
    return described


def _shared_values(source: Entity, target: Entity) -> list[str]:
    theirs = {
        item
        for predicate, value in target.literals
        if predicate != SAME_AS
        for item in value_items(value)[:1]
    }
    return [value for _, value in source.literals if theirs.intersection(value_items(value)[:1])]
