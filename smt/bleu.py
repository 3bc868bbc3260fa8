"""BLEU from counts that can be added up and exchanged a sentence at a time, for tuning."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .ragged import Indices

ORDER = 4


@njit(cache=True, nogil=True)
def count_matches(words: NDArray, offsets: Indices, reference: NDArray) -> NDArray[np.int32]:
    """Return (translations, 2 × `ORDER`): the clipped matches of each length, then the n-grams."""
    counts = np.zeros((len(offsets) - 1, 2 * ORDER), np.int32)
    for row in range(len(counts)):
        output = words[offsets[row] : offsets[row + 1]]
        # The lengths for which the reference's n-gram at each place has been matched, as bits.
        taken = np.zeros(len(reference), np.int64)
        for i in range(len(output)):
            matched = 0
            for j in range(len(reference)):
                for n in range(min(ORDER, len(output) - i, len(reference) - j)):
                    if output[i + n] != reference[j + n]:
                        break
                    if not (matched | taken[j]) >> n & 1:
                        matched, taken[j] = matched | 1 << n, taken[j] | 1 << n
                        counts[row, n] += 1
        for n in range(ORDER):
            counts[row, ORDER + n] = max(0, len(output) - n)
    return counts


@njit(cache=True, nogil=True)
def bleu(counts: NDArray, reference_words: int) -> float:
    """Return BLEU, from 0 to 100. An order without matches counts 0.1, so that tuning can still improve."""
    precisions = 1.0
    for n in range(ORDER):
        precisions *= max(counts[n], 0.1) / max(counts[ORDER + n], 1)
    return 100 * precisions ** (1 / ORDER) * np.exp(min(0, 1 - reference_words / max(counts[ORDER], 1)))
