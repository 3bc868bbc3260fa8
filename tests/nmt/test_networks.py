"""The contract that every network keeps, with the search and with training."""

import math
from dataclasses import replace

import pytest
import torch
from torch.nn.utils.rnn import pad_sequence

from exonym.nmt.search import beam_search, max_output_length
from exonym.nmt.settings import TrainingSettings
from exonym.nmt.subwords import AS, CLOSE, END, FIRST_TEXT_ID, NEVER_WRITTEN, OPEN, PAD, START
from exonym.nmt.training import train

SOURCES = [
    torch.tensor([*ids, END]) for ids in ([12], [13, 20, 14, 23], [15, 15], [22, 21, 20], [19], [17, 12])
]


@torch.no_grad()
def slow_search(network, source, beam):
    """One sentence, one hypothesis at a time, with no cache."""
    alive, ended, limit = [(0.0, [])], [], int(max_output_length(torch.tensor(len(source))))
    for length in range(1, limit + 1):
        longer, endings = [], []
        for score, ids in alive:
            steps = network.logits(network(source[None], torch.tensor([[START, *ids]]))[0, -1]).log_softmax(0)
            longer += [
                (score + float(steps[t]), [*ids, t]) for t in (OPEN, CLOSE, *range(FIRST_TEXT_ID, len(steps)))
            ]
            endings += [(score + float(steps[END]), ids)] if ids else []
        alive, leaders = sorted(longer, reverse=True)[:beam], sorted(longer + endings, reverse=True)[:beam]
        ended += [
            (score / length, ids) for score, ids in endings if (score, ids) in leaders or length == limit
        ]
        if len(ended) >= beam and max(ended)[0] >= alive[0][0] / length:
            break
    return max(ended)[1]


def test_cached_states_equal_uncached_ones(network):
    source, previous = pad_sequence(SOURCES, batch_first=True), torch.randint(12, 24, (len(SOURCES), 7))
    decoding = network.start(source)
    cached = torch.cat([decoding.advance(previous[:, [place]]) for place in range(7)], dim=1)
    torch.testing.assert_close(cached, network(source, previous), atol=1e-5, rtol=0)


@pytest.mark.parametrize("beam", [1, 3])
def test_batched_search_equals_the_slow_one(network, beam):
    # Left as they are, tied random weights only repeat the last token.
    network.embedding.weight.data *= 0.2
    outputs = beam_search(network, pad_sequence(SOURCES, batch_first=True), beam)
    assert outputs == [slow_search(network, source, beam) for source in SOURCES]
    assert len({tuple(ids) for ids in outputs}) > 2


@pytest.mark.parametrize("favourite", [END, AS])
@pytest.mark.parametrize("beam", [1, 50])
def test_output_is_never_empty_or_a_control_symbol(network, favourite, beam):
    network.decoder_norm.bias.data += 10 * math.sqrt(32) * network.embedding.weight.data[favourite]
    for ids in beam_search(network, pad_sequence(SOURCES[:2], batch_first=True), beam):
        assert ids
        assert not {END, *NEVER_WRITTEN} & set(ids)


def test_neither_padding_nor_later_tokens_change_a_state(network):
    source, previous = pad_sequence(SOURCES, batch_first=True), torch.randint(12, 24, (len(SOURCES), 7))
    alone = torch.cat([network(ids[None], previous[[row], :4]) for row, ids in enumerate(SOURCES)])
    torch.testing.assert_close(alone, network(source, previous)[:, :4], atol=1e-5, rtol=0)


def test_an_output_starts_as_it_is_forced_to(network):
    source, forced = pad_sequence(SOURCES[:2], batch_first=True), torch.tensor([[OPEN, 17, 17], [PAD] * 3])
    first, second = beam_search(network, source, 3, forced)
    assert first[:3] == [OPEN, 17, 17]
    assert second == beam_search(network, source, 3)[1]


def test_training_lowers_the_dev_loss(data, recipe, any_shape):
    recipe, cpu = replace(recipe, architecture=any_shape), torch.device("cpu")
    early, late = (train(data, recipe, TrainingSettings().for_steps(n), cpu).state for n in (1, 60))
    assert late.best_dev_loss < early.dev_loss / 3
