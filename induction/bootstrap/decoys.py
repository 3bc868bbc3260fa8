"""Calibration without answers: the candidates of paired entities show what a false match looks like.

Take an entity that has a sure partner. Its other candidates are false, and those among them that are
still free are just what it would be matched to if its partner did not exist. Counted with the odds that
such an entity has no counterpart, these decoys say how many of the pairs with like evidence are false.
A scorer that tells them from the pairs believed true so learns real odds, not just a ranking.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .beliefs import Beliefs

_SMOOTHING = 5


def training_weights(
    beliefs: Beliefs, proposed: Sequence[NDArray[np.bool_]], degrees: Sequence[NDArray], most_odds: float
) -> tuple[NDArray, NDArray]:
    """Return how much each pair counts as true, and as false.

    `proposed` says which pairs their source, and their target, put forward. A side's decoys are compared
    only with the true pairs of its own lists, which are cut off in the same way.
    """
    ends, p = (beliefs.source, beliefs.target), beliefs.probability
    # Only a sure pair takes its entities off the market. If doubtful ones did, each error would remove
    # the decoys that expose the next, and the estimate would drift upwards with every refit.
    sure = beliefs.sharpened()
    taken = sure.taken()
    elsewhere = [np.clip(taken[side][ends[side]] - sure.probability, 0, 1) for side in (0, 1)]
    right, wrong = np.zeros(len(p)), np.zeros(len(p))
    for side in (0, 1):
        odds = np.minimum(_odds_of_no_counterpart(taken[side], degrees[side]), most_odds)[ends[side]]
        right += proposed[side] * p / 2
        wrong += proposed[side] * odds * elsewhere[side] * (1 - elsewhere[1 - side]) / 2
    return right, wrong


def _odds_of_no_counterpart(taken: NDArray, degrees: NDArray) -> NDArray:
    """Estimate them by degree: a hub nearly always has a counterpart, and a leaf often has none."""
    band = (2 * np.log2(np.minimum(degrees, 63) + 1)).astype(int)
    paired = np.bincount(band, taken) + _SMOOTHING * taken.mean() + 0.5
    single = np.bincount(band, 1 - taken) + _SMOOTHING * (1 - taken.mean()) + 0.5
    return (single / paired)[band]
