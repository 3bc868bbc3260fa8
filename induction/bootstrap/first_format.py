"""Warm starts as the first release stored them, without feature names or the reviews behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .arrays import Floats, Keys
from .bags.views import ViewSet
from .constraints import SeedConstraints
from .marginals import Marginals
from .warm_start import EntityDigest, WarmStart

# The features of that release. They describe what is stored, so they must not follow the present code.
_OF_EVERY_VIEW = ("explained", "coverage", "missing")
_OF_TYPED_VIEWS = (*_OF_EVERY_VIEW, "rare", "untyped", "explainable_coverage", "size")
_OTHERS = ("paths.two_two", "paths.one_two", "paths.two_one", "corpus.attested", "bias")


@dataclass(frozen=True)
class FirstWarmStart:
    FORMER_NAMES: ClassVar = {"Memory": "FirstWarmStart", "censuses": "digests", "beliefs": "messages"}

    digests: Sequence[EntityDigest]
    spellings: Sequence[ViewSet]
    seeds: Keys
    candidates: Keys
    log_odds: Floats
    messages: Marginals
    weights: Sequence[Floats]
    views: Sequence[str]
    drift: float

    def upgraded(self) -> WarmStart:
        of_bags = [
            f"{side}.{view}.{feature}"
            for side in ("target", "source")
            for view in self.views
            for feature in (_OF_TYPED_VIEWS if view in ("neighbours", "values") else _OF_EVERY_VIEW)
        ]
        # A probability that is not a number differs from any, so the seeds' entities all search once more.
        constraints = SeedConstraints(
            self.seeds,
            probability=np.full(len(self.seeds), np.nan, np.float32),
            mined=np.zeros(len(self.seeds), np.bool_),
            fixed=np.isin(self.seeds, self.candidates[self.log_odds == np.inf]),
            rejected=self.candidates[self.log_odds == -np.inf],
        )
        return WarmStart(
            version=1,
            digests=self.digests,
            caches={"bags": [{"spellings": built} if built.views else {} for built in self.spellings]},
            constraints=constraints,
            candidates=self.candidates,
            log_odds=self.log_odds,
            messages=self.messages,
            feature_names=[*of_bags, *_OTHERS],
            weights=self.weights,
            drift=self.drift,
        )
