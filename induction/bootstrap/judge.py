"""Weighing and matching one round's candidates."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from .beliefs import LIKELY, Beliefs, match
from .candidates import Candidates, pair_keys
from .decoys import training_weights
from .known import Known
from .scorer import Scorer

_CENTRE = 0.5  # Taken off every feature.


class Judge:
    def __init__(self, candidates: Candidates, known: Known, shape: tuple[int, int], scorer: Scorer) -> None:
        self.candidates, self._known, self._shape, self._scorer = candidates, known, shape, scorer
        seeds = np.searchsorted(candidates.keys, known.seeds)
        self._given = seeds[~known.mined]
        attested = np.zeros(len(candidates.keys), np.float32)
        attested[seeds[known.mined]] = np.sqrt(known.probability[known.mined])
        sides, bias = candidates.explanations, np.full_like(attested, 1 + _CENTRE)
        columns = [*(side.features for side in sides), candidates.paths, 2 * attested, bias]
        self._features = np.ascontiguousarray(np.column_stack(columns))
        self._features -= _CENTRE
        # The more entities there are, the more evidence it takes to single one out.
        self._prior = sides[0].prior + sides[1].prior + 5 * attested - np.float32(2 + np.log(min(shape)) / 2)
        self.log_odds = self._prior

    def carry_over(self, earlier: Beliefs) -> Beliefs:
        """Lay the last round's beliefs over these candidates."""
        candidates, probability = self.candidates, np.zeros(len(self._prior), np.float32)
        places = np.searchsorted(candidates.keys, pair_keys(earlier.source, earlier.target))
        probability[places] = earlier.probability
        return Beliefs(self._shape, candidates.source, candidates.target, probability, probability)

    def refit(self, beliefs: Beliefs, degrees: Sequence[NDArray], most_odds: float) -> Beliefs:
        """Train the scorer on these beliefs, and return those that follow."""
        right, wrong = training_weights(beliefs, self.candidates.proposed, degrees, most_odds)
        if most_odds == np.inf:
            # Given pairs show what true ones look like, but they are not there to be found.
            right *= 1 - beliefs.probability[self._given].sum() / (beliefs.probability.sum() + 1)
        self._scorer.fit(self._features, self._prior, right, wrong)
        return self.believe()

    def believe(self) -> Beliefs:
        self.log_odds = self._prior + self._scorer.correction(self._features)
        self._known.impose(self.candidates, self.log_odds)
        return match(self._shape, self.candidates.source, self.candidates.target, self.log_odds)

    def without_echo(self, beliefs: Beliefs, least: float = LIKELY) -> Beliefs:
        """Keep the pairs that matter, and find how likely each would be without its strongest neighbour.

        That is what a pair may tell that neighbour. Otherwise two false pairs would confirm each other.
        """
        likely = np.flatnonzero(beliefs.probability > least)
        features, prior, column = self._features[likely], self._prior[likely], 0
        loss = prior + self._scorer.correction(features)
        for side in self.candidates.explanations:
            weakened = side.weakened[likely]
            features[:, column : column + weakened.shape[1] - 1] = weakened[:, :-1] - _CENTRE
            prior += weakened[:, -1] - side.prior[likely]
            column += side.features.shape[1]
        loss -= prior + self._scorer.correction(features)
        loss[np.isin(likely, self._given)] = 0
        p = beliefs.probability[likely]
        unaided = expit(logit(np.minimum(p, 1 - 1e-6)) - np.maximum(loss, 0)).astype(np.float32)
        return Beliefs(self._shape, beliefs.source[likely], beliefs.target[likely], p, unaided)
