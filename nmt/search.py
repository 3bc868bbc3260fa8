"""Batched beam search."""

import math

import torch
from torch import Tensor

from .network import Network
from .subwords import END, FIRST_TEXT_ID, PAD, START


def longest_output(source_length: Tensor) -> Tensor:
    """Where to stop a model that repeats itself. A character spelt in bytes takes three subwords."""
    return 3 * source_length + 16


@torch.inference_mode()
def beam_search(network: Network, source: Tensor, beam: int) -> list[list[int]]:
    """For each row of `source` (sentences, length), the output with the best mean log-probability.

    Outputs hold at least one subword and no control symbol. No sentence affects another's search.
    """
    device = source.device
    decoding = network.start(source)
    outputs: list[list[int]] = [[] for _ in source]
    # Each of these has a row for every sentence that is still being searched.
    sentences = torch.arange(len(source), device=device)
    limits = longest_output((source != PAD).sum(1))
    best = torch.full((len(source),), -math.inf, device=device)
    ended = torch.zeros_like(sentences)
    prefixes = torch.full((len(source), 1, 1), START, device=device)
    scores = torch.zeros(len(source), 1, device=device)

    while len(sentences):
        _, hypotheses, length = prefixes.shape
        steps = network.logits(decoding.advance(prefixes[:, :, -1])).log_softmax(-1)
        ending = scores + steps[:, :, END]
        steps[:, :, :FIRST_TEXT_ID] = -math.inf
        candidates = steps.add_(scores[:, :, None]).flatten(1)
        scores, choices = candidates.topk(min(beam, candidates.size(1)))

        at_limit = limits <= length
        if length > 1:
            # A hypothesis may end if that would earn it a place in the beam.
            cut = torch.cat([scores, ending], dim=1).topk(scores.size(1)).values[:, -1:]
            ends = (ending >= cut) | at_limit[:, None]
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
