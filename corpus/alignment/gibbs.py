"""The compiled inner loops of the word aligner.

Each token of the *generated* side links to one position of the *given* sentence, or to nothing.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .prefetch import prefetch

MAX_WORDS = 400
# Stages, each adding to the one before. The last takes the likeliest link instead of sampling one.
LEXICAL, JUMPS, FERTILITY, AGREEMENT, GREEDY = range(5)

_LEXICAL_PRIOR = np.float32(0.001)
_NULL_PRIOR = 0.2
_JUMP_PRIOR = 0.5
_FERTILITY_PRIOR = 4.0
_FERTILITIES = 8
_AGREEMENT = np.float32(20)  # How much likelier a link is if the other direction has it too.
_AHEAD = 6


class Text(NamedTuple):
    """The corpus as one direction of the aligner sees it."""

    given: NDArray[np.int32]
    given_offsets: NDArray[np.int64]
    generated_offsets: NDArray[np.int64]
    usable: NDArray[np.bool_]
    reverse: NDArray[np.int16]
    """(given tokens,) their links in the other direction."""
    free: NDArray[np.bool_]
    """(sentences,) whose links may change. The others keep theirs, which still count."""


class Occurrences(NamedTuple):
    """The generated tokens, grouped by word and parity of position; group 2w + p begins at its `starts`."""

    starts: NDArray[np.int64]
    sentence: NDArray[np.int32]
    position: NDArray[np.int16]
    linked_word: NDArray[np.int32]


class Model(NamedTuple):
    """All of the model but the lexical counts; fixed during half a sweep."""

    gain: NDArray[np.float32]
    """(given words + 1, fertilities) the weight of one more link at each fertility. Null is last."""
    cells: NDArray[np.uint32]
    """(given tokens,) each token's word and number of links, as a flat index into `gain`."""
    jumps: NDArray[np.float32]
    """(2 * MAX_WORDS + 3,) the probability of each distance between consecutive links, centred."""


@njit(cache=True, nogil=True)
def index_occurrences(
    text: Text, generated: NDArray[np.int32], links: NDArray[np.int16], words: int, null: int
) -> Occurrences:
    starts = np.zeros(2 * words + 1, np.int64)
    for s in np.flatnonzero(text.usable):
        for j, word in enumerate(generated[text.generated_offsets[s] : text.generated_offsets[s + 1]]):
            starts[2 * word + j % 2 + 1] += 1
    starts = np.cumsum(starts)
    free = starts.copy()
    total = starts[-1]
    sentence = np.empty(total, np.int32)
    position = np.empty(total, np.int16)
    linked = np.empty(total, np.int32)
    for s in np.flatnonzero(text.usable):
        for j, word in enumerate(generated[text.generated_offsets[s] : text.generated_offsets[s + 1]]):
            group = 2 * word + j % 2
            link = links[text.generated_offsets[s] + j]
            linked[free[group]] = text.given[text.given_offsets[s] + link] if link >= 0 else null
            sentence[free[group]] = s
            position[free[group]] = j
            free[group] += 1
    return Occurrences(starts, sentence, position, linked)


