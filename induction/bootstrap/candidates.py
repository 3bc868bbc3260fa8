"""One round's candidate pairs and the evidence for them. The two graphs take turns to ask, in parallel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...core.parallel import Map
from . import kernels
from .bags import Floats, Ints
from .beliefs import Beliefs
from .dictionaries import Direction, learn_dictionary
from .features import Explanation, explain
from .kernels import Dictionary
from .propagation import Spread, anchors, path_features, spread

Keys = NDArray[np.int64]

_PROPOSALS = 8
_TAKEN_APPEAL = 0.3  # Entities that are already paired would otherwise crowd out the free ones.


@dataclass(frozen=True)
class Candidates:
    keys: Keys
    """Each pair as one sortable number, in order."""
    source: Ints
    target: Ints
    proposed: Sequence[NDArray[np.bool_]]
    """Whether the pair's source put it forward, and whether its target did."""
    explanations: Sequence[Explanation]
    """Of the target by the source, and of the source by the target."""
    paths: Floats


def pair_keys(source: NDArray, target: NDArray) -> Keys:
    return source.astype(np.int64) << 32 | target


def pair_ends(keys: Keys) -> tuple[Ints, Ints]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def gather(
    ways: Sequence[Direction],
    beliefs: Beliefs,
    seeds: Keys,
    map: Map,
    asking: Sequence[NDArray[np.bool_]] | None = None,
) -> Candidates:
    """Return the seeds, the pairs believed so far, and each asking entity's best few, measured afresh."""
    asking = asking or [np.ones(size, np.bool_) for size in beliefs.shape]
    dictionaries, proposals, spreads = zip(
        *map(partial(_propose, ways, beliefs, asking), (0, 1)), strict=True
    )
    lists = [np.concatenate([seeds, keys]) for keys in proposals]
    keys = np.unique(np.concatenate([*lists, pair_keys(beliefs.source, beliefs.target)]))
    source, target = pair_ends(keys)
    explanations = list(map(partial(_explain, ways, dictionaries, (source, target)), (0, 1)))
    proposed = [np.isin(keys, listed) for listed in lists]
    paths = path_features(spreads[0], spreads[1], source, target)
    return Candidates(keys, source, target, proposed, explanations, paths)


def _propose(
    ways: Sequence[Direction], beliefs: Beliefs, asking: Sequence[NDArray[np.bool_]], side: int
) -> tuple[Dictionary, Keys, Spread]:
    way = ways[side]
    # Doubtful pairs speak softly, or a few of them could talk a whole neighbourhood into a false match.
    heard = beliefs.sharpened()
    dictionary = learn_dictionary(way, heard.transposed() if side else heard)
    appeal = (1 - (1 - _TAKEN_APPEAL) * beliefs.taken()[1 - side]).astype(np.float32)
    best = np.full((beliefs.shape[side], _PROPOSALS), -1, np.int32)
    marks = kernels.new_marks(way.mine, way.theirs, dictionary)
    rows = np.flatnonzero(asking[side])
    kernels.propose(way.mine, way.theirs, dictionary, marks, appeal, rows, kernels.BUDGET, best)
    own, others = np.nonzero(best >= 0)[0], best[best >= 0]
    keys = pair_keys(others, own) if side else pair_keys(own, others)
    return dictionary, keys, spread(way.held["neighbours"][0], anchors(heard, side))


def _explain(
    ways: Sequence[Direction], dictionaries: Sequence[Dictionary], ends: Sequence[Ints], side: int
) -> Explanation:
    return explain(ways[side], dictionaries[side], ends[side], ends[1 - side])
