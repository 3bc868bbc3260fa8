"""The triples that the relation constraint is trained on."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ..core.evidence import Usage
from ..corpus.names import NameIndex


def translated_triples(
    index: NameIndex, usages: Mapping[str, Usage]
) -> tuple[list[tuple[str, str]], NDArray[np.int32]]:
    """Return the K+D entities' names with the corpus's commonest translations, and the triples among them.

    The triples are (triples, 3), and their heads and tails are places in that list of names.
    """
    names = []
    places = np.full(len(index.graph), -1)
    for number, entity in enumerate(index.graph.entities):
        term = index.term(entity.name)
        if (usage := usages.get(index.tokeniser.key(term))) and usage.renderings:
            places[number] = len(names)
            names.append((term, usage.renderings[0].text))
    triples = index.graph.triples.copy()
    triples[:, ::2] = places[triples[:, ::2]]
    return names, triples[triples.min(axis=1) >= 0]
