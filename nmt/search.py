"""Batched beam search."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor

from .batches import batches_by_length, padded
from .hardware import computing_in
from .network import Network
from .subwords import END, NEVER_WRITTEN, PAD, START

Ids = Sequence[int]
Searcher = Callable[[Sequence[Ids], Sequence[Ids]], list[list[int]]]
"""From sources, and what each output must start with, to the outputs."""
Length = TypeVar("Length", int, Tensor)

_BATCH_TOKENS = {"cpu": 8192, "cuda": 32_768}
"""The size of a batch, in source tokens times the beam."""


@dataclass(frozen=True)
class TorchSearcher:
    network: Network
    beam: int

    def __call__(self, sources: Sequence[Ids], starts: Sequence[Ids]) -> list[list[int]]:
        device = self.network.embedding.weight.device
        outputs = {}
        # In 16 bits, rounding would make a translation depend on the rest of its batch.
        with computing_in(torch.float32, device):
            for rows in batches_by_length(list(map(len, sources)), _BATCH_TOKENS[device.type] // self.beam):
                source, forced = (padded([side[row] for row in rows], device) for side in (sources, starts))
                outputs.update(zip(rows, beam_search(self.network, source, self.beam, forced), strict=True))
        return [outputs[row] for row in range(len(sources))]


def max_output_length(source_length: Length) -> Length:
    """Return the output's limit in subwords. A character spelt in bytes takes three."""
    return 3 * source_length + 16


@torch.inference_mode()
def beam_search(network: Network, source: Tensor, beam: int, forced: Tensor | None = None) -> list[list[int]]:
    """For each row of `source` (sentences, length), the output with the best mean log-probability.

    Each starts with its padded row of `forced`. Outputs hold at least one subword, and no control symbol but
    the markers around a name. No sentence affects another's search.
    """
    device = source.device
    forced = source[:, :0] if forced is None else forced
    decoding = network.start(source)
    outputs: list[list[int]] = [[] for _ in source]
    # Each of these has a row for every sentence that is still being searched.
    sentences = torch.arange(len(source), device=device)
    limits = torch.maximum(max_output_length((source != PAD).sum(1)), (forced != PAD).sum(1) + 1)
    best = torch.full((len(source),), -math.inf, device=device)
    ended = torch.zeros_like(sentences)
    prefixes = torch.full((len(source), 1, 1), START, device=device)
    scores = torch.zeros(len(source), 1, device=device)

    while len(sentences):
        _, hypotheses, length = prefixes.shape
        steps = network.logits(decoding.advance(prefixes[:, :, -1])).log_softmax(-1)
        if length <= forced.size(1):
            wanted = forced[sentences, length - 1, None, None]
            others = torch.arange(steps.size(2), device=device) != wanted
            steps.masked_fill_(others & (wanted != PAD), -math.inf)
        ending = scores + steps[:, :, END]
        steps[:, :, [END, *NEVER_WRITTEN]] = -math.inf
        candidates = steps.add_(scores[:, :, None]).flatten(1)
        scores, choices = candidates.topk(min(beam, candidates.size(1)))

        at_limit = limits <= length
        if length > 1:
            # A hypothesis may end if that would earn it a place in the beam.
            cut = torch.cat([scores, ending], dim=1).topk(scores.size(1)).values[:, -1:]
            ends = ((ending >= cut) | at_limit[:, None]) & (ending > -math.inf)
            ended += ends.sum(1)
            score, which = (ending / length).masked_fill(~ends, -math.inf).max(1)
            better = (score > best).nonzero()[:, 0]
            for sentence, ids in zip(
                sentences[better].tolist(), prefixes[better, which[better], 1:].tolist(), strict=True
            ):
                outputs[sentence] = ids
            best = torch.maximum(best, score)

        # Counting endings is not enough: a confident model's poor hypotheses can end before its good one.
        going = (~at_limit & ((ended < beam) | (scores[:, 0] / length > best))).nonzero()[:, 0]
        parents, tokens = choices[going] // steps.size(2), choices[going] % steps.size(2)
        prefixes = torch.cat([prefixes[going[:, None], parents], tokens[:, :, None]], dim=2)
        decoding.keep_hypotheses((going[:, None] * hypotheses + parents).flatten())
        if len(going) < len(sentences):
            decoding.keep_sentences(going)
            sentences, limits, best, ended, scores = (
                x[going] for x in (sentences, limits, best, ended, scores)
            )
    return outputs
