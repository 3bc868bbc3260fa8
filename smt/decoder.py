"""Stack decoding, with recombination, future costs and a distortion limit.

Each stack is filled best first from all the earlier ones (as in cube pruning), so that the language model
is asked only about the extensions that have a chance.
"""

from heapq import heapify, heappop, heapreplace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .features import (
    CLASS_MODEL,
    CONTEXT_FREE,
    DISCONTINUOUS,
    DISTORTION,
    LANGUAGE_MODEL,
    MONOTONE,
    NEXT,
    PREVIOUS,
    SWAP,
)
from .ngrams import ClassModel, LanguageModel, score_classes, score_end, score_words, start_history
from .options import Options

HYPOTHESIS = np.dtype(
    [(name, np.float64) for name in ("score", "score_with_future_cost", "language", "classes")]
    + [("beyond", np.int64)]
    + [(name, np.int32) for name in ("gap", "start", "stop", "option", "parent", "state")]
    + [(name, np.int32) for name in ("history", "class_history")]
)
"""A partial translation. Its coverage is the first untranslated word, `gap`, and a bit for each word from
there in `beyond`. Its last phrase is `option`, from `start` to `stop`, for which the two n-gram models gave
`language` and `classes`. Hypotheses of one `state` are recombined."""
Hypotheses: TypeAlias = Any
"""An array of `HYPOTHESIS`, whose fields compiled code reads as attributes."""

_EXTENSIONS_PER_SLOT = 2  # Extensions scored for each place in a stack.
_BITS = 62
MIX = 0x2545F4914F6CDD1D


class Search(NamedTuple):
    """The decoder's inputs for a batch of sentences."""

    options: Options
    estimates: NDArray[np.float64]
    """Each option's score without context. The options are sorted by span, and then by this, best first."""
    language: LanguageModel
    classes: ClassModel
    weights: NDArray[np.float64]
    stack: int
    distortion_limit: int


@njit(cache=True, nogil=True)
def decode(search: Search, begin: int, end: int) -> tuple[Hypotheses, int]:
    """Translate the source words from `begin` to `end`. Return every hypothesis, and the best whole one."""
    options, estimates, model, classes, weights, size, limit = search
    length = end - begin
    features = options.features
    words = options.words
    grid, future = _span_tables(options, estimates, begin, end)
    longest = (np.nonzero(grid[:, :, 1])[1]).max()
    found: Hypotheses = np.empty(1 + length * size * _EXTENSIONS_PER_SLOT, HYPOTHESIS)
    root = found[0]
    made = 1
    root.score, root.beyond, root.gap, root.start, root.stop = 0, 0, 0, -1, 0
    root.history = start_history(model)
    root.option = -1
    root.parent = -1
    root.state = 0
    root.class_history = start_history(classes.language)
    stacks = [np.zeros(1, np.int64)]
    for covered in range(1, length + 1):
        queue: list[Any] = [(0.0, 0, 0)][:0]  # Numba must see what a list will hold.
        for width in range(1, min(covered, longest) + 1):
            for parent in stacks[covered - width]:
                old = found[parent]
                for start in range(old.gap, min(old.gap + limit, length - width) + 1):
                    first, last = grid[start, width, 0], grid[start, width, 1]
                    if first < last and _may_follow(old, start, width, limit):
                        future_cost = _future_cost(future, weights, *_cover(old, start, width), start + width)
                        priority = (
                            old.score + _transition_score(old, start, width, features, weights) + future_cost
                        )
                        queue.append((-priority - estimates[first], parent, first))
        heapify(queue)

        best = {n: n for n in range(0)}
        full = made + size * _EXTENSIONS_PER_SLOT
        while queue and made < full:
            cost, parent, option = queue[0]
            start = int(options.starts[option] - begin)
            width = int(options.stops[option] - begin) - start
            if option + 1 < grid[start, width, 1]:
                heapreplace(queue, (cost + estimates[option] - estimates[option + 1], parent, option + 1))
            else:
                heappop(queue)
            old, new = found[parent], found[made]
            new.parent, new.option, new.start, new.stop = parent, option, start, start + width
            new.gap, new.beyond = _cover(old, start, width)
            phrase = words[options.firsts[option] : options.lasts[option]]
            new.language, new.history = score_words(model, old.history, phrase)
            new.classes, new.class_history = score_classes(classes, old.class_history, phrase)
            new.score = old.score + _transition_score(old, start, width, features, weights)
            for feature in range(len(CONTEXT_FREE)):
                if CONTEXT_FREE[feature] or feature == PREVIOUS + orientation(
                    old.start, old.stop, start, new.stop
                ):
                    new.score += weights[feature] * features[option, feature]
            state = 0
            if covered < length:
                state = _state(new, features)
            else:
                new.language += score_end(model, new.history)
                new.classes += score_end(classes.language, new.class_history)
                closing = NEXT + orientation(start, new.stop, length, length + 1)
                new.score += weights[closing] * features[option, closing]
            new.score += weights[LANGUAGE_MODEL] * new.language + weights[CLASS_MODEL] * new.classes
            new.score_with_future_cost = new.score + _future_cost(
                future, weights, new.gap, new.beyond, new.stop
            )

            new.state = made
            rival = best.setdefault(state, made)
            new.state = found[rival].state
            if new.score > found[rival].score:
                best[state] = made
            made += 1
        stack = np.array(list(best.values()), np.int64)
        stacks.append(
            stack[np.argsort(np.array([-found[each].score_with_future_cost for each in stack]))[:size]]
        )
    return found[:made], stacks[-1][0]


