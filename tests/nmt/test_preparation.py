from collections import Counter
from itertools import starmap

import numpy as np
import pytest

from exonym import ExonymError
from exonym.core.annotation import Example
from exonym.core.progress import Step
from exonym.nmt.batches import epoch_batches, longer_side
from exonym.nmt.preparation import TrainingCorpus, prepare


def test_streams_are_filtered_counted_and_over_sampled(recipe, tmp_path):
    pairs = [("a", "x"), ("b", " "), ("c " * 30, "y"), ("d\re", "z\u2028w")]
    step = Step("")
    subwords, data = prepare(
        TrainingCorpus(starmap(Example, pairs), iter([Example("f", "雲")]), 3, [Example("a", "x")]),
        recipe,
        tmp_path,
        step,
    )
    rows = np.concatenate(epoch_batches(data.train, 100, seed=0, epoch=0))
    sides = [
        map(subwords.decode, side.padded(rows).tolist()) for side in (data.train.source, data.train.target)
    ]
    assert Counter(zip(*sides, strict=True)) == {("a", "x"): 1, ("d\re", "z\u2028w"): 1, ("f", "雲"): 3}
    assert step.counts == {
        "pairs kept": 2,
        "pairs dropped as empty": 1,
        "pairs dropped as too long": 1,
        "pseudo pairs kept": 1,
        "dev pairs kept": 1,
        "subwords": len(subwords),
    }
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("pairs", [[], [("a " * 30, "b")]])
def test_no_usable_pair_is_an_error(recipe, tmp_path, pairs):
    with pytest.raises(ExonymError, match="nothing to train on"):
        prepare(TrainingCorpus(starmap(Example, pairs)), recipe, tmp_path, Step(""))


@pytest.mark.parametrize("tokens", [1, 7, 50, 10_000])
def test_an_epoch_holds_every_pair_once_within_the_token_limit(data, tokens):
    batches = epoch_batches(data.train, tokens, seed=0, epoch=0)
    assert sorted(np.concatenate(batches)) == list(range(len(data.train)))
    lengths = longer_side(data.train)
    assert all(len(rows) == 1 or len(rows) * lengths[rows].max() <= tokens for rows in batches)


def test_the_order_depends_on_the_seed_and_the_epoch_alone(data):
    def order(seed, epoch):
        return np.concatenate(epoch_batches(data.train, 50, seed, epoch)).tolist()

    assert order(0, 1) != order(0, 0) == order(0, 0) != order(1, 0)
