import random

import pytest
import torch

from exonym.core.progress import Step
from exonym.nmt.preparation import prepare
from exonym.nmt.presets import Architecture, Recipe
from exonym.nmt.transformer import Transformer

SHAPE = Architecture(encoder_layers=1, decoder_layers=2, width=32, heads=2, feed_forward=64, max_length=20)


@pytest.fixture
def recipe():
    return Recipe(SHAPE, merges=10, batch_tokens=128, learning_rate=1e-2, warmup_steps=5, validation_steps=5)


@pytest.fixture
def data(recipe, tmp_path):
    chance = random.Random(0)
    lines = [" ".join(chance.choices("abcdefgh", k=chance.randint(1, 6))) for _ in range(160)]
    pairs = [(line, line[: chance.randint(1, 11)]) for line in lines]
    return prepare(pairs[:100], [], pairs[100:], repeat=1, recipe=recipe, scratch=tmp_path, step=Step(""))[1]


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Transformer(SHAPE, vocabulary_size=24).eval()
