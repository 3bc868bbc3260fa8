"""Scoring entity pairs: against gold links, or from a reviewed sample."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import scipy  # Its parts load on first use, and `stats` takes half a second.

Link = tuple[str, str]


@dataclass(frozen=True)
class LinkScores:
    pairs: int
    judged: int
    """Gold links are incomplete, so a pair counts only if one of its entities has a link."""
    links: int
    precision: float | None
    recall: float
    hits_at_1: float
    hits_at_10: float


@dataclass(frozen=True)
class SampleScores:
    marked: int
    right: int
    precision: float
    low: float
    high: float
    """Wilson's 95% interval."""


def score_links(
    pairs: Collection[Link],
    gold: Collection[Link],
    findable: Collection[Link],
    ranking: Mapping[str, Sequence[str]],
) -> LinkScores:
    """Score pairs. `findable` holds the links with both ends in the graphs. Hits rank all target entities."""
    sources = {source for source, _ in gold}
    targets = {target for _, target in gold}
    judged = sum(source in sources or target in targets for source, target in pairs)
    right = len(set(pairs) & set(gold))
    hits = [sum(t in ranking.get(s, ())[:rank] for s, t in findable) / len(findable) for rank in (1, 10)]
    return LinkScores(
        len(pairs), judged, len(findable), right / judged if judged else None, right / len(findable), *hits
    )


def score_sample(right: int, marked: int) -> SampleScores:
    interval = scipy.stats.binomtest(right, marked).proportion_ci(method="wilson")
    return SampleScores(marked, right, right / marked, float(interval.low), float(interval.high))
