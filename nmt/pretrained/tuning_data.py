"""Encoding sentence pairs for tuning, in the form in which the decoder will give the model its sentences."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np

from ...core.annotation import Example, Link, Name, Sentence
from ...core.errors import ExonymError
from ...core.parallel import batched
from ...core.progress import Step
from ..dataset import Pairs, Sentences
from ..preparation import TrainingCorpus, TrainingData
from .checkpoint import Checkpoint
from .drafts import Draft, Pressure, Slot, first_draft, model_input
from .foreign import Knows
from .tuning_network import batch_ids
from .typography import Typography, TypographyCounter, plain_spelling

_MAX_TOKENS = 256


def prepare_for_tuning(
    corpus: TrainingCorpus, checkpoint: Checkpoint, positions: int, step: Step
) -> tuple[TrainingData, Typography]:
    """Encode pairs of single sentences with masked markup, and learn their typography.

    `positions` is the most tokens that the model can read or write. Pseudo pairs are not over-sampled: a
    pretrained model copies a name without practice, and would only learn their few sentences by heart.
    """
    encoder = _Encoder(checkpoint, min(positions, _MAX_TOKENS), step)
    seen: set[int] = set()

    def observed(pairs: Iterable[Example]) -> Iterator[Example]:
        for pair in pairs:
            seen.add(hash(pair.source))
            yield pair

    real = encoder.encode(observed(corpus.pairs), "sentence pairs")
    typography = encoder.typography.result()
    # A pseudo pair changes one name in a segment, whose other sentences are already in the corpus.
    changed = (pair for pair in corpus.pseudo_pairs if hash(pair.source) not in seen)
    train = Pairs.join([real, encoder.encode(changed, "pseudo pairs")])
    if not train:
        raise ExonymError(
            "There is nothing to tune on: every pair is empty, too long, or has characters that the model "
            "lacks. Check the corpus and its languages, or choose another --base-model."
        )
    dev = encoder.encode(corpus.dev, "dev pairs")
    return TrainingData(len(checkpoint.tokeniser), train, dev), typography


def tuning_pair(example: Example, knows: Knows) -> tuple[str, str] | None:
    """Write a pair's names into its source, and hide on both sides whatever the model cannot spell.

    Return None if the target lacks something that is hidden in the source.
    """
    copies = sorted(example.copies)
    links = [Link(*copy.source, Name(copy.name, copy.name, re.escape(copy.name))) for copy in copies]
    draft = first_draft(Sentence(example.source, links), knows, Pressure.WRITTEN_IN)
    target_spans = {copy.source: copy.target for copy in copies}
    taken = list(target_spans.values())
    hidden = []
    for slot, word in draft.placeholders.items():
        span = target_spans.get((slot.start, slot.stop)) or _free_span(example.target, slot.text, taken)
        if not span:
            return None
        taken.append(span)
        hidden.append(Slot(*span, word, Pressure.WRITTEN_IN))
    target = Draft(example.target, sorted(hidden, key=lambda slot: slot.start)).source
    return model_input(draft, knows), unicodedata.normalize("NFC", target)


def _free_span(text: str, wanted: str, taken: list[tuple[int, int]]) -> tuple[int, int] | None:
    spans = (match.span() for match in re.finditer(re.escape(wanted), text))
    return next((s for s in spans if all(s[1] <= start or stop <= s[0] for start, stop in taken)), None)


class _Encoder:
    """Encodes streams of pairs, and counts in `step` how many were kept and why the others were dropped."""

    def __init__(self, checkpoint: Checkpoint, max_tokens: int, step: Step) -> None:
        self._knows = checkpoint.subwords().knows
        self.typography = TypographyCounter(self._knows)
        self._checkpoint = checkpoint
        self._max_tokens = max_tokens
        self._step = step

    def encode(self, pairs: Iterable[Example], what: str) -> Pairs:
        parts = []
        for batch in batched(pairs, 10_000):
            kept = [ids for pair in batch if (ids := self._ids(pair, what))]
            sources = Sentences.pack([source for source, _ in kept])
            targets = Sentences.pack([target for _, target in kept])
            parts.append(Pairs(sources, targets, np.ones(len(kept), np.int32)))
        return Pairs.join(parts)

    def _ids(self, pair: Example, what: str) -> tuple[list[int], list[int]] | None:
        if not (pair.source.strip() and pair.target.strip()):
            return self._step.count(f"{what} dropped as empty")
        if not (texts := tuning_pair(pair, self._knows)):
            return self._step.count(f"{what} dropped for unknown characters")
        self.typography.add(texts[1])
        source = self._checkpoint.source_ids(texts[0])
        target = self._checkpoint.target_ids(plain_spelling(texts[1], self._knows))
        if self._checkpoint.tokeniser.unk_token_id in source + target:
            return self._step.count(f"{what} dropped for unknown characters")
        if max(len(source), len(target)) > self._max_tokens:
            return self._step.count(f"{what} dropped as too long")
        self._step.count(f"{what} kept")
        if pair.copies:
            self._step.count(f"{what} with names to copy")
        return batch_ids(source), batch_ids(target)
