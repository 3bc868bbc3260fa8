"""The ideal translation of Su et al.: how much of a reference the table could match, by CKY."""

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit(cache=True, nogil=True)
def matched_characters(
    pairs: NDArray[np.int64],
    lengths: NDArray[np.int64],
    source_drops: NDArray[np.bool_],
    drops: NDArray[np.bool_],
) -> int:
    """Return the most reference characters that phrase pairs can match, joined in order or swapped.

    `pairs` (pairs, 4) are the source and reference spans that the table holds, as starts and stops.
    `lengths` are those of the reference's words. The last two say which words may translate to nothing.
    """
    n, m = len(source_drops), len(drops)
    f = np.zeros((n + 1, n + 1, m + 1, m + 1), np.int32)
    for i, j, k, end in pairs:
        f[i, j, k, end] = lengths[k:end].sum()
    for width in range(1, n + 1):
        for i in range(n - width + 1):
            j = i + width
            here = f[i, j]
            for cut in range(i + 1, j):
                _join(here, f[i, cut], f[cut, j])
                _join(here, f[cut, j], f[i, cut])
            if source_drops[i]:
                np.maximum(here, f[i + 1, j], here)
            if source_drops[j - 1]:
                np.maximum(here, f[i, j - 1], here)
            for k in range(m - 1, -1, -1):
                for end in range(k + 1, m + 1):
                    here[k, end] = max(
                        here[k, end], here[k + 1, end] * drops[k], here[k, end - 1] * drops[end - 1]
                    )
    return f[0, n, 0, m]


@njit(cache=True, nogil=True)
def _join(best: NDArray[np.int32], left: NDArray[np.int32], right: NDArray[np.int32]) -> None:
    """Try every split of every reference span, with `left` matching its first part and `right` the rest."""
    for start in range(len(best)):
        for cut in range(start + 1, len(best)):
            for end in range(cut + 1, len(best)):
                best[start, end] = max(best[start, end], left[start, cut] + right[cut, end])
