"""The three discounts of modified Kneser-Ney smoothing (Chen and Goodman, 1998)."""

import numpy as np
from numpy.typing import NDArray


def discount(counts: NDArray, by_count: NDArray) -> NDArray[np.float64]:
    """Return each count's discount. `by_count` says how many events occur from one to four times."""
    times = np.arange(1, 4)
    amounts = np.array([0.5, 1, 1.5])
    if by_count.all():
        estimates = (
            times - (times + 1) * by_count[0] / (by_count[0] + 2 * by_count[1]) * by_count[1:] / by_count[:3]
        )
        # A tiny or repeated corpus has too few rare events to estimate from.
        amounts = estimates if ((estimates > 0) & (estimates < times)).all() else amounts
    return np.concatenate([[0], amounts])[np.minimum(counts, 3)]