@njit(cache=True, nogil=True, error_model="numpy")
def estimate(text: Text, links: NDArray[np.int16], words: int, generated_words: int, stage: int) -> Model:
    totals = np.full(words + 1, _LEXICAL_PRIOR * generated_words, np.float64)
    cells = text.given.astype(np.uint32)
    cells *= np.uint32(_FERTILITIES)
    seen = np.zeros((words, _FERTILITIES + 1), np.float32)
    jumps = np.full(2 * MAX_WORDS + 3, _JUMP_PRIOR)
    for s in np.flatnonzero(text.usable):
        base = text.given_offsets[s]
        end = text.given_offsets[s + 1]
        previous = -1
        for link in links[text.generated_offsets[s] : text.generated_offsets[s + 1]]:
            if link < 0:
                totals[words] += 1
                continue
            totals[text.given[base + link]] += 1
            cells[base + link] += cells[base + link] % _FERTILITIES < _FERTILITIES - 1
            jumps[MAX_WORDS + 1 + link - previous] += 1
            previous = link
        jumps[MAX_WORDS + 1 + end - base - previous] += 1
        for token in range(base, end):
            seen[text.given[token], cells[token] % _FERTILITIES] += 1

    gain = np.empty((words + 1, _FERTILITIES), np.float32)
    overall = seen.sum(axis=0) + 0.5 ** np.arange(_FERTILITIES + 1)
    prior = _FERTILITY_PRIOR * overall / overall.sum()
    for word in range(words):
        for k in range(_FERTILITIES):
            odds = (
                (seen[word, k + 1] + prior[k + 1]) / (seen[word, k] + prior[k]) if stage >= FERTILITY else 1
            )
            gain[word, k] = odds / totals[word]
    gain[words] = _NULL_PRIOR / totals[words]
    jumps = jumps / jumps.sum() if stage >= JUMPS else np.ones_like(jumps)
    return Model(gain, cells, jumps.astype(np.float32))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def resample(
    text: Text,
    index: Occurrences,
    model: Model,
    before: NDArray[np.int16],
    links: NDArray[np.int16],
    parity: int,
    key: int,
    stage: int,
    first_word: int,
    stop_word: int,
) -> None:
    """Draw new `links` for those tokens of some words whose position has this parity.

    Slices and signed indices are avoided: Numba counts references to the one and wraps the other.
    """
    _, given_offsets, generated_offsets, _, reverse, free = text
    starts, sentences, positions, linked_word = index
    gain = model.gain.ravel()
    cells = model.cells
    jumps = model.jumps
    null = len(model.gain) - 1
    centre = MAX_WORDS + 1
    final = len(sentences) - 1
    column = np.zeros(null + 1, np.float32)
    weights = np.empty(MAX_WORDS, np.float32)
    for word in range(first_word, stop_word):
        for k in range(starts[2 * word], starts[2 * word + 2]):
            column[linked_word[k]] += 1
        for k in range(starts[2 * word + parity], starts[2 * word + parity + 1]):
            if not free[sentences[k]]:
                continue
            # A word's tokens are scattered over the corpus, and waiting for them would take most of the time.
            far = sentences[min(k + 2 * _AHEAD, final)]
            near = min(k + _AHEAD, final)
            prefetch(given_offsets, far)
            prefetch(generated_offsets, far)
            for line in (0, 16, 32):
                prefetch(cells, given_offsets[sentences[near]] + line)
            prefetch(reverse, given_offsets[sentences[near]])
            prefetch(before, generated_offsets[sentences[near]] + positions[near])
            prefetch(links, generated_offsets[sentences[near]] + positions[near])

            s = sentences[k]
            base = given_offsets[s]
            length = given_offsets[s + 1] - given_offsets[s]
            start, end = generated_offsets[s], generated_offsets[s + 1]
            token = start + positions[k]
            left, right = token - 1, token + 1
            while left >= start and before[left] < 0:
                left -= 1
            while right < end and before[right] < 0:
                right += 1
            previous = before[left] if left >= start else -1
            following = before[right] if right < end else length

            column[linked_word[k]] -= 1
            own = before[token]
            into = centre - previous
            out_of = centre + following
            skip = (column[null] + _LEXICAL_PRIOR) * gain[null * _FERTILITIES] * jumps[out_of - previous]
            total = skip
            for i in range(length):
                cell = np.uint64(cells[np.uint64(base + i)] - (i == own))
                weight = (
                    (column[cell // np.uint64(_FERTILITIES)] + _LEXICAL_PRIOR)
                    * gain[cell]
                    * jumps[np.uint64(into + i)]
                    * jumps[np.uint64(out_of - i)]
                )
                weights[np.uint64(i)] = weight
                total += weight

            if stage >= AGREEMENT:
                for i in range(length):
                    if reverse[np.uint64(base + i)] == positions[k]:
                        total += (_AGREEMENT - 1) * weights[i]
                        weights[i] *= _AGREEMENT

            choice = -1
            if stage == GREEDY:
                for i in range(length):
                    if weights[i] > skip:
                        choice = i
                        skip = weights[i]
            else:
                remaining = np.float32(_uniform(key + token)) * total - skip
                if own >= 0 and 0 <= remaining < weights[own]:  # The usual outcome, so it is tried first.
                    choice = own
                elif remaining >= 0:
                    if own >= 0:
                        remaining -= weights[own]
                        weights[own] = 0
                    while remaining >= 0 and choice < length - 1:
                        choice += 1
                        remaining -= weights[np.uint64(choice)]

            links[token] = choice
            linked_word[k] = cells[base + choice] // _FERTILITIES if choice >= 0 else null
            column[linked_word[k]] += 1
        for k in range(starts[2 * word], starts[2 * word + 2]):
            column[linked_word[k]] = 0


@njit(inline="always")
def _uniform(counter: int) -> float:
    """SplitMix64: a token's random number depends on its place alone, not on which thread came first."""
    z = np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(z >> np.uint64(40)) / 2.0**24