@njit(forceinline=True)
def orientation(last_start: int, last_stop: int, start: int, stop: int) -> int:
    return MONOTONE if start == last_stop else SWAP if stop == last_start else DISCONTINUOUS


@njit(cache=True)
def _span_tables(options: Options, estimates: NDArray, begin: int, end: int) -> tuple[NDArray, NDArray]:
    """Return the range of options for each start and width, and the best estimate for each start and stop."""
    length = end - begin
    grid = np.zeros((length, length + 1, 2), np.int64)
    future = np.full((length + 1, length + 1), -np.inf)
    for option in range(np.searchsorted(options.starts, begin), np.searchsorted(options.starts, end)):
        start, stop = options.starts[option] - begin, options.stops[option] - begin
        if not grid[start, stop - start, 1]:
            grid[start, stop - start, 0] = option
            future[start, stop] = estimates[option]
        grid[start, stop - start, 1] = option + 1
    for start in range(length, -1, -1):
        future[start, start] = 0
        for stop in range(start + 2, length + 1):
            for cut in range(start + 1, stop):
                future[start, stop] = max(future[start, stop], future[start, cut] + future[cut, stop])
    return grid, future


@njit(forceinline=True)
def _may_follow(old: np.record, start: int, width: int, limit: int) -> bool:
    """As in Moses, a phrase must also leave the first gap within reach."""
    if abs(start - old.stop) > limit or (start > old.gap and start + width - old.gap > limit):
        return False
    return not old.beyond >> (start - old.gap) & ((1 << min(width, _BITS)) - 1)


@njit(forceinline=True)
def _cover(old: np.record, start: int, width: int) -> tuple[int, int]:
    if start > old.gap:
        return int(old.gap), old.beyond | ((1 << width) - 1) << (start - old.gap)
    gap, beyond = start + width, old.beyond >> min(width, _BITS)
    while beyond & 1:
        gap, beyond = gap + 1, beyond >> 1
    return gap, beyond


@njit(forceinline=True)
def _transition_score(old: np.record, start: int, width: int, features: NDArray, weights: NDArray) -> float:
    """Score the jump from the last phrase to a span, whichever option fills it."""
    score = -weights[DISTORTION] * abs(start - old.stop)
    turn = orientation(old.start, old.stop, start, start + width)
    return score + weights[NEXT + turn] * features[old.option, NEXT + turn] if old.option >= 0 else score


@njit(forceinline=True)
def _future_cost(future: NDArray, weights: NDArray, gap: int, beyond: int, stop: int) -> float:
    """Estimate the score of the untranslated words, and the jump back to the first of them."""
    score = -weights[DISTORTION] * abs(stop - gap) * (beyond > 0)
    start = gap
    place = gap
    while beyond:
        if beyond & 1:
            score, start = score + future[start, place], place + 1
        place, beyond = place + 1, beyond >> 1
    return score + future[start, -1]


@njit(forceinline=True)
def _state(new: np.record, features: NDArray) -> int:
    """Hash all that the rest of the search depends on."""
    state = ((new.beyond * MIX + new.history) * MIX + new.class_history) * MIX + new.gap
    # The start matters only if the word before it is still there to swap with.
    swaps = new.start > new.gap and not new.beyond >> (new.start - 1 - new.gap) & 1
    state = (state * MIX + new.stop) * MIX + new.start * swaps
    for turn in range(3):
        state = state * MIX + int(features[new.option, NEXT + turn] * 2.0**24)
    return state
