"""Cutting pairs into batches of similar length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import torch
from torch import Tensor

from .dataset import Pairs
from .subwords import PAD, START

_LENGTH_SPREAD = 4


@dataclass(frozen=True)
class Batch:
    source: Tensor
    """(rows, source length)"""
    previous: Tensor
    """(rows, target length) the decoder's input: the target, shifted right."""
    places: Tensor
    """(tokens,) where the flattened target is not padding."""
    labels: Tensor
    """(tokens,) the target at those places."""


def make_batch(pairs: Pairs, rows: np.ndarray, device: torch.device) -> Batch:
    target = pairs.target.padded(rows)
    previous = np.where(target == PAD, PAD, np.roll(target, 1, axis=1))
    previous[:, 0] = START
    places = np.flatnonzero(target != PAD)
    arrays = (pairs.source.padded(rows), previous, places, target.ravel()[places])
    return Batch(*(torch.from_numpy(array).to(device, non_blocking=True) for array in arrays))


def cut_batches(rows: np.ndarray, lengths: np.ndarray, tokens: int) -> list[np.ndarray]:
    """Cut `rows`, in order, into runs of at most `tokens` padded tokens. `lengths` is indexed by row."""
    batches = []
    start = 0
    while start < len(rows):
        longest = np.maximum.accumulate(lengths[rows[start : start + tokens // lengths[rows[start]]]])
        size = max(1, int(np.count_nonzero(longest * np.arange(1, len(longest) + 1) <= tokens)))
        batches.append(rows[start : start + size])
        start += size
    return batches


def batches_by_length(lengths: Sequence[int] | np.ndarray, tokens: int) -> list[list[int]]:
    """Group row numbers, shortest first, into batches of at most `tokens` padded tokens."""
    lengths = np.asarray(lengths)
    return [rows.tolist() for rows in cut_batches(np.argsort(lengths, kind="stable"), lengths, tokens)]


def padded(sentences: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    longest = max(map(len, sentences))
    rows = [[*ids, *[PAD] * (longest - len(ids))] for ids in sentences]
    return torch.tensor(rows, dtype=torch.int64, device=device)


def longer_side(pairs: Pairs) -> np.ndarray:
    return np.maximum(pairs.source.lengths(), pairs.target.lengths())


def epoch_batches(pairs: Pairs, tokens: int, seed: int, epoch: int) -> list[np.ndarray]:
    """The rows of each batch of one epoch. They depend on nothing but the arguments."""
    generator = np.random.default_rng([seed, epoch])
    lengths = longer_side(pairs)
    rows = np.repeat(np.arange(len(pairs)), pairs.repeats)
    # Pairs of exactly one length tend to be of one kind, and batches of one kind teach far more slowly.
    roughly = lengths[rows] + generator.uniform(0, _LENGTH_SPREAD, len(rows))
    batches = cut_batches(rows[np.argsort(roughly)], lengths, tokens)
    return [batches[index] for index in generator.permutation(len(batches))]


def batches_from(
    pairs: Pairs, tokens: int, seed: int, epoch: int, done: int
) -> Iterator[tuple[int, int, np.ndarray]]:
    """Go on for ever after `done` batches of `epoch`. Each batch comes with the position after it."""
    for current in count(epoch):
        for number, rows in enumerate(epoch_batches(pairs, tokens, seed, current), 1):
            if current > epoch or number > done:
                yield current, number, rows
