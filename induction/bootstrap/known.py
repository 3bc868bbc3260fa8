"""What is known before the first round, and how far it is trusted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.pairs import Seed
from .bags import Floats
from .candidates import Candidates, Keys, pair_keys

_CLEAR = 2  # A difference in log odds that decides between a seed and its rival.
_NO_EVIDENCE = -4  # A seed yields to a rival, but never to a lack of evidence, so it starts no lower.


@dataclass(frozen=True)
class Known:
    seeds: Keys
    probability: Floats
    mined: NDArray[np.bool_]
    """Which seeds are from the corpus. They are evidence like any other."""
    fixed: NDArray[np.bool_]
    """Which seeds are beyond doubt."""
    rejected: Keys

    @classmethod
    def of(cls, seeds: Sequence[Seed], rejected: Sequence[tuple[int, int]]) -> "Known":
        return cls(
            pair_keys(*np.array([(seed.source, seed.target) for seed in seeds], int).reshape(-1, 2).T),
            np.array([seed.probability for seed in seeds], np.float32),
            np.array([seed.origin == "corpus" for seed in seeds], np.bool_),
            np.array([seed.origin in ("graph", "review") for seed in seeds], np.bool_),
            pair_keys(*np.array(rejected, int).reshape(-1, 2).T),
        )

    def impose(self, candidates: Candidates, log_odds: Floats) -> None:
        """Favour the seeds that were given, fix those beyond doubt, and rule out the rejected pairs."""
        seeds, ends = np.searchsorted(candidates.keys, self.seeds), (candidates.source, candidates.target)
        given, fixed = seeds[~self.mined], seeds[self.fixed]
        lead = _lead(ends, log_odds, given) + np.log(self.probability[~self.mined])
        log_odds[given] = np.maximum(log_odds[given], _NO_EVIDENCE) + lead
        log_odds[np.isin(candidates.keys, self.rejected)] = -np.inf
        log_odds[np.isin(ends[0], ends[0][fixed]) | np.isin(ends[1], ends[1][fixed])] = -np.inf
        log_odds[fixed] = np.inf


def _lead(ends: Sequence[NDArray], log_odds: Floats, given: NDArray) -> float:
    """Return the log odds that a given seed is right, judged by how many the evidence contradicts."""
    rival = np.zeros(len(given), np.float32)
    for end in ends:
        best = np.zeros(end.max() + 1, np.float32)
        np.maximum.at(best, end, log_odds)
        rival = np.maximum(rival, best[end[given]])
    contradicted = np.sum((rival > 2 * _CLEAR) & (log_odds[given] < -_CLEAR))
    confirmed = np.sum(log_odds[given] > _CLEAR)
    # It counts as if a hundred seeds had been confirmed already.
    return _CLEAR + float(np.log((confirmed + 100) / (contradicted + 0.1)))
