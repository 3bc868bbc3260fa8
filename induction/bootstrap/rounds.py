"""The bootstrap itself: propose, measure, weigh and match, until the pairs stop growing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from ...core.pairs import Seed
from ...core.parallel import Map
from ...core.progress import Step
from .bags import Floats
from .beliefs import Beliefs, match
from .candidates import Candidates, Keys, gather, pair_keys
from .decoys import training_weights
from .dictionaries import Direction
from .scorer import Scorer

_MOST_ROUNDS = 30
_SETTLED = 0.02  # The change in the expected number of pairs, as a share of it, that counts as none.
_REFITS = 2
# While the pairs grow, most single entities are just not reached yet, so the odds that an entity has no
# counterpart cannot be read off them. They are held at this until the growth stops.
_GROWING_ODDS = 1 / 3
# A seed from the user starts this far ahead in log odds, from no lower than the floor: it yields to a
# rival with strong evidence, but never to a lack of evidence.
_SEED_LEAD, _SEED_FLOOR = 9, -4


@dataclass(frozen=True)
class Known:
    """What is known before the first round. Every array of keys is sorted."""

    seeds: Keys
    probability: Floats
    mined: NDArray[np.bool_]
    """Which seeds are from the corpus. They are evidence like any other."""
    fixed: NDArray[np.bool_]
    """Which seeds are beyond doubt."""
    rejected: Keys

    @classmethod
    def of(cls, seeds: Sequence[Seed], rejected: Sequence[tuple[int, int]]) -> "Known":
        seeds = sorted(seeds, key=lambda seed: (seed.source, seed.target))
        return cls(
            pair_keys(*np.array([(seed.source, seed.target) for seed in seeds], int).reshape(-1, 2).T),
            np.array([seed.probability for seed in seeds], np.float32),
            np.array([seed.origin == "corpus" for seed in seeds], np.bool_),
            np.array([seed.origin in ("graph", "review") for seed in seeds], np.bool_),
            np.sort(pair_keys(*np.array(rejected, int).reshape(-1, 2).T)),
        )


@dataclass(frozen=True)
class Round:
    number: int
    candidates: Candidates
    log_odds: Floats
    beliefs: Beliefs
    """Both have an entry for each candidate."""


def bootstrap(ways: Sequence[Direction], known: Known, step: Step, map: Map) -> Round:
    """Return the last round."""
    degrees = [np.diff(way.held["neighbours"][0].indptr) for way in ways]
    ends = (known.seeds >> 32).astype(np.int32), (known.seeds & 0xFFFFFFFF).astype(np.int32)
    beliefs = Beliefs((len(degrees[0]), len(degrees[1])), *ends, known.probability, known.probability)
    scorer, growing, number = Scorer(), True, 0
    while True:
        number, before = number + 1, beliefs.probability.sum()
        judge = _Judge(gather(ways, beliefs, known.seeds, map), known, beliefs.shape, scorer)
        beliefs = judge.carry_over(beliefs) if number > 1 else judge.believe()
        for _ in range(_REFITS if number > 1 else 1):
            beliefs = judge.refit(beliefs, degrees, growing)
        if (
            growing
            and number > 1
            and (beliefs.probability.sum() < before * (1 + _SETTLED) or 2 * number > _MOST_ROUNDS)
        ):
            growing, before = False, beliefs.probability.sum()
            for _ in range(_REFITS):
                beliefs = judge.refit(beliefs, degrees, growing)
        expected = beliefs.probability.sum()
        step.note = f"round {number}: about {expected:,.0f} pairs"
        if (not growing and abs(expected - before) <= 2 * _SETTLED * before) or number == _MOST_ROUNDS:
            return Round(number, judge.candidates, judge.log_odds, beliefs)
        beliefs = judge.without_echo(beliefs)


class _Judge:
    """Weighs and matches one round's candidates."""

    def __init__(self, candidates: Candidates, known: Known, shape: tuple[int, int], scorer: Scorer) -> None:
        self.candidates, self._known, self._shape, self._scorer = candidates, known, shape, scorer
        self._seeds = np.searchsorted(candidates.keys, known.seeds)
        self._rejected = np.isin(candidates.keys, known.rejected)
        attested = np.zeros(len(candidates.keys), np.float32)
        attested[self._seeds[known.mined]] = np.sqrt(known.probability[known.mined])
        sides = candidates.explanations
        columns = [
            *(side.features for side in sides),
            candidates.paths,
            2 * attested,
            np.full_like(attested, 1.5),
        ]
        self._features = np.ascontiguousarray(np.column_stack(columns))
        self._features -= 0.5
        self._prior = sides[0].prior + sides[1].prior + 5 * attested - np.float32(2 + np.log(min(shape)) / 2)
        self.log_odds = self._prior

    def carry_over(self, earlier: Beliefs) -> Beliefs:
        candidates, probability = self.candidates, np.zeros(len(self._prior), np.float32)
        probability[np.searchsorted(candidates.keys, pair_keys(earlier.source, earlier.target))] = (
            earlier.probability
        )
        return Beliefs(self._shape, candidates.source, candidates.target, probability, probability)

    def refit(self, beliefs: Beliefs, degrees: Sequence[NDArray], growing: bool) -> Beliefs:
        right, wrong = training_weights(
            beliefs, self.candidates.proposed, degrees, _GROWING_ODDS if growing else np.inf
        )
        if not growing:
            # Given pairs show what true ones look like, but they are not there to be found.
            given = beliefs.probability[self._seeds[~self._known.mined]].sum()
            right *= 1 - given / (beliefs.probability.sum() + 1)
        self._scorer.fit(self._features, self._prior, right, wrong)
        return self.believe()

    def believe(self) -> Beliefs:
        known, log_odds = self._known, self._prior + self._scorer.correction(self._features)
        given = self._seeds[~known.mined]
        log_odds[given] = (
            np.maximum(log_odds[given], _SEED_FLOOR) + _SEED_LEAD + np.log(known.probability[~known.mined])
        )
        log_odds[self._rejected] = -np.inf
        fixed, ends = self._seeds[known.fixed], (self.candidates.source, self.candidates.target)
        log_odds[np.isin(ends[0], ends[0][fixed]) | np.isin(ends[1], ends[1][fixed])] = -np.inf
        log_odds[fixed] = np.inf
        self.log_odds = log_odds
        return match(self._shape, *ends, log_odds)

    def without_echo(self, beliefs: Beliefs) -> Beliefs:
        """Keep the likely pairs, and find how likely each would be without one of its neighbours.

        That is what a pair may tell that neighbour. Otherwise two false pairs would confirm each other.
        """
        likely = np.flatnonzero(beliefs.probability > 0.02)
        features, prior, column = self._features[likely], self._prior[likely], 0
        loss = prior + self._scorer.correction(features)
        for side in self.candidates.explanations:
            weakened = side.weakened[likely]
            features[:, column : column + weakened.shape[1] - 1] = weakened[:, :-1] - 0.5
            prior += weakened[:, -1] - side.prior[likely]
            column += side.features.shape[1]
        loss -= prior + self._scorer.correction(features)
        loss[np.isin(likely, self._seeds[~self._known.mined])] = 0
        p = beliefs.probability[likely]
        unaided = expit(logit(np.minimum(p, 1 - 1e-6)) - np.maximum(loss, 0)).astype(np.float32)
        return replace(
            beliefs,
            source=beliefs.source[likely],
            target=beliefs.target[likely],
            probability=p,
            unaided=unaided,
        )
