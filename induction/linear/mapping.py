"""The published method (Zhao et al., IJCAI 2020): one matrix between two embedding spaces."""

from collections.abc import Sequence

import numpy as np
import scipy
from numpy.typing import NDArray

from ...core.errors import ExonymError
from ...core.graphs import Graph
from ...core.pairs import Origin, Pair, Ranking, Seed
from ...core.parallel import Map
from ..outcome import RANKS, Outcome
from ..settings import InductionSettings
from .nearest import best_products
from .search import Matches, Vectors, pairs_within, sample_rows

_MAX_PAIRS = 5_000_000
_MAX_REWEIGHTINGS = 100


def fit_mapping(source: Vectors, target: Vectors, weights: NDArray) -> Vectors:
    """Return W (target dimension, source dimension) minimising Σ p·‖W·s − t‖ over rows s, t and weights p.

    The norm is not squared, so least squares is reweighted until it settles.
    """
    s, t = source.astype(np.float64), target.astype(np.float64)
    residuals, loss, mapping = np.ones(len(s)), np.inf, np.zeros((s.shape[1], t.shape[1]))
    for _ in range(_MAX_REWEIGHTINGS):
        scale = np.sqrt(weights / np.maximum(residuals, 1e-6))[:, None]
        mapping = np.linalg.lstsq(s * scale, t * scale)[0]
        residuals = np.linalg.norm(s @ mapping - t, axis=1)
        loss, previous = weights @ residuals, loss
        if previous - loss <= 1e-7 * loss:
            break
    return mapping.T.astype(np.float32)


def map_source(source: Vectors, target: Vectors, seeds: Sequence[Seed]) -> Vectors:
    """Return W·Es, with W fitted to those seeds that have vectors."""
    usable = [seed for seed in seeds if source[seed.source].any() and target[seed.target].any()]
    if not usable:
        raise ExonymError(
            "No seed has edges in both graphs, so `linear` has nothing to fit. Add seeds that do."
        )
    rows = source[[seed.source for seed in usable]], target[[seed.target for seed in usable]]
    return source @ fit_mapping(*rows, np.array([seed.probability for seed in usable])).T


def induce_linear(
    graphs: Sequence[Graph],
    vectors: tuple[Vectors, Vectors],
    seeds: Sequence[Seed],
    in_corpus: tuple[NDArray[np.bool_], NDArray[np.bool_]],
    settings: InductionSettings,
    map: Map = map,
) -> Outcome:
    """Fit W, and return the seeds with every pair that it brings within δ."""
    mapped, target = map_source(*vectors, seeds), vectors[1]
    found = unseen_pairs_within(mapped, target, in_corpus, settings, map)
    origins: dict[tuple[int, int], Origin] = dict.fromkeys(
        zip(found.source, found.target, strict=True), "induced"
    )
    origins |= {(seed.source, seed.target): seed.origin for seed in seeds}
    pairs = []
    for (i, j), origin in origins.items():
        s, t = graphs[0].entities[i], graphs[1].entities[j]
        distance = (
            float(np.linalg.norm(mapped[i] - target[j])) if mapped[i].any() and target[j].any() else None
        )
        pairs.append(Pair(s.id, t.id, s.name, t.name, origin, distance=distance))
    summary = {"pair_distance": settings.pair_distance or round(float(found.distance.max(initial=0)), 4)}
    return Outcome(pairs, _rank(mapped, target, map), (mapped, target), summary)


def _rank(mapped: Vectors, target: Vectors, map: Map) -> Ranking:
    # The nearest t to s has the greatest s·t − ‖t‖²/2.
    halves = np.where(target.any(axis=1), (target * target).sum(axis=1) / 2, 1e9).astype(np.float32)
    left, right = (
        np.column_stack([mapped, np.ones(len(mapped), np.float32)]),
        np.column_stack([target, -halves]),
    )
    nearest = best_products(left, right, RANKS, map)
    distances = np.linalg.norm(mapped[:, None] - target[nearest], axis=2)
    return Ranking(
        np.where(mapped.any(axis=1, keepdims=True) & (halves[nearest] < 1e9), nearest, -1), distances
    )


def unseen_pairs_within(
    mapped: Vectors,
    target: Vectors,
    in_corpus: tuple[NDArray[np.bool_], NDArray[np.bool_]],
    settings: InductionSettings,
    map: Map = map,
) -> Matches:
    """Return the pairs closer than δ (`pair_distance`) of which at least one side is K−D."""
    rows, columns = np.flatnonzero(mapped.any(axis=1)), np.flatnonzero(target.any(axis=1))
    s, t = mapped[rows], target[columns]
    sampled = np.sort(scipy.spatial.distance.cdist(sample_rows(s, 1500), sample_rows(t, 1500)), axis=None)
    pairs_per_sample = len(s) * len(t) / len(sampled)

    def search(radius: float) -> Matches:
        expected = int(np.searchsorted(sampled, radius) * pairs_per_sample)
        if expected > _MAX_PAIRS:
            raise ExonymError(
                f"A distance of {radius:.3g} would give about {expected:,} pairs, and the limit is "
                f"{_MAX_PAIRS:,}. Lower `pair_distance` or `pairs`."
            )
        found = pairs_within(s, t, radius, map)
        found = Matches(rows[found.source], columns[found.target], found.distance)
        return found.select(~(in_corpus[0][found.source] & in_corpus[1][found.target]))

    if settings.pair_distance is not None:
        return search(settings.pair_distance)
    wanted = settings.pairs or -(-min(len(s), len(t)) // 2)
    rank = int(2 * wanted / pairs_per_sample) + 1
    while len(found := search(float(sampled[min(rank, len(sampled) - 1)]) + 1e-6)) < wanted and rank < len(
        sampled
    ):
        rank *= 3
    return found.select(np.sort(np.argsort(found.distance, kind="stable")[:wanted]))
