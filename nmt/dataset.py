"""Sentence pairs as flat arrays of subword ids."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..core.annotation import Example
from ..core.parallel import batched
from ..core.progress import Step
from .markup import source_parts, target_parts
from .subwords import PAD, Subwords


@dataclass(frozen=True)
class Sentences:
    ids: np.ndarray
    """(subwords,) all sentences, end to end."""
    offsets: np.ndarray
    """(sentences + 1,) where each one starts."""

    @classmethod
    def pack(cls, sentences: Sequence[Sequence[int]]) -> "Sentences":
        ids = np.fromiter(chain.from_iterable(sentences), np.int32)
        narrowest = np.min_scalar_type(ids.max(initial=0))
        return cls(ids.astype(narrowest), np.cumsum([0, *map(len, sentences)]))

    @classmethod
    def join(cls, parts: Sequence["Sentences"]) -> "Sentences":
        lengths = np.concatenate([[0], *(part.lengths() for part in parts)])
        return cls(np.concatenate([np.empty(0, np.uint8), *(part.ids for part in parts)]), lengths.cumsum())

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def lengths(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.offsets[1:][rows] - self.offsets[:-1][rows]

    def padded(self, rows: np.ndarray) -> np.ndarray:
        """The given sentences as (rows, longest) int64."""
        starts, ends = self.offsets[rows, None], self.offsets[rows + 1, None]
        places = starts + np.arange((ends - starts).max())
        return np.where(places < ends, self.ids[np.minimum(places, ends - 1)], PAD).astype(np.int64)


@dataclass(frozen=True)
class Pairs:
    source: Sentences
    target: Sentences
    repeats: np.ndarray
    """(pairs,) how often each pair is seen in an epoch, so that over-sampling copies no text."""

    @classmethod
    def join(cls, parts: Sequence["Pairs"]) -> "Pairs":
        return cls(
            Sentences.join([part.source for part in parts]),
            Sentences.join([part.target for part in parts]),
            np.concatenate([np.empty(0, np.int32), *(part.repeats for part in parts)]),
        )

    def __len__(self) -> int:
        return len(self.source)


def encode_pairs(
    pairs: Iterable[Example],
    subwords: Subwords,
    max_length: int,
    step: Step,
    what: str,
    repeat: int = 1,
) -> Pairs:
    """Encode a stream, and count in `step` how many of `what` were kept and dropped."""
    parts = []
    for batch in batched(pairs, 10_000):
        filled = [pair for pair in batch if pair.source.strip() and pair.target.strip()]
        sources = subwords.encode_parts(
            [source_parts(p.source, [(c.source, c.name) for c in p.copies]) for p in filled]
        )
        targets = subwords.encode_parts(
            [target_parts(p.target, [(c.target, c.name) for c in p.copies]) for p in filled]
        )
        kept = [row for row in range(len(filled)) if max(len(sources[row]), len(targets[row])) <= max_length]
        parts.append(
            Pairs(
                Sentences.pack([sources[row] for row in kept]),
                Sentences.pack([targets[row] for row in kept]),
                np.full(len(kept), repeat, np.int32),
            )
        )
        for outcome, amount in (
            ("kept", len(kept)),
            ("with names to copy", sum(bool(filled[row].copies) for row in kept)),
            ("dropped as empty", len(batch) - len(filled)),
            ("dropped as too long", len(filled) - len(kept)),
        ):
            if amount:
                step.count(f"{what} {outcome}", amount)
        step.done += len(batch)
    return Pairs.join(parts)
