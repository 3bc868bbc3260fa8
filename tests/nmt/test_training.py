from dataclasses import replace

import numpy as np
import pytest
import torch

from exonym import ExonymError
from exonym.nmt.batches import epoch_batches
from exonym.nmt.checkpoint import TrainState, load_checkpoint, save_checkpoint
from exonym.nmt.dataset import Pairs, Sentences
from exonym.nmt.dropout import Dropout
from exonym.nmt.learner import Learner
from exonym.nmt.process_group import ProcessGroup
from exonym.nmt.relations import RelationConstraint, Relations, encode_relations
from exonym.nmt.schedule import budget_spent, learning_rate
from exonym.nmt.settings import TrainingSettings
from exonym.nmt.training import MIN_DEV_PAIRS, train
from exonym.nmt.transformer import Transformer

CPU = torch.device("cpu")
RELATIONS = Relations(
    list(zip("abcdefgh", "hgfedcba", strict=True)), np.array([[n, 0, n + 4] for n in range(4)])
)


def for_steps(steps, **more):
    return TrainingSettings(steps=steps, minutes=None, **more)


def unlearnable(pairs):
    """Dev pairs of a subword that training never shows, so that their loss only rises."""
    sentences = Sentences.pack([[20] * 5] * pairs)
    return Pairs(sentences, sentences, np.ones(pairs, np.int32))


def test_resuming_is_exact(prepared, recipe, any_shape, tmp_path):
    data = replace(prepared[1], relations=encode_relations(RELATIONS, prepared[0]))
    recipe = replace(recipe, architecture=any_shape, dropout=0.2)
    settings = for_steps(14, checkpoint_minutes=1e-9)

    def save(checkpoint):
        save_checkpoint(checkpoint, tmp_path / str(checkpoint.state.steps))

    whole = train(data, recipe, settings, CPU, on_checkpoint=save)
    assert whole.state.epoch > 0
    for steps in (3, 11, 14):
        resumed = train(data, recipe, settings, CPU, resume=load_checkpoint(tmp_path / str(steps)))
        assert replace(resumed.state, seconds=0) == replace(whole.state, seconds=0)
        for group in ("weights", "best_weights", "optimiser"):
            torch.testing.assert_close(getattr(resumed, group), getattr(whole, group), atol=0, rtol=0)


def test_time_already_spent_counts_against_the_budget(data, recipe):
    begun = train(data, recipe, for_steps(1), CPU)
    late = replace(begun, state=TrainState(steps=1, seconds=3599.8))
    ended = train(data, recipe, TrainingSettings(minutes=60, steps=1000, patience=0), CPU, resume=late).state
    assert 1 < ended.steps < 1000
    assert ended.seconds >= 3600


def test_early_stopping_keeps_the_best_weights(data, recipe):
    data, recipe = replace(data, dev=unlearnable(MIN_DEV_PAIRS)), replace(recipe, label_smoothing=0)
    final = train(data, recipe, for_steps(200, patience=2), CPU)
    assert final.state.steps < 200
    assert final.state.validations_since_best == 2
    network = Transformer(recipe.architecture, data.vocabulary_size)
    network.load_state_dict(final.kept_weights)
    loss = Learner(network, recipe, ProcessGroup(CPU)).validate(data.dev)
    assert loss == final.state.best_dev_loss < final.state.dev_loss


@pytest.mark.parametrize(("dev_pairs", "patience"), [(0, 1), (3, 1), (50, 0), (50, None)])
def test_without_patience_or_enough_dev_pairs_every_step_is_run(data, recipe, dev_pairs, patience):
    data = replace(data, dev=unlearnable(dev_pairs))
    final = train(data, replace(recipe, validation_steps=1), for_steps(8, patience=patience), CPU)
    assert final.state.steps == 8
    assert bool(final.best_weights) == (dev_pairs == 50)


def test_divergence_is_an_error_and_is_not_saved(data, recipe):
    saved = []
    with pytest.raises(ExonymError, match="Lower `learning_rate`"):
        train(data, replace(recipe, learning_rate=1e30), for_steps(5), CPU, on_checkpoint=saved.append)
    assert not saved


def test_a_timed_run_and_one_of_as_many_steps_share_a_schedule(recipe):
    def rates(settings):
        return [learning_rate(recipe, step, budget_spent(settings, step, 0.6 * step)) for step in range(101)]

    timed = rates(TrainingSettings(minutes=1, steps=10**6))
    assert timed == pytest.approx(rates(for_steps(100)))
    assert 0 == timed[100] < timed[0] < timed[60] < timed[4] == recipe.learning_rate


@pytest.mark.parametrize(
    "wrong",
    [{"minutes": 0}, {"minutes": None}, {"patience": -1}, {"workers": 0}, {"dropout": 1}, {"seed": -1}],
    ids=str,
)
def test_impossible_settings_are_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        TrainingSettings(**wrong)


def test_epochs_are_a_budget(data, recipe):
    final = train(data, recipe, TrainingSettings(epochs=2), CPU)
    assert final.state.steps == 2 * len(epoch_batches(data.train, recipe.batch_tokens, 1, 0))


def test_the_relation_constraint_shapes_the_embeddings(prepared, recipe):
    subwords, data = prepared
    relations, losses = encode_relations(RELATIONS, subwords), []
    for given in (None, relations):
        final = train(replace(data, relations=given), recipe, for_steps(150, patience=None), CPU)
        constraint = RelationConstraint(relations, recipe.architecture.width)
        constraint.vectors.data = final.optimiser.get("constraint.vectors", constraint.vectors.data)
        embedding = torch.nn.Embedding.from_pretrained(final.weights["embedding.weight"])
        losses.append(constraint(embedding, np.random.default_rng(0)).item())
    assert losses[1] < 0.8 * losses[0]


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(share):
    torch.manual_seed(0)
    dropped = Dropout(share)(torch.ones(333, 333))
    assert (dropped == 0).float().mean() == pytest.approx(share, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert Dropout(share).eval()(dropped) is dropped
