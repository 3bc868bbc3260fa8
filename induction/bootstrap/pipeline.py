"""Bootstrapped induction, from two graphs and their seeds to calibrated pairs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.evidence import Translation
from ...core.graphs import Graph
from ...core.pairs import Origin, Pair, Ranking
from ...core.parallel import Map
from ...core.progress import Step
from ..interface import Supervision
from ..outcome import Outcome
from ..settings import InductionSettings
from .acceptance import best_matches, extend_to_aliases, how_many, rank
from .beliefs import Beliefs
from .candidates import pair_ends
from .dictionaries import Direction, direction, word_strengths
from .known import Known
from .propagation import anchors, spread, unit
from .reasons import reasons
from .rounds import Round, bootstrap, bootstrap_from
from .views import Profile, profile_graphs
from .warm_start import EntityDigest, RemappedStart, WarmStart

# With fewer sure pairs than this, there are too few decoys to learn the odds from.
_ENOUGH_PAIRS = 100


def induce_bootstrap(
    graphs: Sequence[Graph],
    supervision: Supervision,
    settings: InductionSettings,
    step: Step,
    map: Map = map,
    start: RemappedStart | None = None,
) -> Outcome:
    """Return the pairs, and what a later induction needs to start from them."""
    spelt = list(zip(start.memory.spellings, start.same_as, strict=True)) if start else [None, None]
    profiles, known = (
        profile_graphs(graphs, settings.use_names, map, spelt),
        Known.of(supervision.seeds, supervision.rejected),
    )
    ways, views = directions(profiles, supervision.word_translations), list(profiles[0].views)
    if start and start.memory.views != views:  # The scorer has learnt from other kinds of evidence.
        start = None
    last = bootstrap_from(start, ways, known, step, map) if start else bootstrap(ways, known, step, map)
    keys, log_odds, probability = last.candidates.keys, last.log_odds, last.beliefs.probability
    if start:  # The candidates that were not measured again are still runners-up.
        dormant = ~np.isin(start.candidates, keys, assume_unique=True)
        keys = np.concatenate([keys, start.candidates[dormant]])
        log_odds = np.concatenate([log_odds, start.log_odds[dormant]])
        probability = np.pad(probability, (0, dormant.sum()))
    ranking = rank(Beliefs(last.beliefs.shape, *pair_ends(keys), probability, probability), log_odds)
    memory = WarmStart(
        censuses=start.censuses if start else [EntityDigest.of(graph) for graph in graphs],
        spellings=[profile.spellings for profile in profiles],
        seeds=known.seeds,
        candidates=keys,
        log_odds=log_odds,
        beliefs=last.heard,
        weights=last.scorer.weights,
        views=views,
        drift=start.drift if start else 0.0,
    )
    return replace(conclude(graphs, supervision, ways, last, ranking, settings.precision), warm_start=memory)


def directions(profiles: Sequence[Profile], words: Sequence[Translation] = ()) -> list[Direction]:
    (source, target), lexicon = profiles, word_strengths(words)
    return [direction(source, target, lexicon), direction(target, source, [(t, s, p) for s, t, p in lexicon])]


def conclude(
    graphs: Sequence[Graph],
    supervision: Supervision,
    ways: Sequence[Direction],
    last: Round,
    ranking: Ranking,
    precision: float,
) -> Outcome:
    """Accept the given pairs that still stand, and as many others as the precision allows."""
    beliefs = last.beliefs
    origins: dict[tuple[int, int], Origin] = {(s.source, s.target): s.origin for s in supervision.seeds}
    fixed = np.flatnonzero(last.log_odds == np.inf)
    chosen = np.concatenate([fixed, np.setdiff1d(best_matches(beliefs), fixed, assume_unique=True)])
    ends = list(zip(beliefs.source[chosen].tolist(), beliefs.target[chosen].tolist(), strict=True))
    found: list[Origin] = [origins.get(pair, "induced") for pair in ends]
    confidence = np.where(np.isin(chosen, fixed), 1, beliefs.probability[chosen])

    # The precision is a promise about what Exonym adds, so the given pairs do not count towards it.
    ours = np.flatnonzero([origin in ("induced", "corpus") for origin in found])
    count = how_many(confidence[ours], precision)
    accepted = confidence > 0.5
    accepted[ours] = np.arange(len(ours)) < count

    pairs = []
    for k, ((s, t), evidence) in enumerate(zip(ends, reasons(graphs, ways[0], last, chosen), strict=True)):
        source, target = graphs[0].entities[s], graphs[1].entities[t]
        scored: dict[str, Any] = {"confidence": round(float(confidence[k]), 4), "accepted": bool(accepted[k])}
        pairs.append(
            Pair(source.id, target.id, source.name, target.name, found[k], **scored, evidence=evidence)
        )

    enough = np.sum(confidence > 0.9) >= _ENOUGH_PAIRS
    standing = {pair for pair, kept in zip(ends, accepted, strict=True) if kept}
    summary = {
        "rounds": last.number,
        "seeds_overruled": len(origins.keys() - standing),
        "precision_asked": precision,
        "precision_estimated": round(float(confidence[ours[:count]].mean()), 4) if enough and count else None,
    }
    hops = [(own := anchors(beliefs, side), spread(ways[side].held["neighbours"][0], own)) for side in (0, 1)]
    source, target = (unit(unit(own) + far.one_hop + far.two_hops) for own, far in hops)
    pairs = extend_to_aliases(pairs, graphs, supervision.alias_relations)
    return Outcome(pairs, ranking, (source, target), summary, _warnings(bool(enough), count, precision))


def _warnings(enough: bool, accepted: int, precision: float) -> list[str]:
    if not enough:
        return [
            f"There is too little evidence to estimate precision: under {_ENOUGH_PAIRS} pairs are sure. "
            "The confidences only rank the pairs. Review them, or add seeds or triples."
        ]
    return [] if accepted else [f"No new pairs reach a precision of {precision}. Ask for less, or add seeds."]
