"""Calibration without answers: the candidates of paired entities show what a false match looks like.

Take an entity that has a sure partner. Its other candidates are false, and those among them that are
still free are just what it would be matched to if its partner did not exist. Counted with the odds that
such an entity has no counterpart, these decoys say how many of the pairs with like evidence are false.
A scorer that tells them from the pairs believed true so learns real odds, not just a ranking.
"""

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, Mask, Sides
from .marginals import Marginals
from .parameters import PARAMETERS


def training_weights(
    marginals: Marginals, proposed: Sides[Mask], degrees: Sides[Ints], max_odds: float
) -> tuple[NDArray, NDArray]:
    """Return how much each pair counts as true, and as false.

    `proposed` says which pairs their source, and their target, put forward. A side's decoys are compared
    only with the true pairs of its own lists, which are cut off in the same way. `max_odds` caps the odds
    that an entity has no counterpart.
    """
    by_source = _of_sources(marginals, proposed.source, degrees.source, max_odds)
    by_target = _of_sources(marginals.transposed(), proposed.target, degrees.target, max_odds)
    true, false = np.mean([by_source, by_target], axis=0)
    return true, false


def _of_sources(
    marginals: Marginals, proposed: Mask, degrees: Ints, max_odds: float
) -> tuple[NDArray, NDArray]:
    """Return the weights as true and as false of the pairs that the sources proposed."""
    # Only a sure pair makes its entities count as matched. If doubtful ones did, each error would remove
    # the decoys that expose the next, and the estimate would drift upwards with every refit.
    sure = marginals.sharpened()
    matched = sure.matched()
    source_elsewhere = np.clip(matched.source[sure.source] - sure.probability, 0, 1)
    target_elsewhere = np.clip(matched.target[sure.target] - sure.probability, 0, 1)
    odds = np.minimum(_odds_of_no_counterpart(matched.source, degrees), max_odds)[sure.source]
    return proposed * marginals.probability, proposed * odds * source_elsewhere * (1 - target_elsewhere)


def _odds_of_no_counterpart(matched: NDArray, degrees: Ints) -> NDArray:
    """Estimate the odds for each entity by its degree: a hub nearly always has a counterpart."""
    doublings = np.log2(np.minimum(degrees, PARAMETERS.max_banded_degree) + 1)
    band = (PARAMETERS.degree_bands_per_doubling * doublings).astype(int)
    smoothing = PARAMETERS.band_smoothing
    paired = np.bincount(band, matched) + smoothing * matched.mean() + PARAMETERS.band_pseudocount
    single = np.bincount(band, 1 - matched) + smoothing * (1 - matched.mean()) + PARAMETERS.band_pseudocount
    return (single / paired)[band]
