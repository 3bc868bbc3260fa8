import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from exonym.nmt.batches import make_batch
from exonym.nmt.loss import batch_loss
from exonym.nmt.subwords import PAD
from exonym.nmt.transformer import Transformer


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_the_loss_and_its_gradients_equal_torchs(data, recipe, smoothing):
    # So large a vocabulary makes the loss work in several blocks.
    network = Transformer(recipe.architecture, 20_000)
    rows = np.arange(60)
    batch = make_batch(data.train, rows, torch.device("cpu"))
    logits = network.logits(network(batch.source, batch.previous)).flatten(0, 1)
    target = torch.from_numpy(data.train.target.padded(rows)).flatten()
    slow = cross_entropy(logits, target, ignore_index=PAD, label_smoothing=smoothing, reduction="sum")
    fast = batch_loss(network, batch, smoothing)
    torch.testing.assert_close(fast, slow)
    gradients = [torch.autograd.grad(loss / 7, list(network.parameters())) for loss in (fast, slow)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)
