"""From streams of text to a subword model and encoded pairs, without holding the text in memory."""

import json
import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

from ..core.errors import ExonymError
from ..core.parallel import batched
from ..core.progress import Step
from .dataset import Pairs, encode_pairs
from .presets import Recipe
from .subwords import Subwords, learn_subwords

# Learning BPE takes time in proportion to its sample, and more merges need a larger one.
_SAMPLE_CHARACTERS_PER_MERGE = 500
_SMALLEST_SAMPLE = 2_000_000


@dataclass(frozen=True)
class TrainingData:
    vocabulary_size: int
    train: Pairs
    dev: Pairs


class _Spool:
    """A one-shot stream of pairs, copied to a file so that it can be read again."""

    def __init__(self, pairs: Iterable[tuple[str, str]], file: IO[bytes]) -> None:
        self._file = file
        self.pairs = self.characters = 0
        for batch in batched(pairs, 10_000):
            file.write(json.dumps([(source, target) for source, target in batch]).encode() + b"\n")
            self.pairs += len(batch)
            self.characters += sum(len(source) + len(target) for source, target in batch)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        self._file.seek(0)
        return chain.from_iterable(map(json.loads, self._file))


def prepare(
    pairs: Iterable[tuple[str, str]],
    pseudo_pairs: Iterable[tuple[str, str]],
    dev: Sequence[tuple[str, str]],
    *,
    repeat: int,
    recipe: Recipe,
    scratch: Path,
    step: Step,
) -> tuple[Subwords, TrainingData]:
    """The same text always gives the same result, which resuming relies on."""
    max_length = recipe.architecture.max_length
    with tempfile.TemporaryFile(dir=scratch) as real_file, tempfile.TemporaryFile(dir=scratch) as pseudo_file:
        step.note = "reading"
        real, pseudo = _Spool(pairs, real_file), _Spool(pseudo_pairs if repeat else (), pseudo_file)
        step.total = real.pairs + pseudo.pairs + len(dev)
        step.note = "learning subwords"
        subwords = _learn_from_sample(real, pseudo, recipe.merges)
        step.note = "encoding"
        train = Pairs.join(
            [
                encode_pairs(real, subwords, max_length, step, "pairs"),
                encode_pairs(pseudo, subwords, max_length, step, "pseudo pairs", repeat),
            ]
        )
    if not train:
        raise ExonymError(
            f"There is nothing to train on: no pair has text on both sides and at most {max_length} subwords "
            "on each. Check that the corpus has one sentence a line."
        )
    data = TrainingData(len(subwords), train, encode_pairs(dev, subwords, max_length, step, "dev pairs"))
    step.note = ""
    step.count("subwords", len(subwords))
    return subwords, data


def _learn_from_sample(real: _Spool, pseudo: _Spool, merges: int) -> Subwords:
    wanted = max(_SMALLEST_SAMPLE, merges * _SAMPLE_CHARACTERS_PER_MERGE)
    share = wanted / max(1, real.characters + pseudo.characters)
    chance = random.Random(0)
    sample = [side for pair in chain(real, pseudo) if chance.random() < share for side in pair]
    # Pseudo pairs exist to teach rare names, whose characters a sample would miss.
    required: set[str] = set()
    for source, target in pseudo:
        required.update(source, target)
    return learn_subwords(sample, merges, required)
