import random
from itertools import starmap

import pytest
import torch

from exonym.core.annotation import Example
from exonym.core.progress import Step
from exonym.nmt.networks import build_network
from exonym.nmt.preparation import TrainingCorpus, prepare
from exonym.nmt.presets import Architecture, Recipe, RecurrentArchitecture

SHAPES = {
    "transformer": Architecture(
        encoder_layers=1, decoder_layers=2, width=32, heads=2, feed_forward=64, max_length=20
    ),
    "rnn": RecurrentArchitecture(layers=2, width=32, max_length=20),
}


@pytest.fixture
def shape():
    return SHAPES["transformer"]


@pytest.fixture(params=SHAPES)
def any_shape(request):
    return SHAPES[request.param]


@pytest.fixture
def recipe(shape):
    return Recipe(shape, merges=10, batch_tokens=128, learning_rate=1e-2, warmup_steps=5, validation_steps=5)


@pytest.fixture
def prepared(recipe, tmp_path):
    chance = random.Random(0)
    lines = [" ".join(chance.choices("abcdefgh", k=chance.randint(1, 6))) for _ in range(160)]
    pairs = list(starmap(Example, ((line, line[: chance.randint(1, 11)]) for line in lines)))
    return prepare(TrainingCorpus(pairs[:100], dev=pairs[100:]), recipe, tmp_path, Step(""))


@pytest.fixture
def data(prepared):
    return prepared[1]


@pytest.fixture
def network(any_shape):
    torch.manual_seed(0)
    return build_network(any_shape, vocabulary_size=24).eval()
