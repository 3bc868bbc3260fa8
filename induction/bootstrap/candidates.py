"""One round's candidate pairs, and their features from every kind of evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Ints, Keys, Mask, Sides, pair_ends
from .evidence.interface import Evidence, Features
from .marginals import Marginals


@dataclass(frozen=True)
class Candidates:
    """Each array has an entry for each pair."""

    shape: tuple[int, int]
    """The numbers of source and of target entities."""
    keys: Keys
    """Sorted."""
    source: Ints
    target: Ints
    proposed: Sides[Mask]
    """Whether the pair's source put it forward, and whether its target did. A seed counts as both."""
    features: Sequence[Features]

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(name for group in self.features for name in group.columns)


def gather_candidates(
    evidence: Sequence[Evidence], marginals: Marginals, seeds: Keys, query_mask: Sides[Mask] | None = None
) -> Candidates:
    """Measure the seeds, the pairs of `marginals`, and what the entities in `query_mask`, or all, propose."""
    query_mask = query_mask or Sides(*(np.ones(size, np.bool_) for size in marginals.shape))
    proposals = [kind.propose(marginals, query_mask) for kind in evidence]
    by_source = np.concatenate([seeds, *(each.by_source for each in proposals)])
    by_target = np.concatenate([seeds, *(each.by_target for each in proposals)])
    keys = np.unique(np.concatenate([by_source, by_target, marginals.keys()]))
    features = [
        group
        for kind, own in zip(evidence, proposals, strict=True)
        for group in kind.measure(keys, marginals, own.learned)
    ]
    proposed = Sides(np.isin(keys, by_source), np.isin(keys, by_target))
    return Candidates(marginals.shape, keys, *pair_ends(keys), proposed, features)
