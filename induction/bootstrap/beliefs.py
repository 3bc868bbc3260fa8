"""How likely each candidate pair is, given that an entity has one partner at most."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .bags import Floats, Ints

_SWEEPS = 25
LIKELY = 0.02
FAINT = 0.001
"""Below this, a pair no longer matters as a rival."""


@dataclass(frozen=True)
class Beliefs:
    shape: tuple[int, int]
    source: Ints
    target: Ints
    probability: Floats
    unaided: Floats
    """The probability without the help of any one neighbouring pair."""

    def matrix(self, values: NDArray) -> sparse.csr_array:
        """Return (sources, targets) with a value for each pair that is at all likely."""
        likely = self.probability > LIKELY
        return sparse.csr_array((values[likely], (self.source[likely], self.target[likely])), self.shape)

    def transposed(self) -> "Beliefs":
        return Beliefs(
            (self.shape[1], self.shape[0]), self.target, self.source, self.probability, self.unaided
        )

    def sharpened(self) -> "Beliefs":
        """Discount the doubtful pairs, and leave the sure ones as they are."""
        return Beliefs(self.shape, self.source, self.target, self.probability**2, self.unaided**2)

    def taken(self) -> tuple[NDArray, NDArray]:
        """Return the probability that each source, and each target, has a partner."""
        source, target = (
            np.bincount(e, self.probability, n)
            for e, n in zip((self.source, self.target), self.shape, strict=True)
        )
        return np.minimum(source, 1), np.minimum(target, 1)

    def partners(self) -> tuple[Ints, Floats]:
        """Return each source's likeliest target, or -1, and its probability."""
        partner, belief = np.full(self.shape[0], -1, np.int32), np.zeros(self.shape[0], np.float32)
        np.maximum.at(belief, self.source, self.probability)
        best = (self.probability == belief[self.source]) & (self.probability > 0)
        partner[self.source[best]] = self.target[best]
        return partner, belief


def match(shape: tuple[int, int], source: Ints, target: Ints, log_odds: NDArray) -> Beliefs:
    """Turn each pair's odds against both ends staying single into a probability.

    This is belief propagation over matchings (Williams and Lau, 2014). It does the work of Sinkhorn's
    scaling with a no-match option, but its results are marginal probabilities.
    """
    live = log_odds > -9
    s, t = source[live].astype(np.intp), target[live].astype(np.intp)
    odds = np.exp(np.minimum(log_odds[live], 25), dtype=np.float64)
    room, claims = np.ones(len(odds)), odds
    for _ in range(_SWEEPS):
        offers = odds * room
        claims = odds / (1 + np.bincount(s, offers)[s] - offers)
        room = 1 / (1 + np.bincount(t, claims)[t] - claims)
    probability = np.zeros(len(source), np.float32)
    offers = odds * room
    probability[live] = np.minimum(
        offers / (1 + np.bincount(s, offers)[s]), claims * room / (1 + claims * room)
    )
    return Beliefs(shape, source, target, probability, probability)
