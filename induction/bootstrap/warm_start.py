"""What one induction leaves for the next, and how it is laid over graphs that have changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ...core.fingerprints import short_hashes
from ...core.graphs import Graph
from ..interface import Supervision
from .bags import Floats, Ints, View
from .beliefs import Beliefs
from .candidates import Keys, pair_ends, pair_keys
from .known import Known
from .views import Spellings

# The scorer is not trained again, so it is trusted only while the inputs are much like those it learnt from.
_MOST_DRIFT = 0.1


@dataclass(frozen=True)
class EntityDigest:
    """One graph's entities, in enough detail to see which have changed."""

    FORMER_NAMES: ClassVar = {"Census": "EntityDigest"}

    ids: Sequence[str]
    degrees: Ints
    details: NDArray[np.uint64]
    """(entities,) a hash of each one's names and literals."""

    @classmethod
    def of(cls, graph: Graph) -> "EntityDigest":
        details = short_hashes(repr((e.name, e.qualifier, e.aliases, e.literals)) for e in graph.entities)
        return cls(list(graph.index), np.array([e.degree for e in graph.entities], np.int32), details)


@dataclass(frozen=True)
class WarmStart:
    FORMER_NAMES: ClassVar = {"Memory": "WarmStart"}

    censuses: Sequence[EntityDigest]
    spellings: Sequence[Spellings]
    seeds: Keys
    candidates: Keys
    log_odds: Floats
    beliefs: Beliefs
    """The pairs worth measuring again."""
    weights: Sequence[Floats]
    """The scorer's."""
    views: Sequence[str]
    drift: float
    """The shares of the inputs that have changed since the scorer was trained, added up."""


WARM_START_TYPES = (WarmStart, EntityDigest, Spellings, View, Beliefs)


@dataclass(frozen=True)
class RemappedStart:
    """A memory, in the numbering of the present graphs."""

    memory: WarmStart
    censuses: Sequence[EntityDigest]
    same_as: Sequence[Ints]
    """For each side, each entity's earlier number, or -1 if it is new or has other names or literals."""
    changed: Sequence[NDArray[np.bool_]]
    candidates: Keys
    log_odds: Floats
    beliefs: Beliefs
    drift: float


def remap(memory: WarmStart, graphs: Sequence[Graph], supervision: Supervision) -> RemappedStart | None:
    """Return where to start, or None if so much has changed that starting afresh is safer."""
    censuses = [EntityDigest.of(graph) for graph in graphs]
    numbers, same_as, changed, shares = [], [], [], []
    for graph, then, now in zip(graphs, memory.censuses, censuses, strict=True):
        numbers.append(number := np.array([graph.index.get(key, -1) for key in then.ids], np.int32))
        stayed = np.flatnonzero(number >= 0)
        same = stayed[then.details[stayed] == now.details[number[stayed]]]
        same_as.append(np.full(len(graph), -1, np.int32))
        same_as[-1][number[same]] = same
        degrees = np.zeros(len(graph), np.int32)
        degrees[number[stayed]] = then.degrees[stayed]
        changed.append((same_as[-1] < 0) | (degrees != now.degrees))
        edges = np.abs(now.degrees - degrees).sum() + then.degrees[number < 0].sum()
        shares += [edges / (then.degrees.sum() + 1), 1 - len(same) / max(len(graph), len(number), 1)]

    def renumbered(source: Ints, target: Ints) -> tuple[Keys, NDArray[np.bool_]]:
        source, target = numbers[0][source], numbers[1][target]
        present = (source >= 0) & (target >= 0)
        return pair_keys(source[present], target[present]), present

    old = memory.beliefs
    other_seeds = np.setxor1d(renumbered(*pair_ends(memory.seeds))[0], Known.of(supervision.seeds, ()).seeds)
    drift = memory.drift + float(max(*shares, len(other_seeds) / (old.probability.sum() + 1)))
    if drift > _MOST_DRIFT:
        return None
    believed, kept = renumbered(old.source, old.target)
    shape = len(graphs[0]), len(graphs[1])
    beliefs = Beliefs(shape, *pair_ends(believed), old.probability[kept], old.unaided[kept])
    candidates, kept = renumbered(*pair_ends(memory.candidates))
    return RemappedStart(
        memory, censuses, same_as, changed, candidates, memory.log_odds[kept], beliefs, drift
    )
