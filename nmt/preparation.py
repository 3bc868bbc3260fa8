"""From streams of text to a subword model and encoded pairs, without holding the text in memory."""

import json
import random
import tempfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

from ..core.annotation import Copy, Example
from ..core.errors import ExonymError
from ..core.parallel import batched
from ..core.progress import Step
from .dataset import Pairs, encode_pairs
from .presets import Recipe
from .relations import EncodedRelations, Relations, encode_relations
from .subwords import Subwords, learn_subwords

# Learning BPE takes time in proportion to its sample, and more merges need a larger one.
_SAMPLE_CHARACTERS_PER_MERGE = 500
_MIN_SAMPLE_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class TrainingCorpus:
    """What a model learns from. The streams are read once."""

    pairs: Iterable[Example]
    pseudo_pairs: Iterable[Example] = ()
    repeat: int = 1
    """How often an epoch holds each pseudo pair."""
    dev: Iterable[Example] = ()
    relations: Relations | None = None
    characters: Collection[str] = ()
    """Characters that must get subwords of their own, because names taught later hold them."""


@dataclass(frozen=True)
class TrainingData:
    vocabulary_size: int
    train: Pairs
    dev: Pairs
    relations: EncodedRelations | None = None


class _Spool:
    """A one-shot stream of pairs, copied to a file so that it can be read again."""

    def __init__(self, pairs: Iterable[Example], file: IO[bytes]) -> None:
        self._file = file
        self.pairs = self.characters = 0
        for batch in batched(pairs, 10_000):
            file.write(json.dumps(batch).encode() + b"\n")
            self.pairs += len(batch)
            self.characters += sum(len(pair.source) + len(pair.target) for pair in batch)

    def __iter__(self) -> Iterator[Example]:
        self._file.seek(0)
        for source, target, copies in chain.from_iterable(map(json.loads, self._file)):
            yield Example(source, target, [Copy(*copy) for copy in copies])


def prepare(
    corpus: TrainingCorpus, recipe: Recipe, scratch: Path, step: Step, subwords: Subwords | None = None
) -> tuple[Subwords, TrainingData]:
    """Learn subwords, unless they are given, and encode. Resuming relies on this being repeatable."""
    max_length = recipe.architecture.max_length
    with tempfile.TemporaryFile(dir=scratch) as real_file, tempfile.TemporaryFile(dir=scratch) as pseudo_file:
        step.note = "reading"
        real, pseudo = _Spool(corpus.pairs, real_file), _Spool(corpus.pseudo_pairs, pseudo_file)
        step.total = real.pairs + pseudo.pairs
        step.note = "learning subwords"
        subwords = subwords or _learn_from_sample(real, pseudo, recipe.merges, corpus.characters)
        step.note = "encoding"
        train = Pairs.join(
            [
                encode_pairs(real, subwords, max_length, step, "pairs"),
                encode_pairs(pseudo, subwords, max_length, step, "pseudo pairs", corpus.repeat),
            ]
        )
    if not train:
        raise ExonymError(
            f"There is nothing to train on: no pair has text on both sides and at most {max_length} subwords "
            "on each. Check that the corpus has one sentence a line."
        )
    dev = encode_pairs(corpus.dev, subwords, max_length, step, "dev pairs")
    step.note = ""
    step.count("subwords", len(subwords))
    relations = corpus.relations and encode_relations(corpus.relations, subwords)
    return subwords, TrainingData(len(subwords), train, dev, relations)


def _learn_from_sample(real: _Spool, pseudo: _Spool, merges: int, characters: Collection[str]) -> Subwords:
    wanted = max(_MIN_SAMPLE_CHARACTERS, merges * _SAMPLE_CHARACTERS_PER_MERGE)
    share = wanted / max(1, real.characters + pseudo.characters)
    generator = random.Random(0)
    sample = [side for pair in chain(real, pseudo) if generator.random() < share for side in pair[:2]]
    # Pseudo pairs exist to teach rare names, whose characters a sample would miss.
    required = set(characters)
    for pair in pseudo:
        required.update(pair.source, pair.target)
    return learn_subwords(sample, merges, required)
