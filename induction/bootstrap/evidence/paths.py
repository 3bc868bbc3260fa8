"""Evidence from paired entities two hops away. One graph may have an edge where the other has a path."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from ....core.parallel import thread_map
from ..arrays import Floats, Ints, Keys, pair_ends
from ..marginals import Marginals
from ..parameters import PARAMETERS
from ..propagation import anchors, spread
from .interface import Evidence, Features


class Paths(Evidence):
    name = "paths"

    def measure(self, keys: Keys, marginals: Marginals, learned: None) -> Sequence[Features]:
        # In threads, so that the large vectors need not travel to a worker and back.
        sides = zip(self.inputs.adjacency, anchors(marginals.sharpened()), strict=True)
        source, target = thread_map(lambda side: spread(*side), sides)
        compared = {
            "paths.two_two": (source.two_hops, target.two_hops),
            "paths.one_two": (source.one_hop, target.two_hops),
            "paths.two_one": (source.two_hops, target.one_hop),
        }
        ends = pair_ends(keys)
        columns = {
            name: PARAMETERS.feature_range * _row_products(*vectors, *ends)
            for name, vectors in compared.items()
        }
        return [Features(columns, prior=np.zeros(len(keys), np.float32))]


@njit(cache=True, nogil=True, fastmath=True)
def _row_products(a: Floats, b: Floats, rows_of_a: Ints, rows_of_b: Ints) -> Floats:
    products = np.empty(len(rows_of_a), np.float32)
    for k in range(len(products)):
        i = rows_of_a[k]
        j = rows_of_b[k]
        total = np.float32(0)
        for column in range(a.shape[1]):
            total += a[i, column] * b[j, column]
        products[k] = total
    return products
