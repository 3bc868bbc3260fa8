"""Word alignment: a Bayesian HMM with fertility, trained by collapsed Gibbs sampling.

The model is Östling and Tiedemann's (2016), and its last sweeps favour the links on which the two
directions agree. The order of sampling is what makes it fast: tokens are
visited word by word, not sentence by sentence. All the lexical counts that one word needs then fit one
dense column, rebuilt from its current links, so there is no translation table and no hashing. Threads
take different words and share no counts, so the result depends on the seed alone.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.parallel import Map
from ...core.progress import Step
from ..encoding import Side
from . import gibbs
from .gibbs import MAX_WORDS


@dataclass(frozen=True)
class Alignment:
    """Each token's link: a position in the other side's sentence, or -1."""

    of_source: NDArray[np.int16]
    of_target: NDArray[np.int16]


def alignable(source: Side, target: Side) -> NDArray[np.bool_]:
    """Return (sentences,): which pairs have between 1 and `MAX_WORDS` words on both sides."""
    lengths = np.stack([np.diff(source.offsets), np.diff(target.offsets)])
    return (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_WORDS)


def align_words(
    source: Side,
    target: Side,
    seed: int = 0,
    cpus: int = 1,
    map: Map = map,
    step: Step | None = None,
    start: Alignment | None = None,
    free: NDArray[np.bool_] | None = None,
) -> Alignment:
    """Align in both directions at once, each on half of the CPUs: first apart, then in agreement.

    Sentences that are not `free` keep their links from `start`.
    """
    schedule = _schedule(len(source))
    step = step or Step("")
    step.total = sum(len(stages) for stages in schedule)
    free = np.ones(len(source), np.bool_) if free is None else free
    sides = [_TokenIds(side.tokens, side.offsets, len(side.vocabulary)) for side in (source, target)]
    links = (
        [start.of_source, start.of_target] if start else [np.full(len(s.tokens), -1, np.int16) for s in sides]
    )
    sweep = partial(_sweep, sides, alignable(source, target), free, max(1, cpus // 2))
    for phase, stages in enumerate(schedule):
        links = list(map(partial(sweep, links, stages, (seed, phase)), (0, 1)))
        step.done += len(stages)
    return Alignment(*links)


class _TokenIds(NamedTuple):
    """A `Side` without its vocabulary, which would otherwise be copied to every worker."""

    tokens: NDArray[np.int32]
    offsets: NDArray[np.int64]
    words: int


def _sweep(
    sides: Sequence[_TokenIds],
    usable: NDArray[np.bool_],
    free: NDArray[np.bool_],
    threads: int,
    earlier: Sequence[NDArray[np.int16]],
    stages: Sequence[int],
    seed: tuple[int, int],
    direction: int,
) -> NDArray[np.int16]:
    generated = sides[direction]
    given = sides[1 - direction]
    links = earlier[direction].copy()
    reverse = earlier[1 - direction]
    text = gibbs.Text(
        *map(_read_only, (given.tokens, given.offsets, generated.offsets, usable, reverse, free))
    )
    index = gibbs.index_occurrences(text, _read_only(generated.tokens), links, generated.words, given.words)
    cuts = np.searchsorted(index.starts[::2], np.linspace(0, index.starts[-1], 4 * threads + 1))
    keys = np.random.default_rng([*seed, direction])
    with ThreadPoolExecutor(threads) as pool:
        # Tokens two apart are independent given the rest, so each half can be sampled in any order.
        for stage, parity in product(stages, (0, 1)):
            model = gibbs.estimate(text, links, given.words, generated.words, stage)
            key = int(keys.integers(2**62))
            resample = partial(gibbs.resample, text, index, model, links.copy(), links, parity, key, stage)
            for task in [pool.submit(resample, first, stop) for first, stop in pairwise(cuts)]:
                task.result()
            del model, resample  # They are as large as the corpus, so they go before the next are made.
    return links


def _read_only(array: NDArray) -> NDArray:
    """Arrays from an object store are read-only, and Numba would compile the loops for each kind."""
    return np.broadcast_to(array, array.shape)


def _schedule(sentences: int) -> list[list[int]]:
    """Return the stages of each phase's sweeps. A sweep of a small corpus teaches less, so it gets more."""
    unit = int(np.clip(1000 / np.sqrt(sentences + 1), 3, 20))
    return [
        [gibbs.LEXICAL] * 2 * unit + [gibbs.JUMPS] * unit + [gibbs.FERTILITY] * 2 * unit,
        [gibbs.AGREEMENT] * unit,
        [gibbs.AGREEMENT] * unit + [gibbs.GREEDY] * 2,
    ]
